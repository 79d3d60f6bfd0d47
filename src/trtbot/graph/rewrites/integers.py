"""Computes in int32 or int64 where a model uses integer types that TensorRT has no arithmetic for."""

from collections.abc import Sequence

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass

from trtbot.graph.rewrites.emitter import Emitter, known, require
from trtbot.graph.rewrites.replace import Rule, count_nodes, replace_nodes
from trtbot.graph.rewrites.shape_inference import constant_tensor
from trtbot.model.rewritten import Rewritten

_T = ir.DataType
_WIDER = {_T.INT8: _T.INT32, _T.UINT8: _T.INT32, _T.INT16: _T.INT32, _T.UINT16: _T.INT32, _T.UINT32: _T.INT64}
_BYTES = (_T.INT8, _T.UINT8)  # TensorRT takes these as inputs and outputs, if they are cast from and to floats
_MAY_WRAP = frozenset({"Abs", "Add", "BitwiseNot", "Div", "Mul", "Neg", "Sub"})
_KEEPS_RANGE = frozenset(
    {"Concat", "DepthToSpace", "Expand", "Flatten", "Gather", "GatherElements", "GatherND", "Identity", "Pad"}
    | {"Reshape", "Slice", "SpaceToDepth", "Split", "Squeeze", "Tile", "Transpose", "Trilu", "Unsqueeze", "Where"}
    | {"Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual", "Clip", "Max", "Min", "Mod", "Relu", "Sign"}
    | {"ArgMax", "ArgMin", "MaxPool", "ReduceMax", "ReduceMin", "Shape", "Size", "TopK"}
    | {"BitwiseAnd", "BitwiseOr", "BitwiseXor"}
)
_NEEDS_FLOATS = frozenset({"ArgMax", "ArgMin", "MaxPool", "Relu", "Resize"})


def widen_integers(model: ir.Model) -> Rewritten | None:
    replaced = replace_nodes(model, _rule_for)
    RemoveUnusedNodesPass()(model)
    steps = [f"compute {count_nodes(replaced.operators)} in wider types"] if replaced.operators else []
    if edges := _widen_inputs(model.graph) + _widen_outputs(model.graph):
        steps.append("pass " + ", ".join(f"'{value.name}' as {known(value.dtype).name.lower()}" for value in edges))
    return Rewritten(summary=" and ".join(steps), fp32_nodes=replaced.fp32_nodes) if steps else None


def _rule_for(node: ir.Node) -> Rule | None:
    if node.domain or not any(value is not None and value.dtype in _WIDER for value in (*node.inputs, *node.outputs)):
        return None
    if node.op_type == "Cast":
        return _cast
    if node.op_type == "Resize":
        return _compute_wide if node.attributes.get_string("mode", "nearest") == "nearest" else None
    return _compute_wide if node.op_type in _MAY_WRAP | _KEEPS_RANGE else None


def _compute_wide(op: Emitter) -> Sequence[ir.Value]:
    node = op.node
    inputs = [value and _widen(op, value) for value in node.inputs]
    if node.op_type in _NEEDS_FLOATS:
        require(op.input(0).dtype != _T.UINT32)
        op.needs_fp32 = op.input(0).dtype not in _BYTES
        inputs[0] = op.cast(known(inputs[0]), _T.FLOAT)
    results = op.emit_many(node.op_type, len(node.outputs), *inputs, **node.attributes)
    return [
        _narrow(op, result, old.dtype, wrap=node.op_type in _MAY_WRAP) if old.dtype in _WIDER else result
        for old, result in zip(node.outputs, results, strict=True)
    ]


def _cast(op: Emitter) -> ir.Value:
    source, target = op.input(0), _T(op.attribute("to"))
    # Between bytes and floats, a Cast is what an input, an output or an unchanged node needs.
    producer, is_float = source.producer(), known(source.dtype).is_floating_point()
    is_original = constant_tensor(source) is None and (producer is None or producer.op_type != "Cast")
    require(not (source.dtype in _BYTES and target.is_floating_point() and is_original))
    require(not (target in _BYTES and is_float) or any(map(_rule_for, op.node.outputs[0].consumers())))
    if target not in _WIDER:
        return op.cast(_widen(op, source), target)
    # A float outside the type's range has no defined result, so there is nothing to wrap.
    wrap = known(source.dtype).is_integer()
    return _narrow(op, op.cast(_widen(op, source), _WIDER[target]), target, wrap)


def _widen(op: Emitter, value: ir.Value) -> ir.Value:
    if value.dtype not in _WIDER:
        return value
    wide, cast = _WIDER[value.dtype], value.producer()
    # Any Cast from a known type has been through `_narrow` by now, so what it reads is in range.
    if cast is not None and cast.op_type == "Cast" and known(cast.inputs[0]).dtype is not None:
        return op.cast(known(cast.inputs[0]), wide)
    through_float = value.dtype in _BYTES and constant_tensor(value) is None
    return op.cast(op.cast(value, _T.FLOAT) if through_float else value, wide)


def _narrow(op: Emitter, value: ir.Value, dtype: ir.DataType, wrap: bool) -> ir.Value:
    """The Cast is left unused, and so removed, unless an output or an unchanged node reads it."""
    if wrap:
        limits = np.iinfo(dtype.numpy())
        value = op.Add(op.Mod(op.Sub(value, limits.min), 2**limits.bits), limits.min)
    return op.Cast(op.cast(value, _T.FLOAT if dtype in _BYTES else _WIDER[dtype]), to=int(dtype))


def _widen_inputs(graph: ir.Graph) -> list[ir.Value]:
    widened = []
    for value in graph.inputs:
        only_cast = all(node.op_type == "Cast" for node in value.consumers()) and not value.is_graph_output()
        if value.dtype in _WIDER and value.dtype not in _BYTES and only_cast and not value.is_initializer():
            value.type = ir.TensorType(_WIDER[value.dtype])
            widened.append(value)
    return widened


def _widen_outputs(graph: ir.Graph) -> list[ir.Value]:
    widened = []
    for value in graph.outputs:
        cast = value.producer()
        if value.dtype in _WIDER and value.dtype not in _BYTES and cast and cast.op_type == "Cast" and not value.uses():
            wide = _WIDER[value.dtype]
            value.type = ir.TensorType(wide)
            cast.attributes.add(ir.AttrInt64("to", int(wide)))
            widened.append(value)
    return widened
