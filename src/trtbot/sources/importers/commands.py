"""Finds a model's trtexec commands in a script, a Makefile, a Dockerfile or a document. Nothing is run."""

import fnmatch
import glob
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from trtbot.model.deployment import Deployment, Place
from trtbot.sources.importers import scripts
from trtbot.sources.importers.makefile import Makefile
from trtbot.sources.importers.shell.script import TRTEXEC, Command, Surroundings
from trtbot.sources.importers.shell.syntax import Block, Word, parse
from trtbot.sources.importers.shell.unknown import UNKNOWN, spelled
from trtbot.sources.importers.shell.ways import readings_of
from trtbot.sources.importers.trtexec import model_of, read_command
from trtbot.sources.importers.unusable import UnusableError

ReadFile = Callable[[str], str | None]  # the text of a file of the repository, by its path from the root


def in_pasted(text: str, model: str, source: str) -> list[Deployment]:
    """Read `trtexec_args`, which may be a whole command or only its flags, on one line or several."""
    one_line = re.sub(r"\s*(?:[\\^`][ \t]*)?\n\s*|\s\\\s", " ", text.strip()).removeprefix("$ ")
    command = one_line if TRTEXEC.search(one_line.partition("--")[0]) else f"trtexec {one_line}"
    if not (found := _commands([parse(command, Place(source))], model, lambda _: None)):
        raise UnusableError(None, "it holds no trtexec command")
    return [read_command(found[0])]


def in_file(file: Word, model: str, read: ReadFile) -> list[Deployment]:
    """Return one deployment for each precision that the file builds the model in."""
    commands = _commands([parse(*script) for script in _scripts_in(file, model, read)], model, read)
    if not commands:
        raise UnusableError(None, "it holds no trtexec command that builds an ONNX model")
    by_precision: dict[object, Deployment] = {}
    for command in _for_model(commands, model):
        found = read_command(command)
        first = by_precision.setdefault(found.precision, found)
        if (first.profiles, first.builder) != (found.profiles, found.builder):
            first.remarks.append(f"{found.source} builds this model too, with other settings, which are not checked.")
        elif first is found and not _closeness(command, model):
            found.remarks.append(
                f"{found.source} names `{spelled(model_of(command) or '')}`, and is taken for this model."
            )
    return list(by_precision.values())


def _scripts_in(file: Word, model: str, read: ReadFile) -> Iterable[Word]:
    name = posixpath.basename(file.place.file).lower()
    if re.search(r"makefile|\.(mk|mak)$", name):
        return Makefile(posixpath.basename(model), lambda path, place: _beside(path, place, read)).recipes(file)
    if re.search("(docker|container)file", name):
        return scripts.in_dockerfile(file)
    readers = {"md markdown": scripts.in_markdown, "bat cmd": scripts.in_batch_file, "yml yaml": scripts.in_yaml}
    readers["txt rst adoc ps1"] = scripts.in_prose
    suffix = "txt" if name == "readme" else name.rpartition(".")[2]
    if suffix in ("py", "ipynb", "cpp"):
        raise UnusableError(None, "trtbot reads no programs. Paste its command into `trtexec_args`")
    return next((reader(file) for suffixes, reader in readers.items() if suffix in suffixes.split()), [file])


def _beside(path: str, place: Place, read: ReadFile) -> Word | None:
    """A script names another from its own folder or from the root, often behind a variable."""
    tail = UNKNOWN.split(path)[-1].lstrip("/")
    for name in map(posixpath.normpath, (posixpath.join(posixpath.dirname(place.file), tail), tail)):
        if name != place.file and (text := read(name)) is not None:
            return Word(text, Place(name, 1))
    return None


def _commands(blocks: Sequence[Block], model: str, read: ReadFile) -> list[Command]:
    """Return those of the first way through the script that builds this model, or else any model."""

    def read_script(path: str, place: Place) -> Block | None:
        return parse(*found) if (found := _beside(path, place, read)) else None

    readings = readings_of(blocks, Surroundings(posixpath.basename(model), read_script))
    ways = [[each for each in reading.commands if _builds(each)] for reading in readings]
    return max(ways, key=lambda way: max((1 + _closeness(each, model) for each in way), default=0))


def _builds(command: Command) -> bool:
    words = [word.text for word in command.arguments]
    return any(word.startswith("--") for word in words) and not any(
        w.startswith(("--loadEngine", "--help")) for w in words
    )


def _for_model(commands: Sequence[Command], model: str) -> list[Command]:
    best = max(_closeness(command, model) for command in commands)
    named = dict.fromkeys(spelled(model_of(command) or "") for command in commands)
    if not best and len(named) > 1:
        raise UnusableError(
            None, f"none of its commands builds {posixpath.basename(model)}. They build {', '.join(named)}"
        )
    return [command for command in commands if _closeness(command, model) == best]


def _closeness(command: Command, model: str) -> int:
    """Count how much of the model's path the command spells. The script runs in a folder that is not known."""
    parts, wanted = (model_of(command) or "").replace("\\", "/").split("/")[::-1], model.split("/")[::-1]
    if UNKNOWN.search(parts[0]):
        return int(fnmatch.fnmatchcase(wanted[0], "*".join(map(glob.escape, UNKNOWN.split(parts[0])))))
    return 2 * next(
        (n for n, (a, b) in enumerate(zip(parts, wanted, strict=False)) if a != b), min(len(parts), len(wanted))
    )
