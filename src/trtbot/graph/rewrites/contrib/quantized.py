"""The matrix products that ONNX Runtime's quantizers write."""

import numpy as np
import onnx_ir as ir
from numpy.typing import NDArray

from trtbot.graph.rewrites.contrib.fused import add_optional
from trtbot.graph.rewrites.emitter import Emitter, known, require
from trtbot.graph.rewrites.operators.quantized import centered, quantize_dynamically
from trtbot.graph.rewrites.replace import Rules


def dynamic_quantize_matmul(op: Emitter) -> ir.Value:
    value, scale, zero_point = quantize_dynamically(op, op.input(0))
    product = op.MatMul(centered(op, value, zero_point), centered(op, op.input(1), op.optional_input(3)))
    return add_optional(op, op.Mul(product, op.Mul(scale, op.input(2))), 4)


def matmul_integer_to_float(op: Emitter) -> ir.Value:
    left, right = (centered(op, op.input(index), op.optional_input(4 + index)) for index in (0, 1))
    return add_optional(op, op.Mul(op.MatMul(left, right), op.Mul(op.input(2), op.input(3))), 6)


def matmul_n_bits(op: Emitter) -> ir.Value:
    """Store the weights as floats. Their values stay the quantized ones, but the file grows."""
    rows, columns, bits = op.attribute("K"), op.attribute("N"), op.attribute("bits", 4)
    require(bits in (2, 4, 8) and op.optional_input(4) is None)
    scales = op.constant_input(2).astype(np.float32).reshape(columns, -1, 1)
    zero_points = np.full_like(scales, 2 ** (bits - 1))
    if op.optional_input(3) is not None:
        stored = op.constant_input(3).reshape(columns, -1)
        zero_points[..., 0] = (_unpack(stored, bits) if stored.dtype == np.uint8 else stored)[:, : scales.shape[1]]
    blocks = _unpack(op.constant_input(1).reshape(columns, -1), bits).reshape(columns, scales.shape[1], -1)
    weights = ((blocks - zero_points) * scales).reshape(columns, -1)[:, :rows].T
    return add_optional(op, op.MatMul(op.input(0), op.constant(weights, known(op.input(2).dtype))), 5)


def _unpack(packed: NDArray[np.uint8], bits: int) -> NDArray[np.uint8]:
    """The lowest bits of each byte come first."""
    fields = (packed[..., None] >> np.arange(0, 8, bits, dtype=np.uint8)) & np.uint8(2**bits - 1)
    return fields.reshape(len(packed), -1)


RULES: Rules = {
    "DynamicQuantizeMatMul": dynamic_quantize_matmul,
    "MatMulIntegerToFloat": matmul_integer_to_float,
    "MatMulNBits": matmul_n_bits,
}
