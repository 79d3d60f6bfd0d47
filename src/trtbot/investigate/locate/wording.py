"""What a diagnosis says about each kind of wrong answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from trtbot.model.outline import OutlineNode
from trtbot.model.overflow import Overflow
from trtbot.results import Diagnosis, Fix

_MOST_NAMED = 3


@dataclass(frozen=True)
class Kind:
    signature: str
    summary: str  # with {place} and {precision}
    explanation: str
    remedies: tuple[str, ...]


WRONG_OPERATOR = Kind(
    "operator-computed-wrongly",
    "TensorRT computes {place} wrongly.",
    "Cut out and given ONNX Runtime's own inputs, it is wrong even in FP32, so this is not "
    "rounding. It is likely a bug in TensorRT.",
    ("convert-opset", "replace-operator", "inline-functions", "fold-constants", "optimization-level", "other-release"),
)
WRONG_KERNEL = Kind(
    "half-precision-kernel-wrong",
    "In FP16, TensorRT computes {place} wrongly.",
    "Cut out, it is right in FP32, and rounding its tensors to FP16 does not explain the error. The kernel "
    "either loses range or precision inside, or has a bug.",
    ("keep-fp32", "optimization-level", "fp32", "other-release"),
)
ROUNDING = Kind(
    "accumulated-rounding",
    "In {precision}, rounding errors accumulate over {place}.",
    "No operator is faulty and nothing overflows: this part of the model needs more digits than it gets.",
    ("keep-fp32", "tf32-off", "fp32"),
)
UNSTABLE = Kind(
    "outputs-unstable",
    "The engine is unstable: the same input gives different answers at {place}.",
    "It is so even when cut out of the model, which points to a race in a kernel or a plugin.",
    ("fresh-timing-cache", "optimization-level", "other-release"),
)


def place(nodes: Sequence[OutlineNode]) -> str:
    if len(nodes) == 1:
        return f"the {nodes[0].op_type} node '{nodes[0].name}'"
    if len(nodes) <= _MOST_NAMED:
        return "the group of " + " and ".join(f"'{node.name}' ({node.op_type})" for node in nodes)
    return f"the group of {len(nodes)} nodes from '{nodes[0].name}' to '{nodes[-1].name}'"


def overflow_diagnosis(overflow: Overflow) -> Diagnosis:
    peak = f"{overflow.peak:,.0f}" if overflow.peak < 1e12 else f"{overflow.peak:.3g}"
    return Diagnosis(
        signature="half-precision-overflow",
        category="accuracy",
        confidence="medium",
        summary=f"FP16 overflow: the tensor '{overflow.tensor}' reaches {peak}, and FP16 ends at 65,504.",
        explanation=(
            "Beyond that a value becomes infinite. It need not show as NaN: a normalization whose variance overflows "
            "just gives zeros."
        ),
        nodes=overflow.nodes,
        evidence=[f"Simulating the overflow on the {overflow.inputs} inputs changes the output {overflow.effect}."],
        fixes=[Fix(summary="List these nodes under `keep_fp32` in trtbot.yml, or use BF16, which has FP32's range.")],
        remedies=["keep-fp32", "fp32"],
    )
