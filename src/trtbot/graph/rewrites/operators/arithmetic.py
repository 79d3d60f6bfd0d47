"""Small arithmetic operators and forms that TensorRT lacks."""

import functools
from collections.abc import Sequence

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, known, rank_of, require
from trtbot.graph.rewrites.replace import Rules

_T = ir.DataType


def floored_mod(op: Emitter) -> ir.Value:
    """A float remainder with the divisor's sign, from one with the dividend's."""
    dividend, divisor = op.input(0), op.input(1)
    require(known(dividend.dtype).is_floating_point() and not op.attribute("fmod"))
    rest = op.Mod(dividend, divisor, fmod=1)
    return op.Where(op.Less(op.Mul(op.Sign(rest), op.Sign(divisor)), 0), op.Add(rest, divisor), rest)


def _signed_input(op: Emitter) -> ir.DataType:
    """Narrower types are widened first, by `widen_integers`."""
    require(op.input(0).dtype in (_T.INT32, _T.INT64))
    return known(op.input(0).dtype)


def bitwise_not(op: Emitter) -> ir.Value:
    _signed_input(op)
    return op.Sub(-1, op.input(0))


def _bitwise(combine: str, op: Emitter) -> ir.Value:
    """Spread the bits along a new axis, combine them as booleans and add them up again."""
    dtype = _signed_input(op)
    weights = (np.uint64(1) << np.arange(dtype.bitwidth, dtype=np.uint64)).astype(dtype.numpy())  # the last is negative
    bits = []
    for value in (op.Unsqueeze(op.input(index), [-1]) for index in (0, 1)):
        is_negative = op.Less(value, 0)
        rest = op.Sub(value, op.Mul(op.cast(is_negative, dtype), weights[-1:]))
        bits.append(op.Concat(op.Equal(op.Mod(op.Div(rest, weights[:-1]), 2), 1), is_negative, axis=-1))
    terms, count = op.Mul(op.cast(op.emit(combine, *bits), dtype), weights), dtype.bitwidth
    while count := count // 2:  # ReduceSum would round large integers
        terms = op.Add(*op.emit_many("Split", 2, terms, [count, count], axis=-1))
    return op.Squeeze(terms, [-1])


def batch_statistics(op: Emitter) -> Sequence[ir.Value]:
    """BatchNormalization as exported from a model in training mode."""
    require(op.attribute("training_mode"))
    value, rank = op.input(0), rank_of(op.input(0))
    axes = [0, *range(2, rank)]
    scale, bias = (op.Reshape(op.input(index), [-1] + [1] * (rank - 2)) for index in (1, 2))
    mean = op.reduce("ReduceMean", value, axes)
    deviation = op.Sub(value, mean)
    variance = op.reduce("ReduceMean", op.Mul(deviation, deviation), axes)
    normalized = op.Div(deviation, op.Sqrt(op.Add(variance, op.attribute("epsilon", 1e-5))))
    momentum = op.attribute("momentum", 0.9)
    running = [
        op.Add(op.Mul(op.input(index), momentum), op.Mul(op.Reshape(current, [-1]), 1 - momentum))
        for index, current in ((3, mean), (4, variance))
    ]
    return [op.Add(op.Mul(normalized, scale), bias), *running]


def bit_shift(op: Emitter) -> ir.Value:
    value, distances = op.input(0), op.constant_input(1)
    require(distances.dtype.kind == "u" and (distances < known(value.dtype).bitwidth).all() and op.opset >= 14)
    return op.emit(
        "Mul" if op.attribute("direction") == "LEFT" else "Div", value, np.asarray(2**distances, distances.dtype)
    )


def vector_times_batch(op: Emitter) -> ir.Value:
    require(rank_of(op.input(0)) == 1 and rank_of(op.input(1)) > 2)
    return op.Squeeze(op.MatMul(op.Unsqueeze(op.input(0), [0]), op.input(1)), [-2])


def reduce_booleans(op: Emitter) -> ir.Value:
    require(op.input(0).dtype == _T.BOOL)
    numbers = op.emit(op.node.op_type, op.cast(op.input(0), _T.INT32), *op.node.inputs[1:], **op.node.attributes)
    return op.Greater(numbers, 0)


RULES: Rules = {
    "Mod": floored_mod,
    "BitwiseNot": bitwise_not,
    "BitwiseAnd": functools.partial(_bitwise, "And"),
    "BitwiseOr": functools.partial(_bitwise, "Or"),
    "BitwiseXor": functools.partial(_bitwise, "Xor"),
    "BatchNormalization": batch_statistics,
    "BitShift": bit_shift,
    "MatMul": vector_times_batch,
    "ReduceMax": reduce_booleans,
    "ReduceMin": reduce_booleans,
}
