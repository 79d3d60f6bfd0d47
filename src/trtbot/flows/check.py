"""The main job: every verdict first, then the search for fixes."""

import logging
import math
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from trtbot.activity import doing
from trtbot.errors import TrtbotError
from trtbot.flows.canary import clear_or_blame_runner
from trtbot.flows.slow_layers import is_too_slow, with_slow_layers
from trtbot.resources import VERSION
from trtbot.results import Report, Result
from trtbot.trial.artifacts import keep_files
from trtbot.trial.context import RunContext
from trtbot.trial.excuses import with_excuse
from trtbot.trial.job import Job
from trtbot.trial.record import Trial
from trtbot.trial.run import run_trial, unfinished_result
from trtbot.trial.surroundings import add_surroundings

logger = logging.getLogger("trtbot")

_BUILDS_IN_THE_DEFAULT_TIME = 6


def check_jobs(
    context: RunContext,
    jobs: Sequence[Job],
    fix: bool = True,
    on_update: Callable[[Report], None] | None = None,
    on_verdict: Callable[[Trial], None] = lambda trial: None,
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
        with doing("Checking", total=len(jobs)) as checking:
            for index, trial in _verdicts(context, jobs):
                trials[index] = trial
                checking.done, checking.stage = len(trials), f"{len(trials)} of {len(jobs)} done"
                on_verdict(trial)
                logger.info("[%d/%d] %s on %s in %s: %s", len(trials), len(jobs), *trial.job.key, trial.result.status)
                publish(index, trial.result)
            for index in _investigations(context, trials) if fix else ():
                add_surroundings(context, trials[index])
                publish(index, trials[index].result)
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
        with doing(" ".join(job.key)):
            trial = run_trial(context, job)
        add_surroundings(context, trial)
        clear_or_blame_runner(context, trial)
        if job.entry.also_for:
            from trtbot.flows.predict import with_predictions

            trial.result = with_predictions(context, job, trial.result)
        if is_too_slow(trial.result):
            trial.result = with_slow_layers(context, job, trial.result)
    except TrtbotError:
        raise
    except Exception:  # a bug that one model brings out must not cost the others their results
        trial = Trial(job, unfinished_result(job, _log_bug("This job")))
        trial.result.log_excerpt = traceback.format_exc()
    trial.result = with_excuse(trial.result, job.entry)
    keep_files(context, trial)
    return trial


def _investigations(context: RunContext, trials: dict[int, Trial]) -> Iterator[int]:
    """Investigate the models side by side, and yield the index of each trial whose model is done."""
    if not context.limits.investigation or all(trial.result.status in ("passed", "built") for trial in trials.values()):
        return
    from trtbot.investigate.run import investigate_model, is_worth_investigating

    by_model: dict[str, list[int]] = {}
    for index, trial in sorted(trials.items()):
        by_model.setdefault(trial.job.name, []).append(index)
    waiting = [rows for rows in by_model.values() if any(is_worth_investigating(trials[index]) for index in rows)]
    end = time.monotonic() + _time_to_investigate(context, trials.values())

    def work(rows: list[int], turns_left: int) -> list[int]:
        # Each gets its part of the time that is left, and passes on what it does not use.
        name, now = trials[rows[0]].job.name, time.monotonic()
        logger.info("Looking for a fix: %s", name)
        try:
            with doing(f"Looking for a fix: {name}", deadline=(deadline := now + (end - now) / turns_left)):
                investigate_model(context, [trials[index] for index in rows], deadline)
        except Exception:  # the verdict stands
            trials[rows[0]].result.notes.append(_log_bug("The search for a fix"))
        return rows

    pool = ThreadPoolExecutor(context.parallel_jobs)
    try:
        with context.graph_pool.until(end if context.limits.is_investigation_set else math.inf):
            turns = (math.ceil((len(waiting) - done) / context.parallel_jobs) for done in range(len(waiting)))
            for future in as_completed([pool.submit(work, *each) for each in zip(waiting, turns, strict=True)]):
                yield from future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _time_to_investigate(context: RunContext, trials: Iterable[Trial]) -> float:
    if context.limits.is_investigation_set:
        return context.limits.investigation
    slowest = max((trial.result.metrics.build_seconds or 0 for trial in trials), default=0)
    return max(context.limits.investigation, _BUILDS_IN_THE_DEFAULT_TIME * slowest)


def _log_bug(work: str) -> str:
    logger.exception("%s met a bug in trtbot %s. Please paste this into an issue:", work, VERSION)
    return f"{work} met a bug in trtbot. The run's log has a traceback to paste into an issue."
