"""`trtbot build`: check one model, and write out the very engine that was checked."""

import contextlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from trtbot.config.project import Project
from trtbot.errors import UsageError
from trtbot.flows.check import check_jobs
from trtbot.flows.plan import plan_jobs
from trtbot.model.files import file_digest, scan_weight_locations
from trtbot.model.rewritten import POSTPROCESSING_NAME
from trtbot.results import Precision, Report
from trtbot.results.manifest import Manifest
from trtbot.scratch import scratch_folder
from trtbot.sources.fetch import fetch_one
from trtbot.trial.build import CONVERTED_NAME, ENGINE_NAME
from trtbot.trial.context import RunContext
from trtbot.trial.record import Trial

MANIFEST_NAME = "manifest.json"
_GRAPH_NAME = "model.onnx"
_NAMES = (ENGINE_NAME, _GRAPH_NAME, f"{_GRAPH_NAME}.data", POSTPROCESSING_NAME, MANIFEST_NAME)


def build_model(
    project: Project, model: Path, out: Path, precisions: Sequence[Precision], target: str | None, tensorrt: str | None
) -> Report:
    jobs = plan_jobs(project, [fetch_one(project, model)], precisions, [target] if target else [], tensorrt)
    if not jobs:
        raise UsageError(f"The config does not check {model} on '{target}'.")
    if len(precisions) > 1 or len(targets := dict.fromkeys(job.target_name for job in jobs)) > 1:
        choice = "--precision" if len(precisions) > 1 else f"--target ({', '.join(targets)})"
        raise UsageError(f"`trtbot build` makes one engine, so give it one {choice}.")
    if (out / _GRAPH_NAME).exists() and jobs[0].path.exists() and (out / _GRAPH_NAME).samefile(jobs[0].path):
        raise UsageError(
            f"{out / _GRAPH_NAME} is the model itself, which trtbot never changes. Give --out another folder."
        )
    _clear(out)
    with RunContext(project, keep_engines=True) as context:
        context.keeps_copies = False
        report = check_jobs(context, jobs[:1], fix=False, on_verdict=lambda trial: hand_over(context, trial, out))
    if len(jobs) > 1:
        report.notes.append(
            f"This engine is for {jobs[0].precision}, the first precision. --precision chooses another."
        )
    return report


def hand_over(context: RunContext, trial: Trial, out: Path) -> None:
    """Write the engine, its graph and a manifest. A job that failed gets only the manifest."""
    out.mkdir(parents=True, exist_ok=True)
    entry = trial.entry or trial.job.entry
    manifest = Manifest(result=trial.result, settings=entry.model_dump(mode="json", exclude_defaults=True))
    with scratch_folder(out, ".trtbot-") as draft:
        if trial.result.status in ("passed", "built") and trial.build and trial.build.outcome.succeeded:
            _write_files(context, trial, draft)
        manifest.files = {name: file_digest(draft / name) for name in _NAMES if (draft / name).exists()}
        manifest.engine_sha256 = manifest.files.get(ENGINE_NAME)
        (draft / MANIFEST_NAME).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
        # The manifest goes first and the engine last, so that a kill never leaves an engine without its papers.
        for name in (name for name in reversed(_NAMES) if (draft / name).exists()):
            (draft / name).replace(out / name)


def _write_files(context: RunContext, trial: Trial, folder: Path) -> None:
    assert trial.build
    assert trial.rewriting
    converted, model = trial.build.folder / "converted" / CONVERTED_NAME, trial.rewriting.model
    graph = converted if converted.exists() else model.path
    shutil.copyfile(trial.build.folder / ENGINE_NAME, folder / ENGINE_NAME)
    for source, name in ((graph, _GRAPH_NAME), (trial.rewriting.second_half, POSTPROCESSING_NAME)):
        if source and scan_weight_locations(source):
            context.graph.copy_model(source, folder / name)
        elif source:
            shutil.copyfile(source, folder / name)
    model.stamps.verify()


def _clear(out: Path) -> None:
    """Remove an earlier build, which must not pass for this one. Files that trtbot did not write are never replaced."""
    own = set()
    with contextlib.suppress(OSError, ValueError):
        files = Manifest.model_validate_json((out / MANIFEST_NAME).read_bytes()).files
        own = {
            MANIFEST_NAME,
            *(name for name in _NAMES if (out / name).is_file() and files.get(name) == file_digest(out / name)),
        }
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is not a folder.")
    if foreign := [name for name in _NAMES if (out / name).exists() and name not in own]:
        raise UsageError(
            f"{out / foreign[0]} is not from an earlier `trtbot build`. Remove it, or give --out another folder."
        )
    for name in _NAMES:
        (out / name).unlink(missing_ok=True)
