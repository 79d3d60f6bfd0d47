"""The time, and the number of trials, that a search may spend."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.record import Trial
from trtbot.trial.run import run_trial

_MOST_TRIALS_OVERTIME = 12
RunTrial = Callable[[RunContext, Job], Trial]


class OutOfTimeError(Exception):
    """The budget is spent."""


class SearchLimit:
    """Runs trials until the deadline, a `time.monotonic` value, or until their number is used up."""

    def __init__(self, context: RunContext, deadline: float, most_trials: float = math.inf, run: RunTrial = run_trial):
        self.context = context
        self.trials = 0
        self.ran_out = False
        self._deadline = deadline
        self._most_trials = most_trials
        self._run = run
        self.full_builds = 0
        self.sure_builds = 0  # this many may be made whatever the time, so that a slow builder still gets its tries

    def check(self) -> None:
        if self.trials >= self._most_trials or time.monotonic() >= self._end:
            self.ran_out = True
            raise OutOfTimeError

    def run(self, job: Job) -> Trial:
        self.check()
        trial = self.run_anyway(replace(job, deadline=self._end))
        self.full_builds += bool(trial.build and not trial.build.cached and trial.result.stage not in ("load", "parse"))
        if trial.build and trial.build.outcome.exit.timed_out:
            self.check()  # a build that the deadline cut short is no failure
        return trial

    def run_anyway(self, job: Job) -> Trial:
        self.trials += 1
        return self._run(self.context, job)

    @property
    def _end(self) -> float:
        return (
            math.inf if self.full_builds < self.sure_builds and self.trials < _MOST_TRIALS_OVERTIME else self._deadline
        )
