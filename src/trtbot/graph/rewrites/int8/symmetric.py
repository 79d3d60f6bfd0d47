"""Turns static quantization with zero points, which is ONNX Runtime's default, into TensorRT's symmetric INT8."""

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, known, require
from trtbot.graph.rewrites.int8 import fused
from trtbot.graph.rewrites.int8.grid import BYTES, Grid, moved, source_of
from trtbot.graph.rewrites.opset import raise_opset
from trtbot.graph.rewrites.replace import replace_nodes
from trtbot.graph.rewrites.shape_inference import constant_array
from trtbot.model.rewritten import Rewritten

_LOWEST, _HIGHEST = -128, 127
# Up to this much of its range is clipped if a tensor can then keep its steps, and so most of its exact values.
_RANGE_GIVEN_FOR_STEPS = 0.05


def make_symmetric(model: ir.Model) -> Rewritten | None:
    if not any(node.op_type in (*fused.RULES, "DequantizeLinear") for node in model.graph.all_nodes()):
        return None
    raise_opset(model)
    unfused = replace_nodes(model, lambda node: fused.RULES.get(node.op_type)).operators
    made: dict[ir.Value, ir.Value] = {}
    changed = replace_nodes(
        model, lambda node: (lambda op: _dequantize(op, made)) if node.op_type == "DequantizeLinear" else None
    ).operators
    if not changed and not unfused:
        return None
    return Rewritten(summary="make its quantization symmetric, so that it stays in INT8", is_exact=False)


def _dequantize(op: Emitter, made: dict[ir.Value, ir.Value]) -> ir.Value:
    """Each DequantizeLinear is replaced along with the way from its QuantizeLinear, which is then left unused."""
    grid, (source, moves) = Grid.of(op.node), source_of(op.input(0))
    require(not grid.is_symmetric_int8)
    if (stored := constant_array(source)) is not None:
        require(not moves or grid.scale.size == 1)
        # An embedding is looked up in floats, and a bias is added in them.
        is_weight = source.dtype in BYTES and not moves
        return _weight(op, grid, stored) if is_weight else moved(op, op.constant(grid.dequantized(stored)), moves)
    quantize = known(source.producer())
    require(quantize.op_type == "QuantizeLinear" and grid.zero_point.dtype.itemsize == 1)
    require(Grid.of(quantize).bounds == grid.bounds)
    if source not in made or known(made[source].producer()).graph is not op.node.graph:
        made[source] = _pair(op, _bounded(op, known(quantize.inputs[0]), grid), grid)
    return _pair(op, moved(op, made[source], moves), grid) if moves else made[source]


def _step(grid: Grid) -> float:
    (low, high), step = grid.bounds, float(grid.scale.item())
    covering = max(low / _LOWEST, high / _HIGHEST)
    return step if covering * (1 - _RANGE_GIVEN_FOR_STEPS) <= step else covering


def _bounded(op: Emitter, value: ir.Value, grid: Grid) -> ir.Value:
    """A quantizer drops a Relu or a Clip where the range has that effect, and a symmetric range does not."""
    (low, high), step = grid.bounds, _step(grid)
    origin = source_of(value)[0].producer()
    if origin is not None and origin.meta.get("bounds") == (low, high):
        return value
    if low == 0:
        return value if origin is not None and origin.op_type in ("Relu", "Sigmoid", "Softmax") else op.Relu(value)
    is_narrower = min(low / _LOWEST, high / _HIGHEST) < step * (1 - _RANGE_GIVEN_FOR_STEPS)
    if not is_narrower:
        return value
    return op.Clip(value, *(np.asarray(bound, grid.scale.dtype) for bound in (low, high)))


def _pair(op: Emitter, value: ir.Value, grid: Grid) -> ir.Value:
    scale, zero = op.constant(np.asarray(_step(grid), grid.scale.dtype)), op.constant(0, ir.DataType.INT8)
    result = op.DequantizeLinear(op.QuantizeLinear(value, scale, zero), scale, zero)
    known(result.producer()).meta["bounds"] = grid.bounds
    return result


def _weight(op: Emitter, grid: Grid, stored: np.ndarray) -> ir.Value:
    """Shift the whole numbers where they still fit, which is exact. Elsewhere take larger steps."""
    centered = stored.astype(np.float32) - grid.along(grid.zero_point, stored.ndim)
    is_per_channel = grid.scale.size > 1
    others = tuple(axis for axis in range(stored.ndim) if not is_per_channel or axis != grid.axis % stored.ndim)
    low, high = centered.min(others, keepdims=True, initial=0), centered.max(others, keepdims=True, initial=0)
    stretch = np.maximum(np.maximum(low / _LOWEST, high / _HIGHEST), 1)
    scale = np.asarray(grid.scale.reshape(-1) * stretch.reshape(-1), grid.scale.dtype)
    scale = scale if is_per_channel else scale.reshape(())
    whole = np.asarray(np.round(centered / stretch), np.int8)
    return op.DequantizeLinear(whole, scale, np.zeros(scale.shape, np.int8), axis=grid.axis if is_per_channel else None)
