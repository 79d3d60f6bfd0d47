"""Activations, and the layers that ONNX Runtime's optimizer fuses with them."""

import math

import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, rank_of, require
from trtbot.graph.rewrites.replace import Rules

_ACTIVATION_ATTRIBUTES = {
    "Relu": (),
    "Tanh": (),
    "Sigmoid": (),
    "LeakyRelu": ("alpha",),
    "HardSigmoid": ("alpha", "beta"),
}


def add_optional(op: Emitter, value: ir.Value, index: int) -> ir.Value:
    addend = op.optional_input(index)
    return value if addend is None else op.Add(value, addend)


def gelu(op: Emitter) -> ir.Value:
    value = add_optional(op, op.input(0), 1)
    return op.Mul(op.Mul(value, 0.5), op.Add(op.Erf(op.Div(value, math.sqrt(2))), 1))


def fast_gelu(op: Emitter) -> ir.Value:
    value = add_optional(op, op.input(0), 1)
    inner = op.Mul(op.Mul(value, math.sqrt(2 / math.pi)), op.Add(op.Mul(op.Mul(value, 0.044715), value), 1))
    return op.Mul(op.Mul(value, 0.5), op.Add(op.Tanh(inner), 1))


def quick_gelu(op: Emitter) -> ir.Value:
    return op.Mul(op.input(0), op.Sigmoid(op.Mul(op.input(0), op.attribute("alpha", 1.702))))


def fused_matmul(op: Emitter) -> ir.Value:
    product, alpha = op.MatMul(_operand(op, 0, "A"), _operand(op, 1, "B")), op.attribute("alpha", 1)
    return product if alpha == 1 else op.Mul(product, alpha)


def _operand(op: Emitter, index: int, letter: str) -> ir.Value:
    value, transposed, batch_inside = (
        op.input(index),
        op.attribute(f"trans{letter}"),
        op.attribute(f"transBatch{letter}"),
    )
    if not (transposed or batch_inside) or rank_of(value) == 1:
        return value
    last = rank_of(value) - 1
    *batch, rows = [*range(1, last), 0] if batch_inside else range(last)
    return op.Transpose(value, perm=[*batch, last, rows] if transposed else [*batch, rows, last])


def _layer(op: Emitter, op_type: str) -> ir.Value:
    attributes = {name: value for name, value in op.node.attributes.items() if not name.startswith("activation")}
    return op.emit(op_type, *op.node.inputs[:3], **attributes)


def _activate(op: Emitter, value: ir.Value, parameters: list[float | None]) -> ir.Value:
    activation = op.attribute("activation")
    if activation == "Clip":
        return op.Clip(value, *parameters)
    require(activation in _ACTIVATION_ATTRIBUTES)
    return op.emit(activation, value, **dict(zip(_ACTIVATION_ATTRIBUTES[activation], parameters, strict=False)))


def fused_conv(op: Emitter) -> ir.Value:
    return _activate(op, add_optional(op, _layer(op, "Conv"), 3), list(op.attribute("activation_params", ())))


def fused_gemm(op: Emitter) -> ir.Value:
    return _activate(op, _layer(op, "Gemm"), [op.attribute("activation_alpha"), op.attribute("activation_beta")])


RULES: Rules = {
    "Gelu": gelu,
    "BiasGelu": gelu,
    "FastGelu": fast_gelu,
    "QuickGelu": quick_gelu,
    "FusedMatMul": fused_matmul,
    "FusedConv": fused_conv,
    "FusedGemm": fused_gemm,
}
