"""Finds the nodes that `keep_fp32` names."""

from collections.abc import Iterable

from onnx import ModelProto, NodeProto

from trtbot.graph import walk
from trtbot.graph.inspection.describe import module_of
from trtbot.model.node_patterns import NamedNode, matching


def named(node: NodeProto) -> NamedNode:
    return NamedNode(walk.node_name(node), node.op_type, module_of(node))


def kept_by(model: ModelProto, patterns: Iterable[str]) -> dict[str, list[str]]:
    """Return the names of the nodes that each pattern matches."""
    nodes = [named(node) for node in walk.all_nodes(model)] if patterns else []
    return {pattern: [node.name for node in matching(pattern, nodes)] for pattern in patterns}


def kept_names(model: ModelProto, patterns: Iterable[str]) -> set[str]:
    return {name for names in kept_by(model, patterns).values() for name in names}
