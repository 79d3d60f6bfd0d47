"""Compares one output of an engine with the reference's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trtbot.compare.metrics import Difference, score_gap, share_that_differs
from trtbot.compare.tolerance import NOISE_MULTIPLE, Policy
from trtbot.model.inputs.samples import Array
from trtbot.results import OutputComparison

_Verdict = dict[str, Any]  # fields of an OutputComparison
# A slice must be this wrong, and this large, before it fails an output that passes as a whole.
_WRONG_SLICE = 0.5
_SMALLEST_SLICE = 0.01


@dataclass(frozen=True)
class Expected:
    values: Array
    jittered: Array | None = None
    scores: Array | None = None  # for an output of indices: what they rank, and along which axis
    axis: int = -1
    score_floor: float | None = None  # the noise floor of those scores
    is_exact: bool = False  # the model has no floating point in it, so integers must be equal
    is_fixed: bool = False  # no input's values reach this output, so it is constant by design
    follows_step: bool = False  # a rounding error may reorder it, or change its length


def compare_output(
    name: str, label: str, expected: Expected, runs: Sequence[Array], policy: Policy
) -> OutputComparison:
    """Judge the first run. Later runs, given where they differ from it, must pass too or the engine is unstable."""
    if not runs:
        return OutputComparison(output=name, inputs=label, outcome="missing", detail="the engine has no such output")
    judged = [OutputComparison(output=name, inputs=label, **_judge(expected, run, policy)) for run in runs]
    if policy.takes_best_run and len(runs) > 1:
        best = min(range(len(runs)), key=lambda run: (judged[run].failed, judged[run].error or 0))
        return compare_output(name, label, expected, [runs[best]], policy)
    worst = next((comparison for comparison in judged if comparison.failed), judged[0])
    is_always_wrong = all(comparison.failed for comparison in judged) and all(
        _judge(Expected(runs[0]), run, policy)["outcome"] == "match" for run in runs[1:]
    )
    if worst.failed and not is_always_wrong:
        detail = f"repeated runs on the same inputs disagree; in one, {worst.detail}"
        return worst.model_copy(update={"outcome": "unstable", "detail": detail})
    if not worst.failed and (drift := _drift(runs, worst.noise_floor, policy, expected)):
        return worst.model_copy(update={"outcome": "unstable", "detail": drift})
    if (
        worst.outcome in ("values", "shape")
        and expected.follows_step
        and _is_reordered(expected.values, runs[0], policy)
    ):
        detail = f"{worst.detail}, but it holds much the same values in another order"
        return worst.model_copy(update={"outcome": "inconclusive", "detail": detail})
    if worst.outcome == "match" and not expected.is_fixed and (nothing := _lack_of_content(expected)):
        return OutputComparison(output=name, inputs=label, outcome="inconclusive", detail=nothing, vacuous=True)
    return worst


def _drift(runs: Sequence[Array], noise_floor: float | None, policy: Policy, expected: Expected) -> str | None:
    if expected.follows_step or runs[0].dtype.kind != "f":
        return None
    alike = (run for run in runs[1:] if run.shape == runs[0].shape)
    drift, allowed = (
        max((Difference.between(runs[0], run).relative_l2 for run in alike), default=0),
        policy.between_runs(noise_floor),
    )
    return (
        f"repeated runs on the same inputs differ by {drift:.3g}, and {allowed:.3g} is allowed"
        if drift > allowed
        else None
    )


def _is_reordered(expected: Array, actual: Array, policy: Policy) -> bool:
    """Compare the values as sets. That proves nothing by itself, but tells a reshuffle from nonsense."""
    if not policy.is_calibrated or not expected.size or not 0.5 <= actual.size / expected.size <= 2:
        return False
    shares = np.linspace(0, 1, min(expected.size, 1000))
    wanted, got = (np.quantile(np.nan_to_num(each.astype(np.float64)), shares) for each in (expected, actual))
    return Difference.between(wanted, got).relative_l2 <= policy.cap


def _lack_of_content(expected: Expected) -> str | None:
    """A detector that finds nothing in random pixels gives such outputs, and so does one that is broken."""
    values = expected.values
    if not values.size:
        return "it is empty on these inputs"
    if (values != values.flat[0]).any() or expected.scores is not None:  # the winner among scores says something
        return None
    is_one_number = values.size == 1 and values.flat[0] != 0
    return None if is_one_number else f"all its values are {values.flat[0]:g} on these inputs"


def _judge(expected: Expected, actual: Array, policy: Policy) -> _Verdict:
    jittered = expected.jittered
    shape_is_steady = jittered is None or jittered.shape == expected.values.shape
    if actual.shape != expected.values.shape:
        detail = f"its shape is {list(actual.shape)}, and ONNX Runtime's is {list(expected.values.shape)}"
        if shape_is_steady:
            return {"outcome": "shape", "detail": detail}
        return {"outcome": "inconclusive", "detail": f"{detail}, but rounding alone changes that shape"}
    judge = _judge_floats if expected.values.dtype.kind == "f" else _judge_integers
    return judge(expected if shape_is_steady else replace(expected, jittered=None), actual, policy)


def _judge_floats(expected: Expected, actual: Array, policy: Policy) -> _Verdict:
    difference = Difference.between(expected.values, actual)
    noise = None if expected.jittered is None else Difference.between(expected.values, expected.jittered)
    floor = noise.relative_l2 if noise else None
    verdict = _against_tolerance(difference.relative_l2, floor, policy, "its relative error is {:.3g}")
    if difference.stray_non_finite:
        detail = f"{difference.stray_non_finite:,} of {actual.size:,} values are NaN or infinite on one side only"
        is_on_the_edge = noise is not None and difference.stray_non_finite <= NOISE_MULTIPLE * noise.stray_non_finite
        outcome = "inconclusive" if is_on_the_edge else "non-finite"
        # With no error: that of the finite values, if there are any, would read as a pass.
        return {"outcome": outcome, "detail": detail, "noise_floor": floor}
    if actual.size and not difference.comparable:
        return {"outcome": "inconclusive", "detail": "ONNX Runtime gives only NaN on these inputs"}
    if policy.override and policy.override.absolute is not None and difference.largest <= policy.override.absolute:
        return verdict | {"outcome": "match", "detail": f"no value is off by more than {difference.largest:.3g}"}
    if verdict["outcome"] == "match" and noise and policy.is_calibrated:
        return verdict | _wrong_slice(difference, noise, policy)
    return verdict


def _wrong_slice(difference: Difference, noise: Difference, policy: Policy) -> _Verdict:
    """Look for a part that large neighbours hide, such as a detector's scores beside its box coordinates."""
    for axis in range(difference.expected.ndim):
        errors, floors = (each.slice_errors(axis, _SMALLEST_SLICE) for each in (difference, noise))
        if errors is None or floors is None:
            continue
        is_wrong = errors > np.maximum(_WRONG_SLICE, 5 * NOISE_MULTIPLE * policy.expected_noise(1.0) * floors)
        if is_wrong.any():
            index = int(np.argmax(errors * is_wrong))
            detail = f"at index {index} of axis {axis} its relative error is {errors[index]:.3g}"
            return {"outcome": "values", "error": float(errors[index]), "detail": detail}
    return {}


