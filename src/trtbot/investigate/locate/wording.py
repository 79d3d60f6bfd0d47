"""The values that a located wrong answer gives to its entry in the catalogue."""

from collections.abc import Sequence

from trtbot.model.outline import OutlineNode

_MOST_NAMED = 3


def place(nodes: Sequence[OutlineNode]) -> str:
    if len(nodes) == 1:
        return f"the {nodes[0].op_type} node '{nodes[0].name}'"
    if len(nodes) <= _MOST_NAMED:
        return "the group of " + " and ".join(f"'{node.name}' ({node.op_type})" for node in nodes)
    return f"the group of {len(nodes)} nodes from '{nodes[0].name}' to '{nodes[-1].name}'"
