"""The values that a located wrong answer gives to its entry in the catalogue."""

from collections.abc import Sequence

from trtbot.catalogue import diagnosis_for
from trtbot.model.outline import OutlineNode
from trtbot.model.overflow import Overflow
from trtbot.results import Diagnosis

_MOST_NAMED = 3


def place(nodes: Sequence[OutlineNode]) -> str:
    if len(nodes) == 1:
        return f"the {nodes[0].op_type} node '{nodes[0].name}'"
    if len(nodes) <= _MOST_NAMED:
        return "the group of " + " and ".join(f"'{node.name}' ({node.op_type})" for node in nodes)
    return f"the group of {len(nodes)} nodes from '{nodes[0].name}' to '{nodes[-1].name}'"


def overflow_diagnosis(overflow: Overflow) -> Diagnosis:
    peak = f"{overflow.peak:,.0f}" if overflow.peak < 1e12 else f"{overflow.peak:.3g}"
    found = diagnosis_for("half-precision-overflow", tensor=overflow.tensor, peak=peak)
    found.nodes = overflow.nodes
    found.evidence = [f"Simulating the overflow on the {overflow.inputs} inputs changes the output {overflow.effect}."]
    return found
