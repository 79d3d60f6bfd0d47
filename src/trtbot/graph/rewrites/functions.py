"""Replaces an operator by the function body that defines it, in ONNX itself or in the model."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import onnx
import onnx_ir as ir
from onnx_ir.passes.common import InlinePass

from trtbot.graph.rewrites.emitter import known
from trtbot.graph.rewrites.replace import count_nodes
from trtbot.graph.rewrites.shape_inference import opset_of, schema_of, subgraphs_of
from trtbot.model.rewritten import Rewritten

_DOMAIN = "trtbot.inline"
_SETTLED_OPSET = 14  # TensorRT's own kernels for operators this old are better than their function bodies


def inline_functions(model: ir.Model, suspects: Collection[str]) -> Rewritten | None:
    """Inline the suspects' bodies, or with no suspects those of all recent operators."""
    nodes = list(model.graph.all_nodes())
    inlined = Counter(node.op_type for node in nodes if node.op_identifier() in model.functions)
    for node in nodes:
        wanted = node.op_type in suspects if suspects else schema_of(node.op_type, _SETTLED_OPSET) is None
        if wanted and call_function_body(model, node, opset_of(model)):
            inlined[node.op_type] += 1
    if not inlined:
        return None
    inline_calls(model)
    return Rewritten(summary=f"expand {count_nodes(inlined)} into simpler operators")


def call_function_body(model: ir.Model, node: ir.Node, opset: int) -> bool:
    """Turn the node into a call of its function body, for `inline_calls` to expand."""
    schema = None if node.domain or subgraphs_of(node) else schema_of(node.op_type, opset)
    body = schema and _function_body(schema, node, opset)
    if not schema or not body:
        return False
    for name, attribute in schema.attributes.items():
        if name not in node.attributes and attribute.default_value.type:
            node.attributes.add(ir.serde.deserialize_attribute(attribute.default_value))
    # A body depends on its node's types and attributes, so each node gets its own.
    body.domain, body.overload = _DOMAIN, str(len(model.functions))
    del body.opset_import[:]
    # A body leaves out the optional outputs that the node does not have.
    wanted = {formal: value for formal, value in zip(body.output, node.outputs, strict=False) if value.name}
    body.output[:] = list(wanted)
    function = ir.serde.deserialize_function(body)
    model.functions[function.identifier()] = function
    call = ir.Node(
        _DOMAIN, function.name, node.inputs, node.attributes, overload=body.overload, num_outputs=len(wanted)
    )
    call.name = node.name
    ir.convenience.replace_nodes_and_values(known(node.graph), node, [node], [call], [*wanted.values()], call.outputs)
    return True


def inline_calls(model: ir.Model) -> None:
    InlinePass()(model)


def _function_body(schema: Any, node: ir.Node, opset: int) -> onnx.FunctionProto | None:
    """The schema is an OpSchema, whose type stubs lack these methods."""
    fixed = [version for version in schema.function_opset_versions if version <= opset]
    dependent = [version for version in schema.context_dependent_function_opset_versions if version <= opset]
    if dependent and all(value is None or value.type is not None for value in node.inputs):
        types = [ir.serde.serialize_value(value).type if value else onnx.TypeProto() for value in node.inputs]
        serialized = schema.get_context_dependent_function_with_opset_version(
            max(dependent),
            ir.serde.serialize_node(node).SerializeToString(),
            [proto.SerializeToString() for proto in types],
        )
    elif fixed:
        serialized = schema.get_function_with_opset_version(max(fixed))
    else:
        return None
    return onnx.FunctionProto.FromString(serialized) if serialized else None
