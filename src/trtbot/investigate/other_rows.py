"""Makes one fix of a model hold in all its precisions and on all its targets."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from trtbot.config import ModelEntry
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.search import Search, Solution
from trtbot.investigate.search_limit import OutOfTimeError
from trtbot.results import JobKey
from trtbot.trial.job import Job
from trtbot.trial.record import Trial


def extend_to_rows(
    trials: FixTrials, solution: Solution, others: Sequence[Trial]
) -> tuple[Solution, list[JobKey]] | None:
    """Return the solution, with any steps that other rows need, and the other failures that it mends.

    Return None if it breaks a row that was fine. A row that it leaves failing keeps its own failure.
    """
    for other in others:
        with contextlib.suppress(OutOfTimeError):
            after = trials.about(other).run(_same_settings(trials, solution, other))
            if after.result.status != "failed":
                continue
            more = Search(trials.about(after)).find_fix(after)
            if more and more.trial.job.precision == after.job.precision:
                own = _with_entry(solution, more.trial.job.entry)
                if solution.trials.is_fixed(own):
                    solution = replace(solution, steps=[*solution.steps, *more.steps], trial=own)
    mended = []
    for other in others:
        with contextlib.suppress(OutOfTimeError):
            after = trials.about(other).run(_same_settings(trials, solution, other))
            if other.result.status != "failed" and after.result.status == "failed":
                return None
            mended += [other.job.key] if other.result.status == "failed" and trials.about(other).is_fixed(after) else []
    return solution, mended


def _same_settings(trials: FixTrials, solution: Solution, other: Trial) -> Job:
    before, fixed, job = trials.failure.job, solution.trial.job, other.job
    if job.precision == before.precision:
        job = replace(job, precision=fixed.precision)
    return replace(job, entry=fixed.entry, target=fixed.target if job.target_name == fixed.target_name else job.target)


def _with_entry(solution: Solution, entry: ModelEntry) -> Trial:
    """`keep_fp32` changes nothing in FP32, so it needs no build there, and cannot be lost for want of time."""
    trial = solution.trial
    job = replace(trial.job, entry=entry)
    is_same_build = job.precision == "fp32" and entry == trial.job.entry.model_copy(
        update={"keep_fp32": entry.keep_fp32}
    )
    return replace(trial, job=job) if is_same_build else solution.trials.run(job)
