"""Turns a quantized model back into an ordinary one, which can run in FP16. Its weights keep their rounded values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx_ir as ir
from numpy.typing import NDArray

from trtbot.graph.rewrites.contrib.fused import add_optional
from trtbot.graph.rewrites.emitter import Emitter, known, require
from trtbot.graph.rewrites.int8 import fused
from trtbot.graph.rewrites.int8.grid import Grid, moved, source_of
from trtbot.graph.rewrites.opset import raise_opset
from trtbot.graph.rewrites.replace import Rules, replace_nodes
from trtbot.graph.rewrites.shape_inference import constant_array, infer_model
from trtbot.model.rewritten import GIVES_UP_INT8, Rewritten

# The scale that stands in for an activation's. The weights are divided by it, so that products stay within FP16.
_SCALE = 1024.0
_PRODUCTS = ("MatMulInteger", "ConvInteger", "MatMulIntegerToFloat")


def dequantize(model: ir.Model) -> Rewritten | None:
    if not any(node.op_type in RULES or node.op_type in fused.RULES for node in model.graph.all_nodes()):
        return None
    raise_opset(model)
    replace_nodes(model, lambda node: fused.RULES.get(node.op_type))
    if not replace_nodes(model, lambda node: RULES.get(node.op_type)).operators:
        return None
    infer_model(model)
    return Rewritten(summary="take the quantization out, and compute in floats", gives_up=GIVES_UP_INT8, is_exact=False)


def _dequantize_linear(op: Emitter) -> ir.Value:
    """DequantizeLinear(QuantizeLinear(x)) -> Clip(x), since the range may stand for a Relu. Weights become floats."""
    grid, (source, moves) = Grid.of(op.node), source_of(op.input(0))
    if (stored := constant_array(source)) is not None:
        require(not moves or grid.scale.size == 1)
        return moved(op, op.constant(grid.dequantized(stored)), moves)
    quantize = known(source.producer())
    require(quantize.op_type == "QuantizeLinear")
    bounds = (np.asarray(bound, grid.scale.dtype) for bound in grid.bounds)
    return moved(op, op.Clip(known(quantize.inputs[0]), *bounds), moves)


def _dynamic_quantize(op: Emitter) -> Sequence[ir.Value]:
    """DynamicQuantizeLinear(x) -> x itself and a fixed scale, where only products with weights read it."""
    uses = op.node.outputs[0].uses()
    require(uses and not any(value.is_graph_output() for value in op.node.outputs))
    for node, index in uses:
        require(node.op_type in _PRODUCTS and index == 0 and constant_array(node.inputs[1]) is not None)
    for value in op.node.outputs:
        value.shape = None
    return [op.input(0), op.constant(_SCALE, ir.DataType.FLOAT), op.constant(0, ir.DataType.UINT8)]


def _centered(op: Emitter, weight: int, zero_point: int, channel_first: bool = False) -> NDArray[Any]:
    stored = op.constant_input(weight).astype(np.float32)
    zero = np.zeros(()) if op.optional_input(zero_point) is None else op.constant_input(zero_point)
    return np.asarray(stored - (zero.reshape(-1, *[1] * (stored.ndim - 1)) if channel_first else zero), np.float32)


def _activation(op: Emitter) -> ir.Value:
    require(op.input(0).dtype == ir.DataType.FLOAT)
    return op.input(0)


def _matmul_integer(op: Emitter) -> ir.Value:
    return op.MatMul(_activation(op), _centered(op, 1, 3) / _SCALE)


def _conv_integer(op: Emitter) -> ir.Value:
    return op.Conv(_activation(op), _centered(op, 1, 3, channel_first=True) / _SCALE, **op.node.attributes)


def _matmul_integer_to_float(op: Emitter) -> ir.Value:
    return add_optional(op, op.MatMul(_activation(op), _centered(op, 1, 5) * op.constant_input(3)), 6)


def _dynamic_matmul(op: Emitter) -> ir.Value:
    return add_optional(op, op.MatMul(_activation(op), _centered(op, 1, 3) * op.constant_input(2)), 4)


def _dynamic_lstm(op: Emitter) -> Sequence[ir.Value]:
    """Its weights are stored transposed, with scales and zero points for each direction or each column."""

    def weight(index: int, scale: int) -> NDArray[Any]:
        stored = op.constant_input(index).astype(np.float32)
        scales, zeros = (op.constant_input(at).reshape(len(stored), 1, -1) for at in (scale, scale + 1))
        return np.ascontiguousarray(((stored - zeros) * scales).transpose(0, 2, 1), np.float32)

    others = [op.optional_input(index) for index in range(3, 8)]
    return op.emit_many("LSTM", 3, op.input(0), weight(1, 8), weight(2, 10), *others, **op.node.attributes)


RULES: Rules = {
    "DequantizeLinear": _dequantize_linear,
    "DynamicQuantizeLinear": _dynamic_quantize,
    "MatMulInteger": _matmul_integer,
    "ConvInteger": _conv_integer,
    "MatMulIntegerToFloat": _matmul_integer_to_float,
    "DynamicQuantizeMatMul": _dynamic_matmul,
    "DynamicQuantizeLSTM": _dynamic_lstm,
}
