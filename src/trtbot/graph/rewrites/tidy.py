"""Rewrites that compute nothing new."""

from collections import Counter

import onnx
import onnx_ir as ir

from trtbot.graph.rewrites.replace import count_nodes
from trtbot.graph.rewrites.shape_inference import opset_of, schema_of
from trtbot.model.rewritten import Rewritten


def sort_nodes(model: ir.Model) -> Rewritten | None:
    before = list(model.graph.all_nodes())
    model.graph.sort()
    return None if list(model.graph.all_nodes()) == before else Rewritten(summary="sort its nodes")


def drop_optional_outputs(model: ir.Model) -> Rewritten | None:
    """Drop outputs that nothing reads, such as MaxPool's indices and LayerNormalization's mean."""
    trimmed: Counter[str] = Counter()
    for node in model.graph.all_nodes():
        schema = None if node.domain else schema_of(node.op_type, opset_of(model))
        # The number of BatchNormalization's outputs decides which statistics it uses.
        if schema is None or node.op_type == "BatchNormalization":
            continue
        count = len(node.outputs)
        while count > 1 and _is_spare(node, schema, count - 1):
            count -= 1
        if count < len(node.outputs):
            node.resize_outputs(count)
            trimmed[node.op_type] += 1
    return Rewritten(summary=f"drop the unused outputs of {count_nodes(trimmed)}") if trimmed else None


def _is_spare(node: ir.Node, schema: onnx.defs.OpSchema, index: int) -> bool:
    value, optional = node.outputs[index], onnx.defs.OpSchema.FormalParameterOption.Optional
    is_optional = index < len(schema.outputs) and schema.outputs[index].option == optional
    return is_optional and not value.uses() and not value.is_graph_output()
