"""Finds the fewest nodes that give wrong answers when their inputs are right."""

import math
from collections.abc import Sequence

from trtbot.investigate.minimal_subset import minimal_subset
from trtbot.investigate.reduce.pieces import Pieces
from trtbot.investigate.reduce.shrink import shrink

_MOST_WATCHED = 128
_NEVER_WATCHED = ("Constant", "QuantizeLinear")  # TensorRT cannot part a Q/DQ pair


def find_culprits(pieces: Pieces, wrong_outputs: Sequence[str]) -> list[int] | None:
    """One build with many extra outputs usually shows where the error starts, and one more confirms it.

    Extra outputs stop TensorRT from fusing nodes, which can hide the fault. So that build is only a lead: what counts
    is a piece with no outputs but its own. Without a lead, the graph is bisected.
    """

    def fails(nodes: Sequence[int]) -> bool:
        return is_wrong(pieces, nodes)

    outline = pieces.outline
    suspects = sorted(outline.ancestors(wrong_outputs))
    if not suspects:
        return None
    first = _first_departure(pieces, suspects, wrong_outputs)
    if first and (culprits := shrink(outline.ancestors([first]), fails)):
        return culprits
    return minimal_subset(suspects, fails) if fails(suspects) else None


def is_wrong(pieces: Pieces, nodes: Sequence[int]) -> bool:
    return any(comparison.failed for comparison in pieces.trial(nodes).result.comparisons)


def _first_departure(pieces: Pieces, suspects: Sequence[int], wrong_outputs: Sequence[str]) -> str | None:
    """Return the first tensor that is wrong and stays so up to an output. An error that dies out is not the cause."""
    outline = pieces.outline
    nodes = [outline.nodes[position] for position in suspects]
    tensors = [
        name
        for node in nodes
        if node.op_type not in _NEVER_WATCHED
        for name in node.outputs
        if name in outline.consumers
    ]
    stride = math.ceil(len(tensors) / _MOST_WATCHED) or 1
    watched = tensors[::stride]
    comparisons = pieces.trial(suspects, watched).result.comparisons
    wrong = {comparison.output for comparison in comparisons if comparison.failed}
    right = {
        comparison.output for comparison in comparisons if comparison.outcome == "match" or comparison.vacuous
    } - wrong
    trail = sorted(outline.ancestors(wrong.intersection(wrong_outputs), known=right))
    first = next((name for position in trail for name in outline.nodes[position].outputs if name in wrong), None)
    if first and stride > 1 and len(unseen := outline.ancestors([first], known=right)) < len(suspects):
        return _first_departure(pieces, sorted(unseen), [first]) or first
    return first
