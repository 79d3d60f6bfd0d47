"""Finds the models to check, and the config entry of each."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from trtbot.config import ModelEntry
from trtbot.config.patterns import expand_all, is_glob, walk, without_doubles
from trtbot.config.project import Project, git_root
from trtbot.errors import UsageError
from trtbot.model.weights import is_inside
from trtbot.resources import OUT_MARKER
from trtbot.sources.entries import MODEL_SUFFIXES, PACKAGE_FOLDERS, Entries, entry_for

DVC_SUFFIX = ".dvc"
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta", OUT_MARKER)


@dataclass(frozen=True)
class FoundModel:
    name: str  # relative to the project's root, if it is in the checkout
    path: Path
    boundary: Path  # none of its files may resolve outside this folder
    entry: ModelEntry


def find_models(project: Project, paths: Sequence[Path] = (), skip: Sequence[Path] = ()) -> list[FoundModel]:
    """Return the models at `paths`; without any, those of the config; and if it lists none, all under the root."""
    skipped = {folder.resolve() for folder in skip}

    def is_skipped(folder: Path) -> bool:
        return is_foreign(folder) or folder.resolve() in skipped

    files: list[Path] = []
    for path in (_through_root(project, path) for path in paths):
        if not os.path.lexists(path) and not _is_downloaded(project, path):
            hint = " It has a DVC pointer: run `dvc pull`." if Path(f"{path}{DVC_SUFFIX}").exists() else ""
            raise UsageError(f"{path} does not exist.{hint}")
        bounds = project.root if is_inside(path, project.root) else path
        files += without_doubles(list(walk(path, MODEL_SUFFIXES, is_skipped, bounds))) if path.is_dir() else [path]
    entries = Entries(project.config)
    if not paths:
        found = _expand(project, [entry.path for entry in entries.all], MODEL_SUFFIXES, is_skipped)
        for entry, matched in zip(entries.all, found, strict=True):
            # A missing file that the config names is still a model, so that it fails rather than vanishes.
            is_one_file = bool(entry.url) or (not is_glob(entry.path) and not (project.root / entry.path).is_dir())
            files += matched or ([project.root / entry.path] if is_one_file else [])
    named = {_name(project, file): file for file in files}
    return [
        FoundModel(name, _absolute(file), _boundary(project, file, bool(paths)), entries.of(name))
        for name, file in named.items()
    ]


def models_named(project: Project, names: Iterable[str]) -> dict[str, FoundModel]:
    """Return models whether or not their files exist, so that a missing one fails rather than vanishes."""
    entries = Entries(project.config)
    return {name: FoundModel(name, project.root / name, project.root, entries.of(name)) for name in names}


def left_out(project: Project, paths: Sequence[Path], models: Sequence[FoundModel]) -> list[str]:
    """Return a sentence for each place that was meant to hold a model and gave none."""
    patterns = [] if paths else [entry.path for entry in project.config.models]
    unmatched = [] if paths else Entries(project.config).unmatched(model.name for model in models)
    empty = [f"'{entry.path}'" for entry in unmatched]
    empty += [f"'{path}'" for path in paths if path.is_dir() and not find_models(project, [path])]
    notes = [f"No ONNX model was found in {', '.join(empty)}."] if empty else []
    if unpulled := _unpulled(project, [str(path.absolute()) for path in paths] or patterns or ["."]):
        notes.append(f"Only a DVC pointer is here for {', '.join(unpulled)}: run `dvc pull`.")
    return notes


def _expand(
    project: Project, patterns: Sequence[str], suffixes: Sequence[str], skip: Callable[[Path], bool]
) -> list[list[Path]]:
    return expand_all(project.root, patterns, lambda folder: walk(folder, suffixes, skip, project.root))


def _unpulled(project: Project, patterns: Sequence[str]) -> list[str]:
    suffixes = [suffix + DVC_SUFFIX for suffix in MODEL_SUFFIXES]
    wanted = [each + DVC_SUFFIX if each.endswith(MODEL_SUFFIXES) else each for each in patterns]
    pointers = [file for files in _expand(project, wanted, suffixes, is_foreign) for file in files]
    files = [pointer.with_suffix("") for pointer in pointers if pointer.suffix == DVC_SUFFIX]
    return [_name(project, file) for file in dict.fromkeys(files) if not file.exists()]


def is_foreign(folder: Path) -> bool:
    # `lexists`, since `exists` raises in a folder that may not be read.
    return folder.name in PACKAGE_FOLDERS or any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT_MARKERS)


def _is_downloaded(project: Project, path: Path) -> bool:
    return entry_for(project.config, _name(project, path)).url is not None


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - `resolve` would follow a link that the boundary must see


def _through_root(project: Project, path: Path) -> Path:
    """Spell a path from the root if it gets there by a link, as `$PWD` may, so that the config still applies."""
    absolute = _absolute(path)
    if not absolute.is_relative_to(project.root):
        for folder in reversed([absolute, *absolute.parents] if absolute.is_dir() else absolute.parents):
            if is_inside(folder, project.root):
                return (
                    project.root / folder.resolve().relative_to(project.root.resolve()) / absolute.relative_to(folder)
                )
    return path


def _name(project: Project, path: Path) -> str:
    absolute = _absolute(path)
    is_in_checkout = absolute.is_relative_to(git_root(project.root) or project.root)
    return os.fsencode(os.path.relpath(absolute, project.root) if is_in_checkout else path).decode(errors="replace")


def _boundary(project: Project, path: Path, is_named: bool) -> Path:
    """A checkout's files stay inside it. A model that the user names elsewhere brings its own bounds."""
    absolute = _absolute(path)
    if not is_named or absolute.is_relative_to(project.root):
        checkout = git_root(project.root) if project.root == project.trusted_root else None
        return checkout or project.root
    # A model that is itself a link, as in Hugging Face's cache, has its weights linked to the same place.
    return git_root(absolute.parent) or absolute.resolve().parent
