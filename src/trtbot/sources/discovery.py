"""Finds the models to check, and the config entry of each."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from trtbot.config import Config, ModelEntry
from trtbot.config.patterns import expand, is_glob, matches, walk
from trtbot.config.project import Project, git_root
from trtbot.errors import UsageError
from trtbot.model.weights import is_inside
from trtbot.resources import OUT_MARKER

MODEL_SUFFIXES = (".onnx",)
DVC_SUFFIX = ".dvc"
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta", OUT_MARKER)
_PACKAGE_FOLDERS = ("node_modules", "site-packages", "dist-packages")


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
        return _is_foreign(folder) or folder.resolve() in skipped

    files: list[Path] = []
    for path in (_through_root(project, path) for path in paths):
        if not os.path.lexists(path) and not _is_downloaded(project, path):
            hint = " It has a DVC pointer: run `dvc pull`." if Path(f"{path}{DVC_SUFFIX}").exists() else ""
            raise UsageError(f"{path} does not exist.{hint}")
        files += walk(path, MODEL_SUFFIXES, is_skipped) if path.is_dir() else [path]
    if not paths:
        for entry in project.config.models or [ModelEntry(path=".")]:
            # A missing file that the config names is still a model, so that it fails rather than vanishes.
            is_one_file = bool(entry.url) or (not is_glob(entry.path) and not (project.root / entry.path).is_dir())
            files += (
                expand(project.root, entry.path, MODEL_SUFFIXES, is_skipped)
                or [project.root / entry.path] * is_one_file
            )
    named = {_name(project, file): file for file in files}
    return [
        _found(project, name, _absolute(file), _boundary(project, file, bool(paths))) for name, file in named.items()
    ]


def model_named(project: Project, name: str) -> FoundModel:
    """Return a model whether or not its file exists, so that a missing one fails rather than vanishes."""
    return _found(project, name, project.root / name, project.root)


def left_out(project: Project, paths: Sequence[Path], models: Sequence[FoundModel]) -> list[str]:
    """Return a sentence for each place that was meant to hold a model and gave none."""
    patterns = [] if paths else [entry.path for entry in project.config.models]
    empty = [f"'{each}'" for each in patterns if not any(matches(each, model.name) for model in models)]
    empty += [f"'{path}'" for path in paths if path.is_dir() and not find_models(project, [path])]
    notes = [f"No ONNX model was found in {', '.join(empty)}."] if empty else []
    if unpulled := _unpulled(project, [str(path.absolute()) for path in paths] or patterns or ["."]):
        notes.append(f"Only a DVC pointer is here for {', '.join(unpulled)}: run `dvc pull`.")
    return notes


def entries_for(config: Config, names: Iterable[str]) -> dict[str, ModelEntry]:
    """Return the entry of each of these paths that is a model to check, without looking at any file."""
    return {name: entry_for(config, name) for name in names if _is_model(config, name)}


def entry_for(config: Config, name: str) -> ModelEntry:
    """Merge the entries that match a model. Later keys win, and an entry for the file itself wins over any glob."""
    matching = [entry for entry in config.models if matches(entry.path, name)]
    matching.sort(key=lambda entry: _names_the_file(entry, name))
    if not matching:
        return ModelEntry(path=name)
    settings = {key: getattr(entry, key) for entry in matching for key in entry.model_fields_set}
    # Names that a glob sets may be meant for other models, so the merged entry keeps that glob as its path.
    path = next((entry.path for entry in reversed(matching) if entry.dims or entry.inputs), matching[-1].path)
    return matching[-1].model_copy(update=settings | {"path": path})


def _found(project: Project, name: str, path: Path, boundary: Path) -> FoundModel:
    return FoundModel(name, path, boundary, entry_for(project.config, name))


def _unpulled(project: Project, patterns: Sequence[str]) -> list[str]:
    suffixes = [suffix + DVC_SUFFIX for suffix in MODEL_SUFFIXES]
    wanted = [each + DVC_SUFFIX if each.endswith(MODEL_SUFFIXES) else each for each in patterns]
    pointers = [file for each in wanted for file in expand(project.root, each, suffixes, _is_foreign)]
    files = [pointer.with_suffix("") for pointer in pointers if pointer.suffix == DVC_SUFFIX]
    return [_name(project, file) for file in dict.fromkeys(files) if not file.exists()]


def _is_foreign(folder: Path) -> bool:
    # `lexists`, since `exists` raises in a folder that may not be read.
    return folder.name in _PACKAGE_FOLDERS or any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT_MARKERS)


def _is_model(config: Config, name: str) -> bool:
    if any(_names_the_file(entry, name) for entry in config.models):
        return True
    parts = name.split("/")
    hidden = [n for n, part in enumerate(parts) if part.startswith(".") or part in _PACKAGE_FOLDERS]
    # A pattern reaches into such a folder only by spelling it out.
    needed = "/".join(parts[: hidden[-1] + 1]) if hidden else ""
    return name.lower().endswith(MODEL_SUFFIXES) and any(
        matches(entry.path, name) and os.path.normpath(entry.path).startswith(needed)
        for entry in config.models or [ModelEntry(path=".")]
    )


def _names_the_file(entry: ModelEntry, name: str) -> bool:
    return os.path.normpath(entry.path.replace("\\", "/")) == name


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
