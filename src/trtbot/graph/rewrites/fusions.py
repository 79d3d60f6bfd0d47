"""Keeps TensorRT from fusing nodes with those that follow them, by making their results outputs of the graph."""

from collections import Counter
from collections.abc import Collection

import onnx_ir as ir

from trtbot.catalogue.wording import plural
from trtbot.graph.rewrites.replace import count_nodes
from trtbot.model.rewritten import FUSED_OPERATORS, Rewritten


def split_fusions(model: ir.Model, operators: Collection[str]) -> Rewritten | None:
    split: Counter[str] = Counter()
    for node in model.graph:
        if node.op_type in (operators or FUSED_OPERATORS) and _can_be_an_output(node.outputs[0]):
            model.graph.outputs.append(node.outputs[0])
            split[node.op_type] += 1
    if not split:
        return None
    return Rewritten(
        summary=f"make outputs of the results of {count_nodes(split)}, which TensorRT then cannot fuse away",
        gives_up=f"the engine's interface: your application must allocate {plural(split.total(), 'extra output')}",
    )


def _can_be_an_output(value: ir.Value) -> bool:
    """TensorRT computes in INT8 only while a layer's result goes straight to be quantized."""
    is_float = value.dtype is not None and value.dtype.is_floating_point()
    is_quantized = any(node.op_type == "QuantizeLinear" for node in value.consumers())
    return is_float and bool(value.uses()) and not is_quantized and not value.is_graph_output()
