"""Fills a plan's rows with results, and decides which of them block the merge."""

import time
from collections.abc import Mapping

from trtbot.config import Config, Target
from trtbot.config.patterns import matches
from trtbot.config.targets import LOCAL_TARGET
from trtbot.github.state.commit_state import CommitState, JobState
from trtbot.github.state.plan import Plan
from trtbot.github.state.target_report import TargetReport
from trtbot.results import JobKey, Result
from trtbot.results.gates import MergePolicy
from trtbot.sources.discovery import entries_for

_MOST_NOTES = 20


def settle(plan: Plan, outcomes: Mapping[str, TargetReport], config: Config, final: bool) -> CommitState:
    """Return the plan's state with each target's results. Results that the plan did not ask for are ignored.

    If this is `final`, a row without a result gets an error that blocks, whatever the config says.
    """
    verdicts = {target: _by_key(outcome.report.results) for target, outcome in outcomes.items()}
    experiments = {target: _by_key(outcome.experiments) for target, outcome in outcomes.items()}
    rows = []
    for row in plan.state.rows:
        if row.attempt != plan.state.attempt or not (outcome := outcomes.get(row.target)):
            rows.append(row)
        elif results := _answers(row, (verdicts if row.experiment is None else experiments)[row.target]):
            rows += [_settled(row, result, config, outcome.report.interrupted) for result in results]
            if all(result.key != row.key for result in results):
                # An exported entry stays, to outrank earlier attempts. A job cut short may have missed files.
                cut_short = final and (outcome.trouble or outcome.report.interrupted)
                rows.append(_unanswered(row, outcome) if cut_short else row)
        else:
            rows.append(_unanswered(row, outcome) if final else row)
    notes = [note[:1000] for outcome in outcomes.values() for note in outcome.report.notes[:_MOST_NOTES]]
    if not any(row.result and row.result.status == "error" for row in rows):  # or else those rows say it
        notes += [f"The job ended early. {outcome.trouble[:1000]}" for outcome in outcomes.values() if outcome.trouble]
    return plan.state.model_copy(
        update={
            "rows": rows,
            "notes": list(dict.fromkeys([*plan.state.notes, *notes])),
            "finished": [*plan.state.finished, plan.state.attempt] if final else plan.state.finished,
        }
    )


def _policy(config: Config) -> MergePolicy:
    targets = config.targets or {LOCAL_TARGET: Target()}
    return MergePolicy(config.github.block_on, [name for name, target in targets.items() if not target.needs_gpu])


def _by_key(results: list[Result]) -> dict[JobKey, Result]:
    return {result.key: result for result in results}


def _answers(row: JobState, results: Mapping[JobKey, Result]) -> list[Result]:
    if not row.exported:
        return [results[row.key]] if row.key in results else []
    same_job = (result for result in results.values() if result.key[1:] == row.key[1:])
    return [result for result in same_job if result.model == row.model or matches(row.model, result.model)]


def _settled(row: JobState, result: Result, config: Config, interrupted: bool) -> JobState:
    # Only the config may excuse a failure.
    entry = entries_for(config, [result.model]).get(result.model)
    result = result.model_copy(update={"expected_failure": entry and entry.expect_failure})
    fields = {"model": result.model, "exported": row.exported and result.model == row.model}
    is_blocking = _policy(config).blocks(result) or (interrupted and result.status == "error")
    return row.model_copy(update={**fields, "result": result, "blocks": is_blocking, "settled_at": _now()})


def _unanswered(row: JobState, outcome: TargetReport) -> JobState:
    stopped = "The run was cancelled first." if outcome.report.interrupted else "The job sent no result for this."
    reason = (outcome.trouble or stopped)[:2000]
    result = Result(
        model=row.model, target=row.target, precision=row.precision, status="error", stage="load", reason=reason
    )
    return row.model_copy(update={"result": result, "blocks": True, "settled_at": _now()})


def _now() -> float:
    return round(time.time(), 1)
