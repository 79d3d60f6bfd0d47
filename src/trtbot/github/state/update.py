"""Fills a plan's rows with results, and decides which of them block the merge."""

import time
from collections.abc import Mapping, Sequence

from trtbot.config import Config
from trtbot.config.patterns import matches
from trtbot.github.state.commit_state import CommitState, JobState
from trtbot.github.state.plan import Plan
from trtbot.github.state.target_report import TargetReport
from trtbot.results import JobKey, Result
from trtbot.results.gates import MergePolicy
from trtbot.sources.entries import Entries
from trtbot.trial.excuses import with_excuse

_MOST_NOTES = 20


def settle(
    plan: Plan, outcomes: Mapping[str, TargetReport], config: Config, final: bool, base_config: Config | None = None
) -> CommitState:
    """Return the plan's state with each target's results. Results that the plan did not ask for are ignored.

    If this is `final`, a row without a result gets an error that blocks, whatever the config says.
    """
    verdicts = {target: _by_key(outcome.report.results) for target, outcome in outcomes.items()}
    experiments = {target: _by_key(outcome.experiments) for target, outcome in outcomes.items()}
    entries, base_entries, policy = Entries(config), Entries(base_config or Config()), _policy(config)

    def settled(row: JobState, result: Result, interrupted: bool) -> JobState:
        # Only the config may excuse a failure.
        result = with_excuse(result, entries.of(result.model), base_entries.of(result.model))
        fields = {"model": result.model, "exported": row.exported and result.model == row.model}
        is_blocking = policy.blocks(result) or (interrupted and result.status == "error")
        return row.model_copy(update={**fields, "result": result, "blocks": is_blocking, "settled_at": _now()})

    rows = []
    for row in plan.state.rows:
        if row.attempt != plan.state.attempt or not (outcome := outcomes.get(row.target)):
            rows.append(row)
        elif results := _answers(row, (verdicts if row.experiment is None else experiments)[row.target]):
            rows += [settled(row, result, outcome.report.interrupted) for result in results]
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
            "callouts": list(dict.fromkeys([*plan.state.callouts, *_how_to_opt_out(rows)])),
            "notes": list(dict.fromkeys([*plan.state.notes, *notes])),
            "finished": [*plan.state.finished, plan.state.attempt] if final else plan.state.finished,
        }
    )


def _policy(config: Config) -> MergePolicy:
    return MergePolicy(config.github.block_on, [name for name, target in config.targets.items() if target.builds_only])


def _how_to_opt_out(rows: Sequence[JobState]) -> list[str]:
    unrun = (row for row in rows if row.blocks and row.result and row.result.status == "built")
    return [
        f"`{target}` has no GPU, so nothing was compared. If building is all that you want of it, put "
        f"`targets: {{{target}: {{gpu: none}}}}` in the base branch's trtbot.yml."
        for target in dict.fromkeys(row.target for row in unrun if row.result and not _has_gpu(row.result))
    ]


def _has_gpu(result: Result) -> bool:
    return result.environment is not None and result.environment.gpu is not None


def _by_key(results: list[Result]) -> dict[JobKey, Result]:
    return {result.key: result for result in results}


def _answers(row: JobState, results: Mapping[JobKey, Result]) -> list[Result]:
    if not row.exported:
        return [results[row.key]] if row.key in results else []
    same_job = (result for result in results.values() if result.key[1:] == row.key[1:])
    return [result for result in same_job if result.model == row.model or matches(row.model, result.model)]


def _unanswered(row: JobState, outcome: TargetReport) -> JobState:
    stopped = "The run was cancelled first." if outcome.report.interrupted else "The job sent no result for this."
    reason = (outcome.trouble or stopped)[:2000]
    result = Result(
        model=row.model, target=row.target, precision=row.precision, status="error", stage="load", reason=reason
    )
    return row.model_copy(update={"result": result, "blocks": True, "settled_at": _now()})


def _now() -> float:
    return round(time.time(), 1)
