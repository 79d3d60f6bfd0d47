"""QLinearConv(x, w) -> QuantizeLinear(Conv(DequantizeLinear(x), DequantizeLinear(w))), and so for its like."""

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, known, rank_of, require
from trtbot.graph.rewrites.replace import Rule, Rules


def _read(op: Emitter, index: int, axis: int | None = None) -> ir.Value:
    """Dequantize an input, whose scale and zero point follow it."""
    return op.DequantizeLinear(op.input(index), op.input(index + 1), op.optional_input(index + 2), axis=axis)


def _written(op: Emitter, value: ir.Value, scale: int) -> ir.Value:
    return op.QuantizeLinear(value, op.input(scale), op.optional_input(scale + 1))


def _bias(op: Emitter, index: int) -> ir.Value | None:
    if op.optional_input(index) is None:
        return None
    scale = op.constant_input(1) * op.constant_input(4)
    return op.constant(op.constant_input(index).astype(np.float32) * scale.reshape(-1), ir.DataType.FLOAT)


def _conv(op: Emitter) -> ir.Value:
    return _written(op, op.Conv(_read(op, 0), _read(op, 3, axis=0), _bias(op, 8), **op.node.attributes), 6)


def _matmul(op: Emitter) -> ir.Value:
    axis = rank_of(op.input(3)) - 1 if op.constant_input(4).size > 1 else None
    return _written(op, op.MatMul(_read(op, 0), _read(op, 3, axis)), 6)


def _gemm(op: Emitter) -> ir.Value:
    weight = _read(op, 3, axis=0 if op.attribute("transB") else 1)
    product = op.Gemm(_read(op, 0), weight, _bias(op, 6), beta=op.attribute("alpha", 1.0), **op.node.attributes)
    return product if op.optional_input(7) is None else _written(op, product, 7)


def _concat(op: Emitter) -> ir.Value:
    parts = [_read(op, index) for index in range(2, len(op.node.inputs), 3)]
    return _written(op, op.Concat(*parts, axis=known(op.attribute("axis"))), 0)


def _plain(op_type: str, operands: int) -> Rule:
    def rule(op: Emitter) -> ir.Value:
        require(not op.attribute("channels_last"))
        attributes = {name: each for name, each in op.node.attributes.items() if name not in ("channels_last", "opset")}
        result = op.emit(op_type, *(_read(op, 3 * index) for index in range(operands)), **attributes)
        return _written(op, result, 3 * operands)

    return rule


RULES: Rules = {
    "QLinearConv": _conv,
    "QLinearMatMul": _matmul,
    "QGemm": _gemm,
    "QLinearConcat": _concat,
    **{f"QLinear{name}": _plain(name, 2) for name in ("Add", "Mul")},
    **{
        f"QLinear{name}": _plain(name, 1)
        for name in ("AveragePool", "GlobalAveragePool", "LeakyRelu", "Sigmoid", "Softmax")
    },
}
