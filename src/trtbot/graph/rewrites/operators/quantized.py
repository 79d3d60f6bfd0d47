"""Integer quantization that TensorRT lacks, as the same arithmetic on whole numbers held in floats."""

from collections.abc import Sequence

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, known, rank_of, require
from trtbot.graph.rewrites.replace import Rules
from trtbot.graph.rewrites.shape_inference import constant_array

_T = ir.DataType
_QUANTIZED_TYPES = (_T.INT8, _T.UINT8, _T.INT16, _T.UINT16, _T.INT32)
_HOLDS_WHOLE_NUMBERS = "trtbot.whole"


def as_float(op: Emitter, value: ir.Value) -> ir.Value:
    """Read the floats behind an integer tensor that another of these rules made."""
    op.needs_fp32 = True
    cast = value.producer()
    if cast is not None and cast.meta.get(_HOLDS_WHOLE_NUMBERS):
        return known(cast.inputs[0])
    return op.cast(value, _T.FLOAT)


def _as_integers(op: Emitter, whole: ir.Value, dtype: ir.DataType | None) -> ir.Value:
    op.needs_fp32 = True
    value = op.Cast(whole, to=int(known(dtype)))
    known(value.producer()).meta[_HOLDS_WHOLE_NUMBERS] = True
    return value


def _as_sums(op: Emitter, whole: ir.Value) -> ir.Value:
    """Skip INT32 where the sums are only cast to floats. TensorRT-RTX 1.5 fuses that round trip into NaN."""
    result = op.node.outputs[0]
    readers = ((node.op_type, node.attributes.get_int("to")) for node in result.consumers())
    if not result.is_graph_output() and all(reader == ("Cast", _T.FLOAT) for reader in readers):
        return whole
    return _as_integers(op, whole, _T.INT32)


def centered(op: Emitter, value: ir.Value, zero_point: ir.Value | None, trailing: int = 0) -> ir.Value:
    """Subtract the zero point. A vector of them runs along the axis that has `trailing` axes after it."""
    require(value.dtype in _QUANTIZED_TYPES)
    if zero_point is None:
        return as_float(op, value)
    return op.Sub(as_float(op, value), _along(op, as_float(op, zero_point), trailing))


def _along(op: Emitter, parameter: ir.Value, trailing: int) -> ir.Value:
    return op.Reshape(parameter, [-1] + [1] * trailing) if trailing and rank_of(parameter) == 1 else parameter


def _saturate(op: Emitter, scaled: ir.Value, zero_point: ir.Value | None, dtype: ir.DataType) -> ir.Value:
    require(dtype in _QUANTIZED_TYPES)
    limits, whole = np.iinfo(dtype.numpy()), op.Round(scaled)
    shifted = whole if zero_point is None else op.Add(whole, zero_point)
    return _as_integers(op, op.Clip(shifted, limits.min, limits.max), dtype)


def _requantize(op: Emitter, scaled: ir.Value, zero_point: ir.Value) -> ir.Value:
    return _saturate(op, scaled, as_float(op, zero_point), known(zero_point.dtype))


def _axes_after_channel(op: Emitter) -> int:
    require(not op.attribute("block_size"))
    scale = op.input(1)
    if scale.shape is not None and all(size == 1 for size in scale.shape):
        return 0
    return int((-1 - op.attribute("axis", 1)) % rank_of(op.input(0)))


def _is_native(op: Emitter, dtype: ir.DataType | None) -> bool:
    """TensorRT runs symmetric int8 with constant scales itself, and faster."""
    zero_point = op.optional_input(2)
    zeros = np.zeros(()) if zero_point is None else constant_array(zero_point)
    return dtype == _T.INT8 and zeros is not None and not zeros.any() and constant_array(op.input(1)) is not None


def quantize_linear(op: Emitter) -> ir.Value:
    dtype, zero_point, trailing = known(op.node.outputs[0].dtype), op.optional_input(2), _axes_after_channel(op)
    require(not _is_native(op, dtype))
    scaled = op.Div(op.cast(op.input(0), _T.FLOAT), _along(op, op.cast(op.input(1), _T.FLOAT), trailing))
    return _saturate(op, scaled, zero_point and _along(op, as_float(op, zero_point), trailing), dtype)


def dequantize_linear(op: Emitter) -> ir.Value:
    value, trailing = op.input(0), _axes_after_channel(op)
    source = value.producer()
    require(
        not _is_native(op, value.dtype) or (source is not None and source.op_type not in ("QuantizeLinear", "Constant"))
    )
    scale = _along(op, op.cast(op.input(1), _T.FLOAT), trailing)
    return op.cast(op.Mul(centered(op, value, op.optional_input(2), trailing), scale), op.node.outputs[0].dtype)


def quantize_dynamically(op: Emitter, value: ir.Value) -> Sequence[ir.Value]:
    low = op.Min(op.reduce("ReduceMin", value, None, keepdims=0), 0)
    high = op.Max(op.reduce("ReduceMax", value, None, keepdims=0), 0)
    low.shape = high.shape = ir.Shape([])  # inference leaves this open when the input's rank is unknown
    scale = op.Where(op.Equal(high, low), 1, op.Div(op.Sub(high, low), 255))
    zero_point = op.Round(op.Clip(op.Div(op.Neg(low), scale), 0, 255))
    return [_saturate(op, op.Div(value, scale), zero_point, _T.UINT8), scale, _as_integers(op, zero_point, _T.UINT8)]


def _product(op: Emitter, a: int, a_zero: int, b: int, b_zero: int) -> ir.Value:
    left = centered(op, op.input(a), op.optional_input(a_zero), trailing=1)
    return op.MatMul(left, centered(op, op.input(b), op.optional_input(b_zero)))


def _convolution(op: Emitter, x: int, x_zero: int, w: int, w_zero: int, bias: ir.Value | None = None) -> ir.Value:
    weight = centered(op, op.input(w), op.optional_input(w_zero), trailing=rank_of(op.input(w)) - 1)
    image = centered(op, op.input(x), op.optional_input(x_zero))
    return op.Conv(image, weight, bias and as_float(op, bias), **op.node.attributes)


def qlinear_matmul(op: Emitter) -> ir.Value:
    a_scale, b_scale, y_scale = (op.cast(op.input(index), _T.FLOAT) for index in (1, 4, 6))
    factor = op.Div(op.Mul(_along(op, a_scale, 1), b_scale), y_scale)
    return _requantize(op, op.Mul(_product(op, 0, 2, 3, 5), factor), op.input(7))


def qlinear_conv(op: Emitter) -> ir.Value:
    factor = op.Div(op.Mul(op.input(1), _along(op, op.input(4), rank_of(op.input(3)) - 2)), op.input(6))
    return _requantize(op, op.Mul(_convolution(op, 0, 2, 3, 5, op.optional_input(8)), factor), op.input(7))


RULES: Rules = {
    "QuantizeLinear": quantize_linear,
    "DequantizeLinear": dequantize_linear,
    "DynamicQuantizeLinear": lambda op: quantize_dynamically(op, op.input(0)),
    "MatMulInteger": lambda op: _as_sums(op, _product(op, 0, 2, 1, 3)),
    "ConvInteger": lambda op: _as_sums(op, _convolution(op, 0, 2, 1, 3)),
    "QLinearMatMul": qlinear_matmul,
    "QLinearConv": qlinear_conv,
}
