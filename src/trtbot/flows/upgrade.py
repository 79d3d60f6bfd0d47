"""Checks every model on two TensorRT releases, and finds the release behind each difference."""

import contextlib
import logging
from collections.abc import Sequence
from dataclasses import replace

from packaging.version import Version

from trtbot.config.project import Project
from trtbot.config.targets import LOCAL_TARGET
from trtbot.errors import RunnerError, UsageError
from trtbot.flows.check import check_jobs
from trtbot.flows.parallel import in_parallel
from trtbot.flows.plan import plan_jobs, targets_at_hand
from trtbot.history.analysis.release_changes import Span, release_changes
from trtbot.history.analysis.upgrade_advice import advise
from trtbot.results import Precision, Result
from trtbot.results.upgrade import ReleaseChange, Upgrade
from trtbot.runner.releases import Release, releases_between, resolve
from trtbot.sources.discovery import FoundModel
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.run import run_trial, unfinished_result

logger = logging.getLogger("trtbot")


def check_upgrade(
    project: Project,
    models: Sequence[FoundModel],
    old: str | None,
    new: str,
    precisions: Sequence[Precision] = (),
    target: str | None = None,
    read_cache: bool = True,
    write_cache: bool = True,
) -> Upgrade:
    """Compare two pip requirements on one target. With no `old`, start from the TensorRT that the target has now."""
    target = target or _default_target(project, models)
    jobs = plan_jobs(project, models, precisions, [target])
    if not jobs:
        raise UsageError(f"There is no model to check on '{target}'.")
    old = old or project.target(target).tensorrt
    start, end = resolve(old) if old else None, resolve(new)
    with RunContext(project, read_cache=read_cache, write_cache=write_cache) as context:
        for release in filter(None, (end, start)):
            _require_usable(context, jobs[0], release)
        before, after = _check_all(context, jobs, start), _check_all(context, jobs, end)
        route = _Route(context, start, end, before)
        found = in_parallel(context, lambda each: route.changes(*each), zip(jobs, before, after, strict=True))
    changes = sorted((change for each in found for change in each), key=lambda change: change.kind != "regression")
    advice, verdict = advise(str(end), before, after, changes)
    return Upgrade(
        from_release=str(start or route.start_version),
        to_release=str(end),
        advice=advice,
        verdict=verdict,
        changes=changes,
        before=before,
        after=after,
        notes=route.notes,
    )


class _Route:
    """The releases from the old one to the new one."""

    def __init__(self, context: RunContext, start: Release | None, end: Release, before: Sequence[Result]) -> None:
        self.notes: list[str] = []
        self._context, self._start, self._end = context, start, end
        present = next((result.environment for result in before if result.environment and result.tensorrt), None)
        self.start_version = str(start.version) if start else (present and present.tensorrt) or "the present TensorRT"
        self._starts_on_rtx = start.is_rtx if start else present is not None and present.product == "tensorrt-rtx"

    def changes(self, job: Job, before: Result, after: Result) -> list[ReleaseChange]:
        def versions() -> list[str]:
            return [str(release.version) if release else self.start_version for release in self._releases()]

        def check(place: int, fresh: bool) -> Result:
            return _check_one(self._context, replace(job, fresh=fresh), self._releases()[place])

        return release_changes(Span(before, after, versions, check), self._context.project.config.history)

    def _releases(self) -> list[Release | None]:
        return self._context.once("route", lambda: [self._start, *self._between(), self._end])

    def _between(self) -> list[Release]:
        # TensorRT and TensorRT-RTX are numbered apart, so no release lies between one and the other.
        if self._starts_on_rtx != self._end.is_rtx or not self.start_version[0].isdigit():
            return []
        try:
            return releases_between(Version(self.start_version), self._end)
        except RunnerError:
            self.notes.append("The package index could not be reached, so only installed releases were searched.")
            return releases_between(Version(self.start_version), self._end, offline=True)


def _default_target(project: Project, models: Sequence[FoundModel]) -> str:
    """Return the config's first target on this machine, unless that would leave a model out."""
    for name in targets_at_hand(project):
        if not project.target(name).ssh and all(name in (model.entry.targets or [name]) for model in models):
            return name
    return LOCAL_TARGET


def _require_usable(context: RunContext, job: Job, release: Release) -> None:
    """Fail before any build if the release does not exist, or if the target would not really use it."""
    with contextlib.suppress(RunnerError):  # each job then reports it
        loaded = context.machine(_on(job, release).target).environment.tensorrt or ""
        if loaded.split(".")[:2] != [str(release.version.major), str(release.version.minor)]:
            raise UsageError(
                f"The target '{job.target_name}' loads TensorRT {loaded} even when it is given {release}. "
                "Use a target that builds through Python on this machine."
            )


def _check_all(context: RunContext, jobs: Sequence[Job], release: Release | None) -> list[Result]:
    logger.info("Checking on %s", release or "the present TensorRT")
    report = check_jobs(context, [_on(job, release) for job in jobs], fix=False)
    if report.interrupted:
        raise KeyboardInterrupt
    return report.results


def _check_one(context: RunContext, job: Job, release: Release | None) -> Result:
    logger.info("Trying %s in %s on %s", job.name, job.precision, release or "the present TensorRT")
    try:
        return run_trial(context, _on(job, release)).result
    except UsageError as error:  # such as a release with no wheel for this Python
        return unfinished_result(job, str(error))


def _on(job: Job, release: Release | None) -> Job:
    return replace(job, target=job.target.model_copy(update={"tensorrt": str(release)})) if release else job
