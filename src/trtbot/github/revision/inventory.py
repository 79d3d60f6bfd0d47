"""Which models a revision has, and which of them it has to check."""

import mimetypes
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from trtbot.config.targets import LOCAL_TARGET
from trtbot.flows.plan import plan_jobs
from trtbot.github.revision.files import RevisionFiles
from trtbot.github.revision.unseen import find_unseen, pointed_to_models
from trtbot.github.state.commit_state import JobState
from trtbot.model.inputs.kinds import SAMPLE_SUFFIXES
from trtbot.runner.cache import digest_of
from trtbot.sources.changed import changed_models, changed_targets, may_change_unseen, shared_settings, touched_patterns
from trtbot.sources.discovery import DVC_SUFFIX, FoundModel, find_models, models_named
from trtbot.sources.entries import MODEL_SUFFIXES
from trtbot.sources.files import companions_of
from trtbot.sources.lfs import read_pointer

_DIGEST_LENGTH = 12  # every row of a stored state has one


@dataclass(frozen=True)
class Inventory:
    required: list[JobState]  # of the models that changed
    possible: list[JobState]  # of all models
    notes: list[str]


def take_inventory(sources: RevisionFiles, sees_exports: bool) -> Inventory:
    """`sees_exports` is false in the fleet's plan job, which runs before anything is exported."""
    project, before = sources.project, sources.config_before
    models = {model.name: model for model in find_models(project)}
    # Discovery skips a folder that looks like a virtual environment, and a pull request can make any folder look so.
    models = models_named(project, [*sources.committed_models, *pointed_to_models(sources)]) | models
    exports, unseen = _unseen_exports(sources, models, sees_exports), find_unseen(sources, models)
    models |= models_named(project, [*exports, *unseen.places])
    _reveal_external_weights(sources, list(models.values()))
    rows = _rows(sources, models, {*exports, *unseen.places})
    # An entry that has matched nothing for a while must not block each change that has nothing to do with it.
    possible = [row for row in rows if unseen.places.get(row.model, True)]
    if before is None:
        return Inventory(possible, possible, unseen.notes)
    changed = {model.name for model in changed_models(project, list(models.values()), sources.changed_paths, before)}
    changed |= {
        name
        for name, model in models.items()
        if name in unseen.places
        or (may_change_unseen(model, sources.listing) and (name in exports or model.path.exists()))
    }
    # On a pull request the libraries are the base branch's, so a change to them counts only once it is merged.
    targets = changed_targets(project.config, before, [] if sources.revision.is_proposal else sources.changed_paths)
    return Inventory([row for row in possible if row.model in changed or row.target in targets], possible, unseen.notes)


def _rows(sources: RevisionFiles, models: dict[str, FoundModel], unseen: Collection[str]) -> list[JobState]:
    project = sources.project
    shared = digest_of(shared_settings(project.config))
    contents = {name: _content_of(sources, model) for name, model in models.items()}
    return [
        JobState(
            model=job.name,
            target=job.target_name,
            precision=job.precision,
            exported=job.name in unseen,
            outside_git=job.name not in sources.listing and not job.entry.url,
            content=digest_of(contents[job.name], job.target, shared)[:_DIGEST_LENGTH],
        )
        for job in plan_jobs(project, list(models.values()), targets=list(project.config.targets) or [LOCAL_TARGET])
    ]


def _content_of(sources: RevisionFiles, model: FoundModel) -> str:
    """Identify a model's settings, and those of its files that are in git."""
    root = sources.project.root
    files = (model.path, *companions_of(root, model))
    names = {os.path.relpath(os.path.realpath(file), root.resolve()) for file in files if "\0" not in str(file)}
    ids = [sources.listing.get(name) or sources.listing.get(name + DVC_SUFFIX) for name in sorted(names)]
    return digest_of(model.entry.model_dump(mode="json", exclude={"path"}), [each for each in ids if each])


def _unseen_exports(sources: RevisionFiles, models: dict[str, FoundModel], sees_exports: bool) -> set[str]:
    paths = {str(PurePosixPath(entry.path)) for entry in sources.config.models if entry.exported_from}
    if sees_exports:
        return paths - touched_patterns(paths, models)
    return paths | {
        name
        for name, model in models.items()
        if not (model.entry.url or name in sources.listing or model.path.exists())
    }


def _reveal_external_weights(sources: RevisionFiles, models: list[FoundModel]) -> None:
    """A Git LFS pointer hides which weight files its model uses. Fetch the models beside what may be such a file."""
    root, changed = sources.project.root, set(sources.changed_paths)
    pointers = [model for model in models if model.name not in changed and read_pointer(model.path)]
    if pointers:
        replaced = changed.intersection(sources.earlier_paths)  # a model that has not changed uses no new file
        folders = {folder for path in replaced if _may_be_weights(root / path) for folder in (root / path).parents}
        sources.fetcher.fetch_files(root, (model.path for model in pointers if model.path.parent in folders))


def _may_be_weights(path: Path) -> bool:
    kind = (mimetypes.guess_type(path.name)[0] or "").partition("/")[0]
    if path.suffix.lower() in (*MODEL_SUFFIXES, *SAMPLE_SUFFIXES) or kind in ("text", "image", "audio", "video"):
        return False
    if path.is_symlink() or not path.is_file() or read_pointer(path):
        return True
    with path.open("rb") as file:
        return not file.read(4096).decode(errors="replace").translate({9: None, 10: None, 13: None}).isprintable()
