"""Decides how a precision is brought about on a given TensorRT: by builder flags, or by converting the graph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from trtbot.config import BuilderSettings
from trtbot.model.facts import ModelFacts
from trtbot.model.problems import ModelProblem
from trtbot.results import Environment, Precision
from trtbot.runner.worker_report import Capabilities

_STORED_AS: dict[str, Precision] = {"float32": "fp32", "float16": "fp16", "bfloat16": "bf16"}
_COARSENESS: list[Precision] = ["fp32", "fp16", "bf16", "int8"]
_DLA_PRECISIONS = ("fp16", "int8")


@dataclass(frozen=True)
class PrecisionPlan:
    convert_to: Literal["fp32", "fp16", "bf16"] | None = None
    flags: tuple[str, ...] = ()
    strongly_typed: bool = False
    keep_fp32: tuple[str, ...] = ()
    calibrates: bool = False
    dla_core: int | None = None


def plan_precision(
    precision: Precision,
    facts: ModelFacts,
    can: Capabilities,
    keep_fp32: Sequence[str],
    has_samples: bool = False,
    dla_core: int | None = None,
    builder: BuilderSettings | None = None,
) -> tuple[PrecisionPlan, str]:
    """Return the plan, and the words for it in the report."""
    uses_dla = dla_core is not None and (precision in _DLA_PRECISIONS or facts.is_quantized)
    if uses_dla and can.precision_flags:
        can = can.model_copy(update={"strong_typing": False})  # before TensorRT 11, DLA goes by the flags alone
    builder = builder or BuilderSettings()
    if builder.strongly_typed and can.strong_typing and not uses_dla:
        if precision == "fp32":
            return PrecisionPlan(strongly_typed=True), "strongly typed, as stored"
        can = can.model_copy(update={"precision_flags": []})
    if builder.calibration_cache and "INT8" in can.precision_flags:  # trtexec can read one too
        can, has_samples = can.model_copy(update={"calibrators": True}), True
    plan, words = _plan(precision, facts, can, tuple(keep_fp32), has_samples)
    if plan.calibrates and builder.calibration_cache:
        words = "INT8 and FP16 builder flags, with the calibration cache"
    exact = tuple(name.upper() for name in builder.precision_flags if name.upper() in can.precision_flags)
    if plan.flags and precision.upper() in exact:
        plan, words = replace(plan, flags=exact), words.replace("INT8 and FP16", " and ".join(exact))
    if uses_dla:
        # DLA needs one of its precisions to be allowed, and trtexec would switch FP16 on by itself.
        flags = plan.flags or (("FP16",) if can.precision_flags else ())
        return replace(plan, flags=flags, dla_core=dla_core), f"{words}, on DLA core {dla_core} with GPU fallback"
    return plan, words if dla_core is None else f"{words}, on the GPU as DLA has no {precision.upper()}"


def coarsest_precision(precision: Precision, facts: ModelFacts) -> Precision:
    """Return the precision that sets the tolerance. A model stored in FP16 has a reference that is no finer."""
    stored = [_STORED_AS[dtype] for dtype in facts.float_types]
    # In a Q/DQ model both sides quantize alike, but a value on the edge of a step may round either way.
    return max(["bf16" if facts.is_quantized else precision, *stored], key=_COARSENESS.index)


def may_use_tf32(builder: BuilderSettings, environment: Environment) -> bool:
    """TF32 came with Ampere. TensorRT-RTX gave the same errors with its flag cleared, so there it always counts."""
    capability = environment.gpu and environment.gpu.compute_capability
    is_too_old = bool(capability) and int(str(capability).partition(".")[0]) < 8
    return environment.product == "tensorrt-rtx" or (builder.tf32 and not is_too_old)


def _plan(
    precision: Precision, facts: ModelFacts, can: Capabilities, kept: tuple[str, ...], has_samples: bool
) -> tuple[PrecisionPlan, str]:
    stored = [_STORED_AS[dtype] for dtype in facts.float_types]
    name = precision.upper()
    widened: Literal["fp32"] | None = None if stored == ["fp32"] else "fp32"
    if facts.is_quantized:
        return _as_typed(stored, can, "INT8"), f"quantized model, built as typed rather than in {name}"
    if not stored:
        return _as_typed(stored, can), "built as typed, since it has no FP32 or FP16 tensors"
    if precision == "int8":
        _require_calibration(can, has_samples)
        plan = PrecisionPlan(convert_to=widened, flags=("INT8", "FP16"), keep_fp32=kept, calibrates=True)
        return plan, "INT8 and FP16 builder flags, calibrated on the samples"
    if precision == "fp32":
        return PrecisionPlan(convert_to=widened), "graph converted up to FP32" if widened else "FP32 as stored"
    if name not in can.precision_flags and not can.strong_typing:
        raise ModelProblem("precision-unavailable", name=name, precision=precision)
    if stored[0] == precision and not kept:
        return _as_typed(stored, can), f"{name} as stored"
    if name in can.precision_flags:
        return PrecisionPlan(convert_to=widened, flags=(name,), keep_fp32=kept), f"{name} builder flag"
    return PrecisionPlan(convert_to=precision, strongly_typed=True, keep_fp32=kept), f"graph converted to {name}"


def _as_typed(stored: Sequence[Precision], can: Capabilities, *flags: str) -> PrecisionPlan:
    if can.strong_typing:
        return PrecisionPlan(strongly_typed=bool(can.precision_flags))
    # TensorRT 8 follows a graph's types only as far as its flags allow.
    wanted = [*flags, *(precision.upper() for precision in stored)]
    return PrecisionPlan(flags=tuple(flag for flag in wanted if flag in can.precision_flags))


def _require_calibration(can: Capabilities, has_samples: bool) -> None:
    if "INT8" not in can.precision_flags:
        raise ModelProblem("int8-needs-qdq")
    if not can.calibrators:
        raise ModelProblem("int8-needs-bindings")
    if not has_samples:
        raise ModelProblem("int8-needs-samples")
