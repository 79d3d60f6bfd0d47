"""Sets a run's results against their baselines, and records the run."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from trtbot.config.project import Project
from trtbot.config.targets import LOCAL_TARGET
from trtbot.errors import TrtbotError
from trtbot.flows.parallel import in_parallel
from trtbot.flows.plan import plan_jobs
from trtbot.flows.slow_layers import is_too_slow, with_slow_layers
from trtbot.git import head_commit
from trtbot.history.analysis.attribution import BaseJob, against_base, against_last_run, without_base
from trtbot.history.store.history import History, open_history
from trtbot.history.store.records import Content, Entry
from trtbot.model.problems import ModelProblem
from trtbot.results import Attribution, Report, Result
from trtbot.sources.discovery import models_named
from trtbot.sources.entries import entry_for
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.load import load, settings_digest
from trtbot.trial.run import run_trial

logger = logging.getLogger("trtbot")

# None is outside GitHub. A push may be to any branch, and only `trtbot ci` tells them apart.
_TRUSTED_EVENTS = (None, "schedule")
_MOST_WARNINGS = 5


@dataclass(frozen=True)
class Base:
    """The branch that a pull request is to be merged into."""

    name: str
    project: Callable[[Sequence[str]], Project]  # fetches those of the named models that the branch has
    renamed: Mapping[str, str] = field(default_factory=dict)  # from new names to old ones


def with_history(context: RunContext, jobs: Sequence[Job], report: Report) -> Report:
    """Attribute a local run from the project's history, and record it there if that is a folder."""
    project = context.project
    try:
        history = open_history(project)
    except TrtbotError as error:
        return _with_notes(report, [f"The history was not used. {error}"])
    if history is None or report.interrupted:
        return report
    report = attribute(context, jobs, report, history)
    if project.config.history.folder and os.environ.get("GITHUB_EVENT_NAME") in _TRUSTED_EVENTS:
        try:
            history.record(report, head_commit(project.root))
        except TrtbotError as error:
            return _with_notes(report, [f"This run was not recorded. {error}"])
    return report


def attribute(
    context: RunContext, jobs: Sequence[Job], report: Report, history: History | None, base: Base | None = None
) -> Report:
    """Say of each result who is behind it. This may build the base's models, and time others again.

    Trouble with the history or the base becomes a note, and never changes a verdict.
    """
    by_key = {job.key: job for job in jobs}
    checked = [(by_key[r.key], r) for r in report.results if r.key in by_key and r.status != "error"]
    if not checked:
        return report
    attributor = _Attributor(context, history, base, [job for job, _ in checked])
    attributed = {result.key: result for result in in_parallel(context, lambda pair: attributor.apply(*pair), checked)}
    results = [attributed.get(result.key, result) for result in report.results]
    skipped = list(dict.fromkeys(history.warnings))[:_MOST_WARNINGS] if history else []
    return _with_notes(report.model_copy(update={"results": results}), [*attributor.notes, *skipped])


class _Attributor:
    def __init__(self, context: RunContext, history: History | None, base: Base | None, jobs: Sequence[Job]) -> None:
        self.notes: list[str] = []
        self._context = context
        self._settings = context.project.config.history
        self._history = history
        self._base = base
        self._base_project: Project | None = None
        try:
            if history:
                next(history.past(jobs[0].key), None)
        except TrtbotError as error:
            self._history = None
            self.notes.append(f"The history was not used. {error}")
        try:
            if base:
                self._base_project = base.project(list({base.renamed.get(job.name, job.name) for job in jobs}))
        except TrtbotError as error:
            self.notes.append(f"The base branch's models could not be fetched. {error}")

    def apply(self, job: Job, result: Result) -> Result:
        try:
            result = self._placed(job, result)
            now = Entry.of(result)
            result = result.model_copy(update={"attribution": self._attribution(job, now) if now else None})
            return with_slow_layers(self._context, job, result, self._old(job)) if is_too_slow(result) else result
        except (TrtbotError, OSError) as error:
            self.notes.append(f"{job.name} could not be compared with its baseline. {error}")
            return result

    def _attribution(self, job: Job, now: Entry) -> Attribution | None:
        def rebuild() -> Entry | None:
            return self._measure(replace(job, fresh=True))

        if base_job := self._base_job(job):
            return against_base(now, base_job, self._history, self._settings, rebuild)
        # An exported model is in no commit, so only the history knows how it fared.
        recorded = against_last_run(now, self._history, self._settings, rebuild) if self._history else None
        if recorded is None and self._base and self._base_project and not job.entry.exported_from:
            is_added = not os.path.lexists(self._base_project.root / self._base.renamed.get(job.name, job.name))
            return without_base(now, self._base.name) if is_added else None
        return recorded

    def _old(self, job: Job) -> Job | None:
        if self._base is None or (project := self._base_project) is None:
            return None
        name = self._base.renamed.get(job.name, job.name)
        old = replace(
            job,
            name=name,
            path=project.root / name,
            boundary=project.root,
            root=project.root,
            entry=entry_for(project.config, name),
            target=project.config.targets.get(job.target_name, job.target),
            fresh=False,
        )
        planned = plan_jobs(project, list(models_named(project, [name]).values()), [job.precision], [LOCAL_TARGET])
        return replace(old, deployment=planned[0].deployment if planned else None)

    def _base_job(self, job: Job) -> BaseJob | None:
        if self._base is None or (old := self._old(job)) is None:
            return None
        if (content := self._content(old)) is None:
            return None
        return BaseJob(
            name=self._base.name,
            job=old.key,
            content=content,
            same_release=old.target.tensorrt == job.target.tensorrt,
            build=lambda: self._measure(old),
            rebuild=lambda: self._measure(replace(old, fresh=True)),
        )

    def _content(self, job: Job) -> Content | None:
        """Return None if the model is not at hand. One that is there but broken has no digests."""
        if not job.path.is_file():
            return None
        try:
            return load(self._context, job.path, job.boundary).digest, settings_digest(job)
        except ModelProblem as problem:
            return None if problem.diagnosis.signature.endswith("-pointer") else (None, None)

    def _measure(self, job: Job) -> Entry | None:
        logger.info("%s %s on %s in %s", "Timing again:" if job.fresh else "Building the base's", *job.key)
        return Entry.of(self._placed(job, run_trial(self._context, job).result))

    def _placed(self, job: Job, result: Result) -> Result:
        """Add the environment to a result that failed before it reached TensorRT, so that it has its like."""
        if result.environment or result.status == "error":
            return result
        return result.model_copy(update={"environment": self._context.machine(job.target).environment})


def _with_notes(report: Report, notes: Sequence[str]) -> Report:
    return report.model_copy(update={"notes": [*report.notes, *dict.fromkeys(notes)]})
