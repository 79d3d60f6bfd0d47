"""Which models a revision has, and which of them it has to check."""

import mimetypes
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from trtbot.config.patterns import matches
from trtbot.config.targets import LOCAL_TARGET
from trtbot.flows.plan import plan_jobs
from trtbot.github.revision.files import RevisionFiles
from trtbot.github.state.commit_state import JobState
from trtbot.model.inputs.samples import SAMPLE_SUFFIXES
from trtbot.sources.changed import changed_models
from trtbot.sources.discovery import MODEL_SUFFIXES, FoundModel, find_models, model_named
from trtbot.sources.lfs import read_pointer


@dataclass(frozen=True)
class Inventory:
    required: list[JobState]  # of the models that changed
    possible: list[JobState]  # of all models


def take_inventory(sources: RevisionFiles, sees_exports: bool) -> Inventory:
    """`sees_exports` is false in the fleet's plan job, which runs before anything is exported."""
    project, before = sources.project, sources.config_before
    models = {model.name: model for model in find_models(project)}
    # Discovery skips a folder that looks like a virtual environment, and a pull request can make any folder look so.
    models |= {name: model_named(project, name) for name in sources.committed_models if name not in models}
    unseen = _unseen_exports(sources, models, sees_exports)
    models |= {name: model_named(project, name) for name in unseen}
    jobs = plan_jobs(project, list(models.values()), targets=list(project.config.targets) or [LOCAL_TARGET])
    rows = [
        JobState(model=job.name, target=job.target_name, precision=job.precision, exported=job.name in unseen)
        for job in jobs
    ]
    if sources.changed_paths is None:
        return Inventory(rows, rows)

    _reveal_external_weights(sources, list(models.values()))
    changed = {model.name for model in changed_models(project, list(models.values()), sources.changed_paths, before)}
    # Nothing tells when a model that is not in git has changed, unless the config says what it is made from.
    changed |= {
        name
        for name, model in models.items()
        if _is_outside_git(sources, model) and not model.entry.exported_from and (name in unseen or model.path.exists())
    }
    new_targets = {name for name, target in project.config.targets.items() if target != before.targets.get(name)}
    return Inventory([row for row in rows if row.model in changed or row.target in new_targets], rows)


def _unseen_exports(sources: RevisionFiles, models: dict[str, FoundModel], sees_exports: bool) -> set[str]:
    paths = {str(PurePosixPath(entry.path)) for entry in sources.config.models if entry.exported_from}
    if sees_exports:
        return {path for path in paths if not any(matches(path, name) for name in models)}
    return paths | {
        name for name, model in models.items() if _is_outside_git(sources, model) and not model.path.exists()
    }


def _is_outside_git(sources: RevisionFiles, model: FoundModel) -> bool:
    return not model.entry.url and model.name not in sources.tracked_paths


def _reveal_external_weights(sources: RevisionFiles, models: list[FoundModel]) -> None:
    """A Git LFS pointer hides which weight files its model uses. Fetch the models beside what may be such a file."""
    root, changed = sources.project.root, set(sources.changed_paths or ())
    pointers = [model for model in models if model.name not in changed and read_pointer(model.path)]
    if pointers:
        replaced = changed & sources.earlier_paths  # a model that has not changed uses no new file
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
