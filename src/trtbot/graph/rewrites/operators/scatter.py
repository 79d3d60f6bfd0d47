"""Scatters that combine their updates, as a comparison of every index with every place."""

import math

import onnx_ir as ir

from trtbot.graph.rewrites.emitter import END, Emitter, known, rank_of, require, size_of
from trtbot.graph.rewrites.replace import Rules

# How updates to one place are combined, how that joins the data, and the value that changes nothing.
_REDUCTIONS = {
    "add": ("ReduceSum", "Add", 0),
    "mul": ("ReduceProd", "Mul", 1),
    "max": ("ReduceMax", "Max", -math.inf),
    "min": ("ReduceMin", "Min", math.inf),
}


def _places(op: Emitter, count: ir.Value) -> ir.Value:
    return op.Range(0, op.Squeeze(count), 1)


def _from_the_start(op: Emitter, indices: ir.Value, sizes: ir.Value) -> ir.Value:
    indices = op.cast(indices, ir.DataType.INT64)
    return op.Where(op.Less(indices, 0), op.Add(indices, sizes), indices)


def scatter_elements(op: Emitter) -> ir.Value:
    data, rank = op.input(0), rank_of(op.input(0))
    reduction, join, neutral = known(_REDUCTIONS.get(op.attribute("reduction")))
    axis = op.attribute("axis", 0) % rank
    require(known(data.dtype).is_floating_point())
    require(all(known(data.shape)[at] == known(op.input(1).shape)[at] for at in range(rank) if at != axis))
    indices = op.Unsqueeze(_from_the_start(op, op.input(1), op.size(data, axis)), [axis + 1])
    places = op.Reshape(_places(op, op.size(data, axis)), [-1] + [1] * (rank - axis - 1))
    spread = op.Where(op.Equal(indices, places), op.Unsqueeze(op.input(2), [axis + 1]), neutral)
    return op.emit(join, data, op.reduce(reduction, spread, [axis], keepdims=0))


def scatter_nd(op: Emitter) -> ir.Value:
    data, depth = op.input(0), size_of(op.input(1), -1)
    require(op.attribute("reduction") == "add" and known(data.dtype).is_floating_point())
    shape = op.Shape(data)
    sizes = op.Slice(shape, [0], [depth])
    indices = op.Reshape(_from_the_start(op, op.input(1), sizes), [-1, depth])
    flat = op.Gather(indices, [0], axis=1)
    for axis in range(1, depth):
        flat = op.Add(op.Mul(flat, op.size(data, axis)), op.Gather(indices, [axis], axis=1))
    hits = op.cast(op.Equal(flat, _places(op, op.reduce("ReduceProd", sizes, None))), data.dtype)
    width = op.reduce("ReduceProd", op.Concat([1], op.Slice(shape, [depth], [END]), axis=0), None)
    rows = op.Reshape(op.input(2), op.Concat([-1], width, axis=0))
    return op.Add(data, op.Reshape(op.MatMul(op.Transpose(hits), rows), shape))


RULES: Rules = {"ScatterElements": scatter_elements, "ScatterND": scatter_nd}