def _judge_integers(expected: Expected, actual: Array, policy: Policy) -> _Verdict:
    share = share_that_differs(expected.values, actual)
    if not share:
        return {"outcome": "match", "error": 0.0}
    wording = "{:.2%} of its values differ"
    if expected.is_exact and policy.is_calibrated:
        return {"outcome": "values", "error": share, "tolerance": 0.0, "detail": wording.format(share)}
    floor = None if expected.jittered is None else share_that_differs(expected.values, expected.jittered)
    verdict = _against_tolerance(share, floor, policy, wording)
    if verdict["outcome"] == "match":
        return verdict
    # Bytes that span their range are pixels or quantized values. Small ones are labels, where off by one is wrong.
    is_bytes = expected.values.dtype.itemsize == 1 and int(expected.values.max()) > 100
    if expected.scores is not None:
        # Either of two scores may be off by the tolerance.
        if score_gap(expected.scores, expected.axis, expected.values, actual) <= 2 * policy.tolerance(
            expected.score_floor
        ):
            return verdict | {"outcome": "match", "detail": "its indices differ only where the scores are nearly tied"}
    elif is_bytes and np.abs(expected.values.astype(np.int64) - actual).max() <= 1:
        return verdict | {"outcome": "match", "detail": "its values differ only by rounding to a whole number"}
    return verdict


def _against_tolerance(error: float, floor: float | None, policy: Policy, wording: str) -> _Verdict:
    verdict: _Verdict = {"error": error, "tolerance": policy.tolerance(floor), "noise_floor": floor}
    if error <= verdict["tolerance"]:
        return verdict | {"outcome": "match"}
    if policy.is_within_chaos(error, floor):
        detail = f"{wording.format(error)}, but rounding alone moves ONNX Runtime's own result by {floor:.3g}"
        return verdict | {"outcome": "inconclusive", "detail": detail}
    return verdict | {
        "outcome": "values",
        "detail": f"{wording.format(error)}, and {verdict['tolerance']:.3g} is allowed",
    }
