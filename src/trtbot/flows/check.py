"""The main job: every verdict first, then the search for fixes."""

import logging
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from trtbot.errors import TrtbotError
from trtbot.flows.canary import clear_or_blame_runner
from trtbot.resources import VERSION
from trtbot.results import Report, Result
from trtbot.trial.artifacts import keep_files
from trtbot.trial.blame import limit_reached
from trtbot.trial.context import RunContext
from trtbot.trial.excuses import with_excuse
from trtbot.trial.job import Job
from trtbot.trial.record import Trial
from trtbot.trial.run import run_trial, unfinished_result

logger = logging.getLogger("trtbot")


def check_jobs(
    context: RunContext, jobs: Sequence[Job], fix: bool = True, on_update: Callable[[Report], None] | None = None
) -> Report:
    """Check each job. `on_update` gets the results so far. If interrupted, the finished results are still returned."""
    results: dict[int, Result] = {}
    trials: dict[int, Trial] = {}

    def publish(index: int, result: Result) -> None:
        results[index] = result
        if on_update:
            on_update(Report(results=[results[each] for each in sorted(results)]))

    interrupted = False
    try:
        for index, trial in _verdicts(context, jobs):
            trials[index] = trial
            logger.info("[%d/%d] %s on %s in %s: %s", len(trials), len(jobs), *trial.job.key, trial.result.status)
            publish(index, trial.result)
        if fix:
            for index, result in _investigations(context, trials):
                publish(index, result)
    except KeyboardInterrupt:
        context.supervisor.cancel()
        interrupted = True
    stopped = "The run was stopped before this job finished."
    every_result = [results.get(index) or unfinished_result(job, stopped) for index, job in enumerate(jobs)]
    return Report(results=every_result, interrupted=interrupted)


def _verdicts(context: RunContext, jobs: Sequence[Job]) -> Iterator[tuple[int, Trial]]:
    pool = ThreadPoolExecutor(context.parallel_jobs)
    try:
        pending = {pool.submit(_verdict, context, job): index for index, job in enumerate(jobs)}
        for future in as_completed(pending):
            yield pending[future], future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _verdict(context: RunContext, job: Job) -> Trial:
    try:
        trial = run_trial(context, job)
        clear_or_blame_runner(context, trial)
    except TrtbotError:
        raise
    except Exception:  # a bug that one model brings out must not cost the others their results
        trial = Trial(job, unfinished_result(job, _log_bug("This job")))
        trial.result.log_excerpt = traceback.format_exc()
    trial.result = with_excuse(trial.result, job.entry)
    keep_files(context, trial)
    return trial


def _investigations(context: RunContext, trials: dict[int, Trial]) -> Iterator[tuple[int, Result]]:
    """Share the budget fairly: each failure gets its part of what is left, and passes on what it does not use."""
    worthwhile = [(index, trial) for index, trial in sorted(trials.items()) if _is_worth_investigating(trial)]
    if not worthwhile or not context.limits.investigation:
        return
    end = time.monotonic() + context.limits.investigation
    for position, (index, trial) in enumerate(worthwhile):
        failures_left = sum(later.result.status == "failed" for _, later in worthwhile[position:])
        if trial.result.status == "failed":
            logger.info("Looking for a fix: %s on %s in %s", *trial.job.key)
        now = time.monotonic()
        yield index, _investigated(context, trial, now + (end - now) / max(failures_left, 1))


def _investigated(context: RunContext, trial: Trial, deadline: float) -> Result:
    from trtbot.investigate.run import investigate

    try:
        with context.graph_pool.until(deadline):
            return investigate(context, trial, deadline)
    except Exception:  # the verdict stands
        return trial.result.model_copy(update={"notes": [*trial.result.notes, _log_bug("The search for a fix")]})


def _log_bug(work: str) -> str:
    logger.exception("%s met a bug in trtbot %s. Please paste this into an issue:", work, VERSION)
    return f"{work} met a bug in trtbot. The run's log has a traceback to paste into an issue."


def _is_worth_investigating(trial: Trial) -> bool:
    result = trial.result
    if trial.build is None:
        return False
    # Smaller shapes or a cheaper build may fit within the runner's limits.
    return result.unexpected_failure or limit_reached(trial.build.outcome) is not None
