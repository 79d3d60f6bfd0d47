"""Attention without a key-value cache, and rotary position embeddings."""

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import END, Emitter, known, rank_of, require, size_of
from trtbot.graph.rewrites.replace import Rules


def attention(op: Emitter) -> ir.Value:
    require(op.optional_input(4) is None and not op.attribute("do_rotary"))
    projected = op.MatMul(op.input(0), op.input(1))
    widths = op.attribute("qkv_hidden_sizes") or [size_of(op.input(1), 1) // 3] * 3
    if (bias := op.optional_input(2)) is not None:
        projected = op.Add(projected, bias)
    parts = op.emit_many("Split", 3, projected, widths, axis=2)
    return _attend(op, parts, widths[0], op.optional_input(3), op.optional_input(5))


def multi_head_attention(op: Emitter) -> ir.Value:
    parts = [op.input(index) for index in range(3)]
    require(all(rank_of(part) == 3 for part in parts) and op.optional_input(6) is None)
    widths = [size_of(part, 2) for part in parts]
    if (bias := op.optional_input(3)) is not None:
        parts = [op.Add(*pair) for pair in zip(parts, op.emit_many("Split", 3, bias, widths), strict=True)]
    return _attend(op, parts, widths[0], op.optional_input(4), op.optional_input(5))


def _attend(op: Emitter, parts: list[ir.Value], width: int, mask: ir.Value | None, bias: ir.Value | None) -> ir.Value:
    heads, fill = op.attribute("num_heads"), op.attribute("mask_filter_value", -10000.0)
    query, key, value = (op.Reshape(part, [0, 0, heads, -1]) for part in parts)
    scores = op.MatMul(op.Transpose(query, perm=[0, 2, 1, 3]), op.Transpose(key, perm=[0, 2, 3, 1]))
    scores = op.Mul(scores, op.attribute("scale") or (width // heads) ** -0.5)
    positions = op.Range(0, op.Squeeze(op.size(parts[1], 1)), 1)
    if bias is not None:
        scores = op.Add(scores, bias)
    if mask is not None:
        scores = op.Where(_attended(op, mask, positions), scores, op.Add(scores, fill))
    if op.attribute("unidirectional"):
        scores = op.Where(op.Greater(positions, op.Unsqueeze(positions, [1])), -np.inf, scores)
    mixed = op.MatMul(op.Softmax(scores, axis=-1), op.Transpose(value, perm=[0, 2, 1, 3]))
    return op.Reshape(op.Transpose(mixed, perm=[0, 2, 1, 3]), [0, 0, -1])


def _attended(op: Emitter, mask: ir.Value, positions: ir.Value) -> ir.Value:
    """A mask holds each sequence's length, a flag for each key, or a flag for each query and key."""
    rank = rank_of(mask)
    require(rank <= 3)
    if rank == 1:
        return op.Less(positions, op.Unsqueeze(op.cast(mask, ir.DataType.INT64), [1, 2, 3]))
    return op.Greater(op.Unsqueeze(mask, [1, 2] if rank == 2 else [1]), 0)


def rotary_embedding(op: Emitter) -> ir.Value:
    value, positions, half = op.input(0), op.input(1), size_of(op.input(2), 1)
    require(rank_of(positions) == 2 and op.attribute("scale", 1) == 1 and not op.attribute("is_packed_batching"))
    flat, heads = rank_of(value) == 3, op.attribute("num_heads")
    if flat:
        value = op.Reshape(value, [0, 0, heads, -1] if heads else [0, 0, -1, 2 * half])
    # Each element is paired with one other, and each pair turns by one angle.
    pairs = (
        np.arange(2 * half).reshape(half, 2).T if op.attribute("interleaved") else np.arange(2 * half).reshape(2, half)
    )
    partner, angle, sign = np.empty((3, 2 * half), np.int64)
    partner[pairs], angle[pairs], sign[pairs] = pairs[::-1], np.arange(half), [[-1], [1]]
    cos, sin = (
        op.Unsqueeze(op.Gather(op.Gather(op.input(index), positions), angle, axis=2), [2 if flat else 1])
        for index in (2, 3)
    )
    signed_sin = op.Mul(sin, op.constant(sign, known(sin.dtype)))
    turned = op.Add(
        op.Mul(op.Slice(value, [0], [2 * half], [3]), cos), op.Mul(op.Gather(value, partner, axis=3), signed_sin)
    )
    if op.attribute("rotary_embedding_dim"):
        turned = op.Concat(turned, op.Slice(value, [2 * half], [END], [3]), axis=3)
    return op.Reshape(turned, [0, 0, -1]) if flat else turned


RULES: Rules = {"Attention": attention, "MultiHeadAttention": multi_head_attention, "RotaryEmbedding": rotary_embedding}
