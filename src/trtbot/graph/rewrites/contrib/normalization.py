"""Layer normalization, with the additions that ONNX Runtime fuses into it."""

from collections.abc import Sequence

import onnx_ir as ir

from trtbot.graph.rewrites.contrib.fused import add_optional
from trtbot.graph.rewrites.emitter import Emitter, rank_of, require
from trtbot.graph.rewrites.replace import Rules

_FUSED_EPSILON = 1e-12


def _normalize(op: Emitter, value: ir.Value, scale: ir.Value, epsilon: float, center: bool) -> ir.Value:
    axis = op.attribute("axis", -1)
    if center and op.opset >= 17:
        return op.LayerNormalization(value, scale, axis=axis, epsilon=epsilon)
    axes = list(range(axis, 0 if axis < 0 else rank_of(value)))
    wide = op.cast(value, ir.DataType.FLOAT)  # squares overflow FP16
    if center:
        wide = op.Sub(wide, op.reduce("ReduceMean", wide, axes))
    spread = op.Sqrt(op.Add(op.reduce("ReduceMean", op.Mul(wide, wide), axes), epsilon))
    return op.Mul(op.cast(op.Div(wide, spread), scale.dtype), scale)


def layer_norm(op: Emitter) -> ir.Value:
    center = not op.node.op_type.startswith("Simplified")
    return add_optional(op, _normalize(op, op.input(0), op.input(1), op.attribute("epsilon", 1e-5), center), 2)


def skip_layer_norm(op: Emitter) -> Sequence[ir.Value]:
    require(not op.is_used(1) and not op.is_used(2))
    center = op.node.op_type == "SkipLayerNormalization"
    total = add_optional(op, op.Add(op.input(0), op.input(1)), 4 if center else 3)
    result = _normalize(op, total, op.input(2), op.attribute("epsilon", _FUSED_EPSILON), center)
    return [add_optional(op, result, 3) if center else result, total, total, total]


def embed_layer_norm(op: Emitter) -> Sequence[ir.Value]:
    tokens, mask = op.input(0), op.optional_input(7)
    positions = op.optional_input(8) or op.Range(0, op.Squeeze(op.size(tokens, 1)), 1)
    total = op.Add(op.Gather(op.input(2), tokens), op.Gather(op.input(3), positions))
    if op.optional_input(1) is not None:
        total = op.Add(total, op.Gather(op.input(4), op.input(1)))
    result = _normalize(op, total, op.input(5), op.attribute("epsilon", _FUSED_EPSILON), center=True)
    attended = op.Mul(tokens, 0) if mask is None else op.cast(op.Equal(mask, 1), ir.DataType.INT32)
    return [op.Add(result, op.input(6)), op.reduce("ReduceSum", attended, [1], keepdims=0), total]


RULES: Rules = {
    "LayerNormalization": layer_norm,
    "SimplifiedLayerNormalization": layer_norm,
    "SkipLayerNormalization": skip_layer_norm,
    "SkipSimplifiedLayerNormalization": skip_layer_norm,
    "EmbedLayerNormalization": embed_layer_norm,
}
