"""Turns a plan's rows into jobs, and brings in their models' files: downloads, and Git LFS objects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from trtbot.catalogue import diagnosis_for
from trtbot.config import BuilderSettings
from trtbot.config.patterns import is_glob, matches
from trtbot.errors import RunnerError, TrtbotError
from trtbot.flows.plan import plan_jobs
from trtbot.github.revision.files import RevisionFiles
from trtbot.github.state.commit_state import JobState
from trtbot.github.state.plan import CommandRequest
from trtbot.model.problems import ModelProblem
from trtbot.results import Result
from trtbot.sources.discovery import FoundModel, find_models, models_named
from trtbot.sources.entries import MODEL_SUFFIXES
from trtbot.trial.job import Job
from trtbot.trial.run import unfinished_result


@dataclass(frozen=True)
class Workload:
    models: list[FoundModel]
    jobs: list[Job]
    unfetched: list[Result]  # of the jobs that cannot run, for want of their files


def prepare_workload(sources: RevisionFiles, rows: Sequence[JobState], request: CommandRequest) -> Workload:
    project = sources.project
    found = [model.name for model in find_models(project)] if any(row.exported for row in rows) else []
    known = models_named(project, [*found, *(row.model for row in rows)])
    models: dict[str, FoundModel] = {}
    jobs: dict[object, Job] = {}
    for row in rows:
        exported = [name for name in found if row.exported and matches(row.model, name)]
        for name in exported or [row.model]:
            models[name] = known[name]
            planned = plan_jobs(project, [_as_requested(models[name], row, request)], [row.precision], [row.target])
            jobs |= {job.key: job for job in planned}
    troubles = sources.fetcher.fetch(project, models.values())
    for name in {row.model for row in rows if row.exported} & models.keys():
        if (is_glob(name) or not name.lower().endswith(MODEL_SUFFIXES)) and not models[name].path.is_file():
            troubles[name] = ModelProblem("no-model-found", place=name)
    return Workload(
        list(models.values()),
        [job for job in jobs.values() if job.name not in troubles],
        [_unfetched_result(job, troubles[job.name]) for job in jobs.values() if job.name in troubles],
    )


def _as_requested(model: FoundModel, row: JobState, request: CommandRequest) -> FoundModel:
    entry = model.entry
    if row.experiment:
        builder = BuilderSettings.model_validate(entry.builder.model_dump(exclude_unset=True) | request.builder)
        entry = entry.model_copy(update={"builder": builder})
    if request.action != "check":  # someone who asks about an expected failure wants it looked into
        entry = entry.model_copy(update={"expect_failure": None})
    return replace(model, entry=entry)


def _unfetched_result(job: Job, error: TrtbotError) -> Result:
    if isinstance(error, RunnerError):
        return unfinished_result(job, str(error))
    diagnosis = error.diagnosis if isinstance(error, ModelProblem) else diagnosis_for("model-not-fetched", reason=error)
    return unfinished_result(job).model_copy(update={"status": "failed", "diagnoses": [diagnosis]})
