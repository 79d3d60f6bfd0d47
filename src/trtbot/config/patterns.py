"""The config's path patterns: a file, a folder, or a glob with `*`, `?`, `[...]` and `**`."""

import fnmatch
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath


class PatternSet:
    """Patterns that share their beginnings, so that matching a name costs no more with hundreds than with one."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._start = _Step()
        for number, pattern in enumerate(patterns):
            step = self._start
            for piece in parts_of(pattern):
                step = step.next.setdefault(piece, _Step(repeats=piece == "**"))
            step.ends.append(number)

    def matching(self, name: str) -> list[int]:
        """Return the numbers of the patterns that name this path, or a folder that it is in."""
        return sorted({number for steps in self._follow(name) for step in steps for number in step.ends})

    def reaching(self, folder: str) -> list[int]:
        """Return the numbers of the patterns that could match something in this folder."""
        *_, last = self._follow(folder)
        return sorted({*self.matching(folder), *(number for step in last for number in step.later_ends())})

    def _follow(self, name: str) -> Iterator[set["_Step"]]:
        """Yield the steps that are reached before the name's first part, and after each."""
        yield (steps := set(self._start.with_skips()))
        for part in PurePosixPath(name).parts:
            yield (steps := {each for step in steps for after in step.after(part) for each in after.with_skips()})
            if not steps:
                return


class _Step:
    def __init__(self, repeats: bool = False) -> None:
        self.next: dict[str, _Step] = {}
        self.ends: list[int] = []
        self._repeats = repeats

    def after(self, part: str) -> Iterator["_Step"]:
        if self._repeats:
            yield self
        stem, dot, suffix = part.rpartition(".")
        for spelling in {part, stem + dot + suffix.lower()}:
            if spelling in self.next:
                yield self.next[spelling]
            if self._globs and self._any_glob.match(spelling):
                yield from (step for glob, step in self._globs if glob.match(spelling))

    def with_skips(self) -> Iterator["_Step"]:
        step: _Step | None = self
        while step:
            yield step
            step = step.next.get("**")

    def later_ends(self) -> Iterator[int]:
        waiting = [self]
        while waiting:
            step = waiting.pop()
            yield from step.ends
            waiting += step.next.values()

    @cached_property
    def _globs(self) -> list[tuple[re.Pattern[str], "_Step"]]:
        pieces = (piece for piece in self.next if is_glob(piece) and piece != "**")
        return [(re.compile(fnmatch.translate(piece)), self.next[piece]) for piece in pieces]

    @cached_property
    def _any_glob(self) -> re.Pattern[str]:
        return re.compile("|".join(glob.pattern for glob, _ in self._globs))


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[")


def parts_of(pattern: str) -> tuple[str, ...]:
    return PurePosixPath(pattern.strip().replace("\\", "/")).parts


def fixed_part(pattern: str) -> str:
    """Return the file or folder that a pattern names before its first wildcard. That is "" for the root."""
    parts = parts_of(pattern)
    return posixpath.join("", *parts[: next((n for n, part in enumerate(parts) if is_glob(part)), len(parts))])


def matches(pattern: str, name: str) -> bool:
    """Tell whether a path, relative to the root, is what the pattern names or is inside it."""
    return bool(_compiled(pattern).matching(name))


def expand(
    root: Path, pattern: str, suffixes: Sequence[str], skip: Callable[[Path], bool] = lambda _: False
) -> list[Path]:
    """Return the files that a pattern names. Those found by a folder or a glob must have one of the suffixes."""
    return expand_all(root, [pattern], lambda folder: walk(folder, suffixes, skip, root))[0]


def expand_all(root: Path, patterns: Sequence[str], files_in: Callable[[Path], Iterable[Path]]) -> list[list[Path]]:
    """Return each pattern's files. A folder is listed once, however many patterns start from it."""
    found: list[list[Path]] = [[] for _ in patterns]
    starting_in: dict[Path, list[tuple[int, str]]] = defaultdict(list)
    for number, pattern in enumerate(patterns):
        literal = root.joinpath(*parts_of(pattern))
        if os.path.lexists(literal) and not literal.is_dir():
            found[number].append(literal)
        else:
            start = literal if literal.is_dir() else root / fixed_part(pattern)
            starting_in[start].append((number, literal.relative_to(start).as_posix()))
    for start, wanted in starting_in.items():
        rests = PatternSet(rest for _, rest in wanted)
        for file in files_in(start):
            for place in rests.matching(file.relative_to(start).as_posix()):
                found[wanted[place][0]].append(file)
    return [without_doubles(files) for files in found]


def without_doubles(files: Sequence[Path]) -> list[Path]:
    """Leave out a file that is reached through a linked folder, such as `latest`, and by a path with no link too."""
    real = {folder: Path(os.path.realpath(folder)) for folder in {file.parent for file in files}}
    direct = {file for file in files if real[file.parent] == file.parent}
    return [file for file in files if file in direct or real[file.parent] / file.name not in direct]


def walk(folder: Path, suffixes: Sequence[str], skip: Callable[[Path], bool], bounds: Path) -> Iterator[Path]:
    wanted = tuple(suffixes)
    return (Path(entry) for entry in scan(folder, skip, bounds) if entry.name.lower().endswith(wanted))


def scan(folder: Path, skip: Callable[[Path], bool], bounds: Path) -> Iterator[os.DirEntry[str]]:
    """Yield files in order, leaving out hidden ones and the folders that `skip` picks.

    A link to a folder is followed if it stays within `bounds`. One that leaves them is yielded like a file.
    """
    waiting, followed, limit = [folder], set(), bounds.resolve()
    while waiting:
        parent, folders = waiting.pop(), []
        for entry in _listing(parent):
            if entry.is_symlink():
                target = Path(os.path.realpath(entry))
                if not (target.is_relative_to(limit) and target.is_dir()):
                    yield entry
                elif not parent.resolve().is_relative_to(target) and entry.inode() not in followed:  # no circles
                    followed.add(entry.inode())
                    folders.append(Path(entry))
            elif entry.is_dir():
                folders.append(Path(entry))
            else:
                yield entry
        waiting += (each for each in reversed(folders) if not skip(each))


def _listing(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((entry for entry in entries if not entry.name.startswith(".")), key=lambda each: each.name)
    except (OSError, ValueError):
        return []


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> PatternSet:
    return PatternSet([pattern])
