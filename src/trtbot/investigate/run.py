"""Investigates the failures of one model, and adds what was proved to their results."""

import time
from collections.abc import Sequence
from dataclasses import replace

from trtbot.errors import RunnerError
from trtbot.investigate.fix_report import report_fix
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.locate.run import locate
from trtbot.investigate.other_rows import extend_to_rows
from trtbot.investigate.reduce.bug_report import is_likely_bug
from trtbot.investigate.reduce.run import with_reproducer
from trtbot.investigate.search import Search
from trtbot.results import Attempt, Fix, Result
from trtbot.trial.blame import limit_reached
from trtbot.trial.context import RunContext
from trtbot.trial.record import Trial
from trtbot.trial.segments import ONLY_AS_A_WHOLE

_LOCATING_SHARE = 0.4  # of the time
_OUT_OF_TIME = "The search for a fix ran out of time. Raise `limits.investigation` in trtbot.yml to go further."
_PASSING_FAILURE = "The same job worked when it was tried again, so this failure comes and goes."


def investigate(context: RunContext, trial: Trial, deadline: float) -> Result:
    """Investigate one trial, whose own result is left as it was. The deadline is a `time.monotonic` value."""
    failure = replace(trial, result=trial.result.model_copy(deep=True))
    investigate_model(context, [failure], deadline)
    return failure.result


def investigate_model(context: RunContext, rows: Sequence[Trial], deadline: float) -> None:
    """`rows` are all the model's trials. Their results are changed as each finding is made, so a stop loses none."""
    waiting = [row for row in rows if is_worth_investigating(row)]
    searched: dict[object, Result] = {}
    while waiting:
        failure = waiting.pop(0)
        result, now = failure.result, time.monotonic()
        was_seen = result.stage != "compare" or bool(result.comparisons)  # and not only simulated
        shows_in_pieces = was_seen and result.diagnoses[0].signature != ONLY_AS_A_WHOLE
        twin = searched.setdefault(_cause_of(failure), result)
        try:
            if shows_in_pieces and result.stage == "compare":
                known = [fix for fix in result.diagnoses[0].fixes if fix.verified != "no"]
                result.diagnoses = locate(
                    context, failure, now + _LOCATING_SHARE * (deadline - now) / (len(waiting) + 1)
                )
                result.diagnoses[0].fixes[:0] = [fix for fix in known if fix not in result.diagnoses[0].fixes]
            if twin is not result:  # the parser refuses the same nodes in every precision
                result.diagnoses[0].tried = twin.diagnoses[0].tried
            elif not _has_fix(result):
                _mend(FixTrials(context, failure, deadline), [row for row in rows if row is not failure])
            if shows_in_pieces and twin is result and _deserves_reproducer(result):
                result.diagnoses[0] = with_reproducer(context, failure, result.diagnoses[0], deadline)
        except (RunnerError, OSError) as error:
            result.notes.append(f"The search for a fix was cut short: {error}")


def is_worth_investigating(trial: Trial) -> bool:
    if trial.build is None or not trial.result.diagnoses or trial.result.diagnoses[0].category == "budget":
        return False
    # Smaller shapes or a cheaper build may fit within the runner's limits.
    return trial.result.unexpected_failure or limit_reached(trial.build.outcome) is not None


def _cause_of(trial: Trial) -> object:
    result = trial.result
    if result.stage != "parse" or _has_fix(result):
        return result.key
    return result.target, *((each.signature, *each.nodes) for each in result.diagnoses)


def _has_fix(result: Result) -> bool:
    return any(fix.verified != "no" for cause in result.diagnoses for fix in cause.fixes)


def _deserves_reproducer(result: Result) -> bool:
    """A reproducer adds nothing to a limit of TensorRT's whose node is named, or that has been mended."""
    root = result.diagnoses[0]
    return result.status == "failed" and ((not root.nodes and not _has_fix(result)) or is_likely_bug(root, result))


def _mend(trials: FixTrials, others: Sequence[Trial]) -> None:
    result, search = trials.failure.result, Search(trials)
    solution = search.find_fix(trials.failure)
    result.diagnoses[0].tried += search.attempts
    if solution and not solution.steps:
        result.notes.append(_PASSING_FAILURE)
    elif solution:
        others = [row for row in others if row.result.status != "error" and not _has_fix(row.result)]
        if extended := extend_to_rows(trials, solution, others):
            fix = report_fix(trials.context, trials.failure, extended[0])
            for row in (trials.failure, *(row for row in others if row.job.key in extended[1])):
                _attach(row.result, fix)
        else:
            name = " + ".join(step.remedy for step in solution.steps)
            result.diagnoses[0].tried.append(Attempt(remedy=name, outcome="It mends this job, but breaks another."))
    if trials.limit.ran_out:
        result.notes.append(_OUT_OF_TIME)


def _attach(result: Result, fix: Fix) -> None:
    for diagnosis in result.diagnoses[:1]:
        diagnosis.fixes.insert(0, fix)
    for diagnosis in result.diagnoses[1:]:
        if set(diagnosis.remedies) & set(fix.remedies):
            diagnosis.fixes.insert(0, fix)
