"""What `/trtbot fix` and `/trtbot reduce` add to an ordinary check."""

import time
from collections.abc import Sequence
from dataclasses import replace

from trtbot.config import Limits
from trtbot.config.project import Project
from trtbot.results import Result
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.run import run_trial


def with_time_to_fix(project: Project) -> Project:
    limits = project.config.limits.model_copy(update={"investigation": _seconds_on_request(project.config.limits)})
    return replace(project, config=project.config.model_copy(update={"limits": limits}))


def with_reproducers(context: RunContext, jobs: Sequence[Job], results: Sequence[Result]) -> list[Result]:
    """Reduce each failure, giving it an equal share of the time that is left. `results` are those of `jobs`."""
    from trtbot.investigate.reduce.run import add_reproducer

    end, reduced = time.monotonic() + _seconds_on_request(context.limits), list(results)
    failures = [index for index, result in enumerate(results) if result.status == "failed"]
    for done, index in enumerate(failures):
        trial = replace(run_trial(context, jobs[index]), result=results[index])  # which has its fixes already
        now = time.monotonic()
        reduced[index] = add_reproducer(context, trial, now + (end - now) / (len(failures) - done))
    return reduced


def _seconds_on_request(limits: Limits) -> float:
    return max(6 * limits.investigation, 1800.0)
