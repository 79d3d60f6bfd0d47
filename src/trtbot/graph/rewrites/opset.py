"""Moves a model to another opset."""

import onnx
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import END, Emitter, NotReplaceableError, known, require, size_of
from trtbot.graph.rewrites.functions import call_function_body, inline_calls
from trtbot.graph.rewrites.replace import replace_nodes
from trtbot.graph.rewrites.shape_inference import constant_array, infer_model, opset_of, schema_of
from trtbot.model.rewritten import Rewritten

OLDEST_OPSET = 13  # what older models are raised to
_LARGEST_PARAMETER = 1024  # bytes
_SET_ASIDE = "trtbot.unconverted"  # for ONNX Runtime's operators in the standard domain, which the converter refuses
_OLD_GRID_SAMPLE_MODES = {"linear": "bilinear", "cubic": "bicubic"}


def raise_opset(model: ir.Model) -> Rewritten | None:
    if opset_of(model) >= OLDEST_OPSET:
        return None
    weights = _detach_weights(model.graph)
    model.opset_imports[_SET_ASIDE] = 1
    for node in model.graph.all_nodes():
        if not node.domain and schema_of(node.op_type, opset_of(model)) is None:
            node.domain = _SET_ASIDE
    try:
        converted = onnx.version_converter.convert_version(ir.to_proto(model), OLDEST_OPSET)
    except (RuntimeError, onnx.version_converter.ConvertError, onnx.shape_inference.InferenceError) as error:
        raise NotReplaceableError from error
    model.graph = ir.from_proto(converted).graph
    for node in model.graph.all_nodes():
        node.domain = "" if node.domain == _SET_ASIDE else node.domain
    for value in [value for value in model.graph.inputs if value.name in weights]:
        model.graph.inputs.remove(value)
        value.const_value = weights[value.name]
        model.graph.register_initializer(value)
    infer_model(model)
    return Rewritten(summary=f"convert it to opset {OLDEST_OPSET}")


def _detach_weights(graph: ir.Graph) -> dict[str | None, ir.TensorProtocol]:
    """ONNX's converter takes at most 2 GB, so it sees the weights as inputs."""
    weights = {}
    for name, value in list(graph.initializers.items()):
        tensor = value.const_value
        if tensor is not None and tensor.nbytes > _LARGEST_PARAMETER and not value.is_graph_input():
            weights[value.name] = tensor
            graph.inputs.append(graph.initializers.pop(name))
    return weights


def lower_opset(model: ir.Model, target: int) -> Rewritten | None:
    """ONNX's converter lacks most downward steps, but few operators change more than their types."""
    opset = opset_of(model)
    if opset <= target:
        return None
    inline_calls(model)
    while newer := [n for n in model.graph.all_nodes() if not n.domain and not schema_of(n.op_type, target)]:
        require(all(call_function_body(model, node, opset) for node in newer))
        inline_calls(model)
    for node in model.graph.all_nodes():
        if not node.domain:
            _lower_node(node, known(schema_of(node.op_type, opset)), known(schema_of(node.op_type, target)))
    model.opset_imports[""] = target
    return Rewritten(summary=f"convert it to opset {target}")


def lower_for_tensorrt_8(model: ir.Model) -> Rewritten | None:
    """It reads up to opset 17, but of those it ignores Shape's start and end."""
    lowered = lower_opset(model, 17)
    sliced = replace_nodes(model, lambda node: _sliced_shape if node.op_type == "Shape" and node.attributes else None)
    return lowered or sliced.describe("take the range of {} with Slice")


def _sliced_shape(op: Emitter) -> ir.Value:
    start, end = op.attribute("start", 0), op.attribute("end", END)
    require((start, end) != (0, END))
    return op.Slice(op.Shape(op.input(0)), [start], [min(end, END)], [0])


def _lower_node(node: ir.Node, new: onnx.defs.OpSchema, old: onnx.defs.OpSchema) -> None:
    if new.since_version == old.since_version:
        return
    if node.op_type == "GridSample" and (mode := node.attributes.get_string("mode")) in _OLD_GRID_SAMPLE_MODES:
        require(all(value is None or value.shape is None or len(value.shape) == 4 for value in node.inputs))
        node.attributes.add(ir.AttrString("mode", _OLD_GRID_SAMPLE_MODES[mode]))
    if node.op_type == "Split" and (parts := node.attributes.pop("num_outputs", None)):
        require(size_of(known(node.inputs[0]), node.attributes.get_int("axis", 0)) % parts.as_int() == 0)
    if node.op_type.startswith("Reduce") and "axes" in old.attributes and len(node.inputs) > 1:
        if node.inputs[1] is not None and (axes := known(constant_array(node.inputs[1])).tolist()):
            node.attributes.add(ir.AttrInt64s("axes", axes))
        node.resize_inputs(1)
    require(len(node.inputs) <= old.max_input)
    for name in set(node.attributes) - set(old.attributes):
        default = known(new.attributes.get(name)).default_value
        require(default.type and ir.serde.deserialize_attribute(default).value == node.attributes.pop(name).value)
