"""Pooling with dilations, any norm or indices, as one strided slice for each position in the window."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import END, Emitter, known, require, size_of
from trtbot.graph.rewrites.replace import Rules

_LARGEST_WINDOW = 256
_POOLED = "trtbot.pooled"  # on the node that gives a MaxPool's indices: the tensor that they point into


@dataclass(frozen=True)
class _Axis:
    kernel: int
    stride: int
    dilation: int
    before: int
    after: int
    overhang: int  # how far `ceil_mode` lets the last window reach past the padding


def _axis(op: Emitter, index: int) -> _Axis:
    rank = len(op.attribute("kernel_shape"))
    kernel, stride, dilation = (
        op.attribute(key, [1] * rank)[index] for key in ("kernel_shape", "strides", "dilations")
    )
    before, after = op.attribute("pads", [0] * 2 * rank)[index::rank]
    span, auto_pad, overhang = (kernel - 1) * dilation + 1, op.attribute("auto_pad", "NOTSET"), 0
    if auto_pad.startswith("SAME"):
        size = size_of(op.input(0), 2 + index)
        total = max((math.ceil(size / stride) - 1) * stride + span - size, 0)
        before = total // 2 if auto_pad == "SAME_UPPER" else total - total // 2
        after = total - before
    elif op.attribute("ceil_mode"):
        size = size_of(op.input(0), 2 + index)
        last_start = math.ceil((before + size + after - span) / stride) * stride
        if last_start < before + size:
            overhang = last_start + span - (before + size + after)
    return _Axis(kernel, stride, dilation, before, after, overhang)


def _axes(op: Emitter) -> list[_Axis]:
    return [_axis(op, index) for index in range(len(op.attribute("kernel_shape")))]


def _windows(op: Emitter, value: ir.Value, padding: float) -> list[ir.Value]:
    """Return, for each position in the window, the element that every window has there."""
    axes = _axes(op)
    require(math.prod(axis.kernel for axis in axes) <= _LARGEST_WINDOW)
    pads = [0, 0, *(axis.before for axis in axes), 0, 0, *(axis.after + axis.overhang for axis in axes)]
    if any(pads):
        value = op.Pad(value, pads, padding)
    slices = []
    for taps in itertools.product(*(range(axis.kernel) for axis in axes)):
        starts = [tap * axis.dilation for tap, axis in zip(taps, axes, strict=True)]
        ends = [(tap + 1 - axis.kernel) * axis.dilation or END for tap, axis in zip(taps, axes, strict=True)]
        slices.append(op.Slice(value, starts, ends, range(2, 2 + len(axes)), [axis.stride for axis in axes]))
    return slices


def _is_dilated(op: Emitter) -> bool:
    return any(dilation > 1 for dilation in op.attribute("dilations", ()))


def average_pool(op: Emitter) -> ir.Value:
    require(_is_dilated(op))
    # ONNX Runtime and ONNX's own examples disagree on whether the overhang counts as padding.
    require(not (op.attribute("count_include_pad") and any(axis.overhang for axis in _axes(op))))
    image = op.input(0)
    plane = op.Concat([1, 1], op.Slice(op.Shape(image), [2], [END]), axis=0)
    ones = op.Expand(op.constant(1, known(image.dtype)), plane)
    counts = _windows(op, ones, padding=op.attribute("count_include_pad", 0))
    return op.Div(functools.reduce(op.Add, _windows(op, image, 0)), functools.reduce(op.Add, counts))


def lp_pool(op: Emitter) -> ir.Value:
    power = op.attribute("p", 2)
    require(_is_dilated(op) or power > 2)
    return op.Pow(functools.reduce(op.Add, _windows(op, op.Pow(op.Abs(op.input(0)), power), 0)), 1 / power)


def max_pool(op: Emitter) -> Sequence[ir.Value]:
    image = op.input(0)
    require((_is_dilated(op) or op.is_used(1)) and known(image.dtype).is_floating_point())
    candidates = _windows(op, image, -math.inf)
    largest = functools.reduce(op.Max, candidates)
    if not op.is_used(1):
        return [largest]
    # Going backwards, the first of several equal elements is the last to be chosen.
    *earlier, (_, index) = zip(candidates, _windows(op, _flat_indices(op, image), -1), strict=True)
    for candidate, position in reversed(earlier):
        is_largest = op.And(op.Equal(candidate, largest), op.Greater(position, -1))
        index = op.Where(is_largest, position, index)
    indices = op.cast(index, ir.DataType.INT64)
    known(indices.producer()).meta[_POOLED] = image
    return [largest, indices]


def _flat_indices(op: Emitter, image: ir.Value) -> ir.Value:
    rank = 2 + len(op.attribute("kernel_shape"))
    order = [0, 1, *reversed(range(2, rank))] if op.attribute("storage_order") else list(range(rank))
    indices = op.cast(op.Range(0, op.Size(image), 1), ir.DataType.INT32)
    return op.Transpose(op.Reshape(indices, op.Gather(op.Shape(image), order)), perm=order)


def _unpooled_shape(op: Emitter) -> ir.Value:
    if (given := op.optional_input(2)) is not None:
        # ONNX Runtime and ONNX's own examples agree on what the indices mean only if this is the pool's input shape.
        shape, pool = known(given.producer()), known(op.input(1).producer())
        require(shape.op_type == "Shape" and not shape.attributes and shape.inputs[0] is pool.meta.get(_POOLED))
        return given
    kernel = np.array(op.attribute("kernel_shape"))
    strides = op.attribute("strides", [1] * len(kernel))
    margins = kernel - np.reshape(op.attribute("pads", [0] * 2 * len(kernel)), (2, -1)).sum(axis=0)
    return op.Add(op.Mul(op.Sub(op.Shape(op.input(0)), 1), [1, 1, *strides]), [1, 1, *margins.tolist()])


def max_unpool(op: Emitter) -> ir.Value:
    values, shape = op.input(0), _unpooled_shape(op)
    zeros = op.Expand(op.constant(0, known(values.dtype)), op.reduce("ReduceProd", shape, None))
    return op.Reshape(op.ScatterElements(zeros, op.Reshape(op.input(1), [-1]), op.Reshape(values, [-1])), shape)


RULES: Rules = {"AveragePool": average_pool, "LpPool": lp_pool, "MaxPool": max_pool, "MaxUnpool": max_unpool}
