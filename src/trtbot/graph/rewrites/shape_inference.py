"""Types, shapes and values that are known before a model runs."""

from typing import Any

import numpy as np
import onnx
import onnx_ir as ir
from numpy.typing import NDArray
from onnx_ir.passes.common import ShapeInferencePass

_LARGEST_PARAMETER = 64  # elements; larger constants are weights, which no shape depends on


def opset_of(model: ir.Model) -> int:
    return model.opset_imports.get("", model.opset_imports.get("ai.onnx", 0))


def schema_of(op_type: str, opset: int) -> onnx.defs.OpSchema | None:
    try:
        return onnx.defs.get_schema(op_type, opset)
    except onnx.defs.SchemaError:
        return None


def constant_tensor(value: ir.Value | None) -> ir.TensorProtocol | None:
    """An initializer that is also an input is only a default, which the caller may override."""
    return None if value is None or value.is_graph_input() else ir.convenience.get_const_tensor(value)


def constant_array(value: ir.Value | None) -> NDArray[Any] | None:
    tensor = constant_tensor(value)
    return None if tensor is None else np.asarray(tensor.numpy())


def fixed_sizes(value: ir.Value) -> list[int | None] | None:
    """Return each dimension's size, or None where it varies. Some exporters write -1 for a varying one."""
    if value.shape is None:
        return None
    return [size if isinstance(size, int) and size >= 0 else None for size in value.shape]


def infer_model(model: ir.Model) -> None:
    """Infer shapes from the inputs alone. Declared ones may be those of the exporter's example input."""
    for value in model.graph.inputs:
        if value.shape is not None:  # inference would do arithmetic with a -1
            value.shape = ir.Shape(None if isinstance(size, int) and size < 0 else size for size in value.shape)
    for node in model.graph.all_nodes():
        for value in node.outputs:
            value.shape = None
    ShapeInferencePass(check_type=False, strict_mode=False)(model)


def infer_node(node: ir.Node, opset: int) -> None:
    """Infer one node's outputs, so that what a rewrite learns reaches the nodes after it."""
    schema = None if node.domain else schema_of(node.op_type, opset)
    inputs = [value for value in node.inputs if value is not None]
    if schema is None or subgraphs_of(node) or any(value.type is None for value in inputs):
        return
    types = {value.name or "": ir.serde.serialize_value(value).type for value in inputs}
    data = {
        value.name or "": ir.serde.serialize_tensor(tensor)
        for value in inputs
        if (tensor := constant_tensor(value)) is not None and tensor.size <= _LARGEST_PARAMETER
    }
    try:
        inferred = onnx.shape_inference.infer_node_outputs(schema, ir.serde.serialize_node(node), types, data)
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError):
        return
    for value in node.outputs:
        if value.name in inferred:
            value.type = ir.serde.deserialize_type_proto_for_type(inferred[value.name]) or value.type
            _refine_shape(value, ir.serde.deserialize_type_proto_for_shape(inferred[value.name]))


def subgraphs_of(node: ir.Node) -> list[ir.Graph]:
    return [item.as_graph() for item in node.attributes.values() if item.type == ir.AttributeType.GRAPH]


def _refine_shape(value: ir.Value, shape: ir.Shape | None) -> None:
    if value.shape is None:
        value.shape = shape
    elif shape is not None and len(shape) == len(value.shape):
        value.shape = ir.Shape(
            new if isinstance(new, int) else old for old, new in zip(value.shape, shape, strict=True)
        )
