"""Investigates one failed trial, and returns its result with what was proved."""

import time
from dataclasses import replace

from trtbot.errors import RunnerError
from trtbot.investigate.fix_report import report_fix
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.locate.run import locate
from trtbot.investigate.reduce.bug_report import is_likely_bug
from trtbot.investigate.reduce.run import with_reproducer
from trtbot.investigate.search import Search
from trtbot.results import Fix, Result
from trtbot.trial.context import RunContext
from trtbot.trial.record import Trial

_LOCATING_SHARE = 0.4  # of the time
_OUT_OF_TIME = "The search for a fix ran out of time. Raise `limits.investigation` in trtbot.yml to go further."
_PASSING_FAILURE = "The same job worked when it was tried again, so this failure comes and goes."


def investigate(context: RunContext, trial: Trial, deadline: float) -> Result:
    """The deadline is a `time.monotonic` value. The trial's own result is left as it was."""
    failure = replace(trial, result=trial.result.model_copy(deep=True))
    result = failure.result
    if result.status in ("failed", "error") and result.diagnoses:
        try:
            _experiment(context, failure, deadline, was_seen=result.stage != "compare" or bool(result.comparisons))
        except (RunnerError, OSError) as error:
            result.notes.append(f"The search for a fix was cut short: {error}")
    return result


def _experiment(context: RunContext, failure: Trial, deadline: float, was_seen: bool) -> None:
    result, now = failure.result, time.monotonic()
    if was_seen and result.stage == "compare":
        result.diagnoses = locate(context, failure, now + _LOCATING_SHARE * (deadline - now))
    _mend(FixTrials(context, failure, deadline))
    if was_seen and _deserves_reproducer(result):
        result.diagnoses[0] = with_reproducer(context, failure, result.diagnoses[0], deadline)


def _deserves_reproducer(result: Result) -> bool:
    """A reproducer adds nothing to a limit of TensorRT's whose node is named, or that has been mended."""
    root = result.diagnoses[0]
    is_a_mystery = not root.nodes and all(fix.verified == "no" for fix in root.fixes)
    return is_a_mystery or is_likely_bug(root, result)


def _mend(trials: FixTrials) -> None:
    result, search = trials.failure.result, Search(trials)
    solution = search.find_fix(trials.failure)
    result.diagnoses[0].tried += search.attempts
    if trials.limit.ran_out:
        result.notes.append(_OUT_OF_TIME)
    if solution and not solution.steps:
        result.notes.append(_PASSING_FAILURE)
    elif solution:
        _attach(result, report_fix(trials.context, trials.failure, solution))


def _attach(result: Result, fix: Fix) -> None:
    root, *others = result.diagnoses
    for diagnosis in [root, *(other for other in others if set(other.remedies) & set(fix.remedies))]:
        diagnosis.fixes.insert(0, fix)
