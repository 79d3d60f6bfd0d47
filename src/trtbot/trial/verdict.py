"""Turns raw outcomes into a verdict. This is worked out afresh on every run, cached or not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from trtbot.catalogue import diagnosis_for
from trtbot.compare.metrics import Difference
from trtbot.compare.outputs import Expected, compare_output
from trtbot.compare.tolerance import Policy
from trtbot.config import ModelEntry, Tolerance
from trtbot.model.facts import ModelFacts, Output
from trtbot.model.inputs.feeds import Feed, point_label
from trtbot.model.inputs.samples import Array
from trtbot.model.reference import Reference, ReferenceRun
from trtbot.model.shapes.plan import POINTS
from trtbot.results import Diagnosis, OutputComparison, Stage, Status
from trtbot.results.scores import Score
from trtbot.runner.machine import Machine
from trtbot.trial import blame
from trtbot.trial.build import Build
from trtbot.trial.inputs import Inputs
from trtbot.trial.scores import apply_metrics


@dataclass(frozen=True)
class Verdict:
    status: Status
    stage: Stage
    reason: str | None = None
    comparisons: list[OutputComparison] = field(default_factory=list)
    scores: list[Score] = field(default_factory=list)
    is_partial: bool = False  # some inputs have no reference
    cause: Diagnosis | None = None  # where the comparison itself has shown it


def judge(
    build: Build,
    reference: Reference,
    facts: ModelFacts,
    machine: Machine,
    policy: Policy,
    entry: ModelEntry | None = None,
    feeds: Sequence[Feed] = (),
) -> Verdict:
    outcome = build.outcome
    if outcome.trouble or not outcome.succeeded:
        return Verdict(
            blame.status_of_unfinished(outcome), outcome.stage, outcome.trouble or blame.limit_reached(outcome)
        )
    gap = reference_gap(reference)
    if not machine.can_run:
        why = "this target only builds" if machine.target.builds_only else "this machine has no GPU"
        return Verdict("built", "build", " ".join(filter(None, [f"Not run: {why}.", gap])))
    entry = entry or ModelEntry(path="*")
    if not entry.builder.has_plain_formats:
        return Verdict("built", "build", "Not run: trtbot can feed and read only the `chw` format, in FP32 or FP16.")
    comparisons = [] if reference.is_random else _compare(build, reference, facts, policy, entry)
    scores: list[Score] = []
    if comparisons and entry.outputs:
        comparisons, scores = apply_metrics(entry, comparisons, feeds, build, reference)
    return replace(_by_comparisons(comparisons, gap, outcome.stage), scores=scores)


def _by_comparisons(comparisons: list[OutputComparison], gap: str | None, stage: Stage) -> Verdict:
    if any(comparison.failed for comparison in comparisons):
        return Verdict("failed", "compare", None, comparisons)
    if gap:
        return Verdict("built", stage, gap, comparisons, is_partial=True)
    return settled_verdict(Verdict("built", "compare"), comparisons)


def settled_verdict(verdict: Verdict, comparisons: list[OutputComparison]) -> Verdict:
    """Return the verdict for these comparisons, none of which has failed."""
    if verdict.is_partial:
        return replace(verdict, comparisons=comparisons)
    if not comparisons:
        return replace(verdict, reason="Nothing was compared, since `outputs` ignores every output.")
    if unsure := _unsettled(comparisons):
        reason = f"The output '{unsure.output}' cannot be judged: {unsure.detail}. Real `samples` may settle it."
        return replace(verdict, reason=reason, comparisons=comparisons)
    return replace(verdict, status="passed", reason=None, comparisons=comparisons)


def _unsettled(comparisons: list[OutputComparison]) -> OutputComparison | None:
    """An output that is empty or constant on some inputs is settled by the others on which it matches."""
    matched = {each.output for each in comparisons if each.outcome == "match"}
    unsure = (each for each in comparisons if each.outcome == "inconclusive")
    return next((each for each in unsure if not (each.vacuous and each.output in matched)), None)


def reference_gap(reference: Reference) -> str | None:
    """Say why there is nothing, or not everything, to compare with."""
    if reference.error:
        is_too_new = "opset" in reference.error.lower()
        cure = " Export it with an older opset, or upgrade onnxruntime." if is_too_new else ""
        return f"ONNX Runtime cannot run this model, so there is no reference: {reference.error}.{cure}"
    if reference.is_random:
        return (
            "The model is random by design, so there is no reference. Switch its noise off with `inputs` to compare it."
        )
    if refused := reference.refused_feeds:
        return f"ONNX Runtime cannot run this model on the inputs {', '.join(refused)}: {next(iter(refused.values()))}."
    return None


def unrunnable_profile(reference: Reference, inputs: Inputs) -> Diagnosis | None:
    """Diagnose a profile that goes beyond what the model can do. TensorRT builds it, and then computes garbage."""
    runs_somewhere = len(reference.refused_feeds) < len(reference.runs)
    for number, plan in enumerate(inputs.plans):
        refused = [point for point in POINTS if point_label(point, number) in reference.refused_feeds]
        if refused and plan.given and (runs_somewhere or not plan.guessed):
            labels = [point_label(point, number) for point in refused]
            shapes = "; ".join(f"{name} {list(plan.at(refused[0])[name])}" for name in plan.dynamic_inputs)
            found = diagnosis_for("profile-beyond-model", points=" or ".join(labels), shapes=shapes)
            found.confidence = "high" if runs_somewhere else "medium"
            found.evidence = [reference.refused_feeds[labels[0]]]
            return found
    return None


def _compare(
    build: Build, reference: Reference, facts: ModelFacts, policy: Policy, entry: ModelEntry
) -> list[OutputComparison]:
    own = {
        name: replace(policy, override=Tolerance(relative=settings.relative, absolute=settings.absolute))
        for name, settings in entry.outputs.items()
        if settings.metric == "tolerance"
    }
    return [
        compare_output(
            port.name,
            label,
            _expected(reference, run, port, facts),
            [np.load(build.folder / file) for file in build.outcome.runs.get(label, {}).get(port.name, [])],
            own.get(port.name, policy),
        )
        for label, run in reference.runs.items()
        if not run.error
        for port in facts.outputs
    ]


def _is_always_empty(port: Output, facts: ModelFacts) -> bool:
    """A detector that was traced on a picture of nothing declares a size of 0 too."""
    return 0 in (port.shape or ()) and not port.follows_step and not facts.has_data_dependent_flow


def _expected(reference: Reference, run: ReferenceRun, port: Output, facts: ModelFacts) -> Expected:
    def both(name: str) -> tuple[Array, Array | None]:
        jittered = np.load(reference.folder / run.jittered[name]) if name in run.jittered else None
        return np.load(reference.folder / run.outputs[name]), jittered

    values, jittered = both(port.name)
    if not port.ranking:
        is_fixed = port.is_fixed or (not values.size and _is_always_empty(port, facts))
        return Expected(
            values, jittered, is_exact=not facts.float_types, is_fixed=is_fixed, follows_step=port.follows_step
        )
    scores, jittered_scores = both(port.ranking.scores)
    has_floor = jittered_scores is not None and jittered_scores.shape == scores.shape
    floor = (
        Difference.between(scores, jittered_scores).relative_l2 if has_floor and jittered_scores is not None else None
    )
    return Expected(values, jittered, scores, port.ranking.axis, floor, follows_step=port.follows_step)
