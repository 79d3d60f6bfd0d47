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
        self._met = [failure.result]  # the failures on the way to a fix, all of which it must mend
        self._trials: dict[str, Trial] = {}
        self._repeated: set[str] = set()

    @property
    def machine(self) -> Machine:
        return self.context.machine(self.failure.job.target)

    def about(self, failure: Trial) -> "FixTrials":
        """Return trials for another failure, which share this time and these builds."""
        other = copy.copy(self)
        other.failure, other._met = failure, [failure.result]
        return other

    def having_met(self, uncovered: Trial) -> "FixTrials":
        """Return trials for the same failure, once a remedy has uncovered another."""
        other = copy.copy(self)
        other._met = [*self._met, uncovered.result]
        return other

    def run(self, job: Job) -> Trial:
        """A job that was already tried is answered even when the time is up."""
        key = repr(job)
        if key not in self._trials:
            self._trials[key] = replace(self.limit.run(job), job=job)
        if key not in self._repeated and any(map(_is_erratic, self._met)):
            self._trials[key] = self._until_sure(self._trials[key])
            self._repeated.add(key)
        return self._trials[key]

    def works(self, job: Job) -> bool:
        return self.is_fixed(self.run(job))

    def is_fixed(self, trial: Trial) -> bool:
        if trial.result.status != "built":
            return trial.result.status == "passed"
        # Wrong answers are only mended by right ones.
        return not any(result.comparisons for result in self._met)

    def recovers_unaided(self, trial: Trial) -> Trial | None:
        """Repeat a failure that may have come of the moment, so that no remedy gets the credit if it has gone."""
        if _is_erratic(trial.result) or any(each.category in _MAY_PASS for each in trial.result.diagnoses):
            with contextlib.suppress(OutOfTimeError):
                if self.is_fixed(again := self.run(replace(trial.job, fresh=True))):
                    return again
        return None

    def _until_sure(self, trial: Trial) -> Trial:
        """After a failure that comes and goes, one good trial may be luck."""
        job = trial.job
        for _ in range(_REPEATS_AFTER_AN_ERRATIC_FAILURE):
            if self.is_fixed(trial):
                trial = self.limit.run(replace(job, fresh=True))
        return replace(trial, job=job)


def _is_erratic(result: Result) -> bool:
    """The parser does the same each time, so its crashes are not."""
    has_crashed = bool(result.exit_signal) and result.stage != "parse"
    return has_crashed or any(comparison.outcome == "unstable" for comparison in result.comparisons)
