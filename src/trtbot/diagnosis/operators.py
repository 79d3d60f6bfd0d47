"""Tells a standard operator from ONNX Runtime's, a bundled plugin and a custom one."""

import functools
from typing import Any

from trtbot.diagnosis.shipped import read_shipped
from trtbot.diagnosis.signatures.schema import OperatorKind
from trtbot.model.graph_facts import NodeFacts


def operator_kind(node: NodeFacts) -> OperatorKind | None:
    """Return None when the log does not name the operator."""
    if not node.op_type:
        return None
    domain = node.domain or ""
    if domain.startswith("com.microsoft"):
        return "contrib"
    if node.op_type in operator_names("bundled"):
        return "bundled"
    if domain and not domain.startswith("ai.onnx"):
        return "custom"
    kinds: tuple[OperatorKind, ...] = ("standard", "contrib")
    return next((kind for kind in kinds if node.op_type in operator_names(kind)), "custom")


@functools.cache
def operator_names(kind: OperatorKind) -> frozenset[str]:
    return frozenset(_operators()[kind].split())


@functools.cache
def _operators() -> Any:
    return read_shipped("operators.yaml")
