"""The one way by which every verb gets its models: find them, keep those that changed, and bring in their files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from trtbot.config import Limits
from trtbot.config.project import Project
from trtbot.errors import TrtbotError, UsageError
from trtbot.sources import changed, downloads, lfs
from trtbot.sources.discovery import FoundModel, find_models, left_out
from trtbot.sources.downloads import Downloads
from trtbot.sources.remote import Remote

# Each brings in those of a model's files that it is the source of, and leaves the others alone. They run in order.
_SOURCES: Sequence[Callable[[Project, FoundModel, Downloads], None]] = (downloads.bring, lfs.bring)


@dataclass(frozen=True)
class Fetched:
    models: list[FoundModel]
    notes: list[str]  # about what was left out


class Fetcher:
    """Without a `remote`, the checkout is the user's own, and its Git LFS pointers are left for git to replace."""

    def __init__(self, limits: Limits, remote: Remote | None = None, write_cache: bool = True) -> None:
        self._downloads = Downloads(limits, remote, write_cache)

    def fetch(self, project: Project, models: Iterable[FoundModel]) -> dict[str, TrtbotError]:
        """Return what went wrong, by model, so that one bad address does not stop the others."""
        troubles = {}
        for model in models:
            try:
                for bring in _SOURCES:
                    bring(project, model, self._downloads)
            except TrtbotError as error:
                troubles[model.name] = error
        return troubles

    def fetch_files(self, root: Path, paths: Iterable[Path]) -> None:
        """Bring in files of the repository that belong to no model, such as plugins."""
        lfs.replace_pointers(root, paths, self._downloads)


def fetch(
    project: Project,
    paths: Sequence[Path] = (),
    *,
    changed_since: str | None = None,
    skip: Sequence[Path] = (),
    write_cache: bool = True,
) -> Fetched:
    """Return the models at `paths`, or else the project's, with their files in place."""
    models = find_models(project, paths, skip)
    notes = left_out(project, paths, models)
    if changed_since:
        models = changed.changed_since(project, models, changed_since)
        if not models:
            notes.append(f"No model has changed since {changed_since}.")
    elif not models:
        raise UsageError(" ".join(notes) or f"No ONNX model was found in {project.root}. Name a file or folder.")
    for trouble in Fetcher(project.config.limits, write_cache=write_cache).fetch(project, models).values():
        raise trouble
    return Fetched(models, notes)


def fetch_one(project: Project, path: Path, write_cache: bool = True) -> FoundModel:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name one ONNX file.")
    return fetch(project, [path], write_cache=write_cache).models[0]
