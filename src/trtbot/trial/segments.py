"""Settles a doubtful comparison by comparing the model in segments, each fed with true values.

A sensitive network magnifies rounding until a fault could hide in it, and a ranking turns it into another order.
Neither happens within a short segment. All the segments are one graph, so they cost one build.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from trtbot.catalogue import diagnosis_for
from trtbot.compare.tolerance import Policy
from trtbot.config import ModelEntry
from trtbot.model.inputs.feeds import Feed
from trtbot.results import OutputComparison
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel
from trtbot.trial.record import Trial
from trtbot.trial.rounding import is_rounding, rounding_errors
from trtbot.trial.verdict import Verdict, settled_verdict

ONLY_AS_A_WHOLE = "wrong-only-as-a-whole"
_NAME = "trtbot-segments.onnx"


def settle_in_segments(
    context: RunContext,
    job: Job,
    model: LoadedModel,
    feeds: list[Feed],
    verdict: Verdict,
    policy: Policy,
    check: Callable[[Job], Trial],
) -> Verdict:
    """Return the verdict as it was if there is no doubt, or if the segments cannot be built or judged."""
    doubts = [
        each for each in verdict.comparisons if each.output not in job.entry.outputs and _is_doubtful(each, policy)
    ]
    if job.is_piece or verdict.status not in ("passed", "built") or not doubts:
        return verdict
    label = max(doubts, key=lambda each: (each.outcome == "inconclusive", each.error or 0)).inputs
    path = context.new_folder() / _NAME
    try:
        feed = next(feed for feed in feeds if feed.label == label)
        sample = context.graph.write_segments(model.path, path, feed, context.reference_libraries)
    except GraphProcessError:
        return verdict
    if sample is None:
        return verdict
    piece = check(piece_job(job, path, sample))
    parts = [each.model_copy(update={"inputs": label}) for each in piece.result.comparisons]
    if wrong := _faults(context, piece, [each for each in parts if each.failed], policy):
        found = [each.model_copy(update={"detail": f"{each.detail}, even when fed with true values"}) for each in wrong]
        return replace(verdict, status="failed", reason=None, comparisons=[*verdict.comparisons, *found])
    if not parts or any(each.outcome == "inconclusive" and not each.vacuous for each in parts):
        return verdict
    if beyond := _beyond_rounding(context, model, feed, doubts, parts, policy):
        comparisons = [beyond.get(each.output, each) if each.inputs == label else each for each in verdict.comparisons]
        cause = diagnosis_for(ONLY_AS_A_WHOLE, output=next(iter(beyond)))
        cause.evidence = [each.as_evidence() for each in beyond.values()]
        return replace(verdict, status="failed", reason=None, comparisons=comparisons, cause=cause)
    detail = f"compared in {len(parts)} segments that were fed with true values, and each matches"
    return settled_verdict(
        verdict,
        [
            each.model_copy(update={"outcome": "match", "detail": detail}) if each in doubts else each
            for each in verdict.comparisons
        ],
    )


def _faults(context: RunContext, piece: Trial, wrong: list[OutputComparison], policy: Policy) -> list[OutputComparison]:
    """A difference of large numbers, such as two coordinates, loses digits in any FP16 engine."""
    rounding = rounding_errors(context, piece) if wrong else {}
    return [each for each in wrong if (each.error or 1) > policy.cap or not is_rounding(each, rounding)]


def _beyond_rounding(
    context: RunContext,
    model: LoadedModel,
    feed: Feed,
    doubts: list[OutputComparison],
    parts: list[OutputComparison],
    policy: Policy,
) -> dict[str, OutputComparison]:
    """Cutting can remove a fault with the fused kernel that has it, so the segments must also account for the error.

    They show how much more than the noise floor this engine rounds. One measure of the floor may be low by luck, which
    the tolerance allows for and this closer look does not.
    """
    coarseness = max([1.0, *(each.error / each.noise_floor for each in parts if each.error and each.noise_floor)])
    steady = {port.name for port in model.facts.outputs if port.dtype.startswith("float") and not port.follows_step}

    def is_beyond(each: OutputComparison, floor: float | None) -> bool:
        return floor is not None and policy.is_beyond_rounding(each.error or 0, coarseness * floor)

    matched = (each for each in doubts if each.inputs == feed.label and each.outcome == "match")
    if not (suspects := [each for each in matched if each.output in steady and is_beyond(each, each.noise_floor)]):
        return {}
    try:
        floors = context.graph.highest_noise(model.path, model.facts, feed, context.reference_libraries)
    except GraphProcessError:
        return {}
    detail = (
        "its relative error is {:.3g}, but rounding moves it by at most {:.3g}, and its segments match when built apart"
    )
    return {
        each.output: each.model_copy(update={"outcome": "values", "detail": detail.format(each.error, floor)})
        for each in suspects
        if is_beyond(each, floor := floors.get(each.output))
    }


def piece_job(job: Job, path: Path, sample: Path) -> Job:
    entry = ModelEntry(
        path="*", samples=[sample.name], keep_fp32=job.entry.keep_fp32, builder=job.entry.builder.for_a_piece()
    )
    return replace(job.on_piece(path, entry), stands_in=True)


def _is_doubtful(comparison: OutputComparison, policy: Policy) -> bool:
    if comparison.outcome == "inconclusive":
        return not comparison.vacuous
    is_by_tolerance = comparison.error is not None and comparison.tolerance is not None and not comparison.detail
    return is_by_tolerance and not policy.is_convincing(comparison.error or 0.0, comparison.noise_floor)
