"""Runs the trials of one investigation, within its time, and says which of them mend the failure."""

import contextlib
import copy
import time
from dataclasses import replace

from trtbot.investigate.search_limit import OutOfTimeError, SearchLimit
from trtbot.results import Result
from trtbot.runner.machine import Machine
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.record import Trial

_REPEATS_AFTER_AN_ERRATIC_FAILURE = 2
_SURE_BUILDS = 3
_MAY_PASS = ("out-of-memory", "runtime", "unknown")


class FixTrials:
    def __init__(self, context: RunContext, failure: Trial, deadline: float) -> None:
        self.context = context
        self.failure = failure
        self.limit = SearchLimit(context, deadline)
        self.limit.sure_builds = (
            0 if context.limits.is_investigation_set or deadline <= time.monotonic() else _SURE_BUILDS
        )
        self._trials: dict[str, Trial] = {}

    @property
    def machine(self) -> Machine:
        return self.context.machine(self.failure.job.target)

    def about(self, failure: Trial) -> "FixTrials":
        """Return trials for another failure, which share this time and these builds."""
        other = copy.copy(self)
        other.failure = failure
        return other

    def run(self, job: Job) -> Trial:
        """A job that was already tried is answered even when the time is up."""
        if repr(job) not in self._trials:
            self._trials[repr(job)] = self._run_until_sure(job)
        return self._trials[repr(job)]

    def works(self, job: Job) -> bool:
        return self.is_fixed(self.run(job))

    def is_fixed(self, trial: Trial) -> bool:
        if trial.result.status != "built":
            return trial.result.status == "passed"
        # Wrong answers are only mended by right ones.
        return not self.failure.result.comparisons

    def recovers_unaided(self, trial: Trial) -> Trial | None:
        """Repeat a failure that may have come of the moment, so that no remedy gets the credit if it has gone."""
        if _is_erratic(trial.result) or any(each.category in _MAY_PASS for each in trial.result.diagnoses):
            with contextlib.suppress(OutOfTimeError):
                if self.is_fixed(again := self.run(replace(trial.job, fresh=True))):
                    return again
        return None

    def _run_until_sure(self, job: Job) -> Trial:
        """After a failure that comes and goes, one good trial may be luck."""
        trial = self.limit.run(job)
        for _ in range(_REPEATS_AFTER_AN_ERRATIC_FAILURE if _is_erratic(self.failure.result) else 0):
            if self.is_fixed(trial):
                trial = self.limit.run(replace(job, fresh=True))
        return replace(trial, job=job)


def _is_erratic(result: Result) -> bool:
    return bool(result.exit_signal) or any(comparison.outcome == "unstable" for comparison in result.comparisons)
