"""GridSample and DeformConv as gathers of the neighbouring pixels, and the grid for an affine transform."""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, known, rank_of, require, size_of
from trtbot.graph.rewrites.replace import Rules

_CUBIC_A = -0.75


@dataclass(frozen=True)
class _Axis:
    """Where to sample along one axis of the image."""

    position: ir.Value  # in pixels, shaped [batch, 1, points]
    size: ir.Value  # as a float


@dataclass(frozen=True)
class _Sampler:
    op: Emitter
    mode: str = "linear"
    padding: str = "zeros"
    align_corners: bool = False

    def sample(self, image: ir.Value, axes: Sequence[_Axis]) -> ir.Value:
        """Return [batch, channels, points] from an image of [batch, channels, *spatial]."""
        op = self.op
        pixels = op.Reshape(image, [0, 0, -1])
        shape = op.Concat([1], op.size(image, 1), [1], axis=0)
        sizes = [op.cast(op.size(image, 2 + index), ir.DataType.INT32) for index in range(len(axes))]
        terms = []
        for corner in itertools.product(*map(self._taps, axes)):
            indices, weights = zip(*corner, strict=True)
            flat = indices[0]
            for index, size in zip(indices[1:], sizes[1:], strict=True):
                flat = op.Add(op.Mul(flat, size), index)
            values = op.GatherElements(pixels, op.Expand(flat, shape), axis=2)
            terms.append(op.Mul(values, functools.reduce(op.Mul, weights)))
        return functools.reduce(op.Add, terms)

    def _taps(self, axis: _Axis) -> list[tuple[ir.Value, ir.Value]]:
        """Return the index and weight of each pixel that contributes along one axis."""
        op, taps = self.op, []
        for position, weight in self._neighbours(axis.position):
            padded = self._reflect(position, axis.size) if self.padding == "reflection" else position
            inside = op.Min(op.Max(padded, 0), op.Sub(axis.size, 1))
            if self.padding == "zeros":
                weight = op.Where(op.Equal(inside, position), weight, 0)
            taps.append((op.cast(inside, ir.DataType.INT32), weight))
        return taps

    def _neighbours(self, position: ir.Value) -> list[tuple[ir.Value, ir.Value]]:
        op = self.op
        if self.mode == "nearest":
            return [(op.Round(position), op.constant(1, known(position.dtype)))]
        low = op.Floor(position)
        past = op.Sub(position, low)
        before = op.Sub(1, past)
        if self.mode == "linear":
            return [(low, before), (op.Add(low, 1), past)]
        weights = [self._far_cubic(past, before), self._near_cubic(past), self._near_cubic(before)]
        return [
            (op.Add(low, step), weight) for step, weight in enumerate([*weights, self._far_cubic(before, past)], -1)
        ]

    def _near_cubic(self, distance: ir.Value) -> ir.Value:
        op = self.op
        return op.Add(op.Mul(op.Sub(op.Mul(distance, _CUBIC_A + 2), _CUBIC_A + 3), op.Mul(distance, distance)), 1)

    def _far_cubic(self, fraction: ir.Value, rest: ir.Value) -> ir.Value:
        """The kernel at a distance of 1 + fraction."""
        op = self.op
        return op.Mul(op.Mul(fraction, _CUBIC_A), op.Mul(rest, rest))

    def _reflect(self, index: ir.Value, size: ir.Value) -> ir.Value:
        """Mirror about the edge pixels' centres with `align_corners`, and otherwise about their outer edges."""
        op = self.op
        period = op.Max(op.Mul(op.Sub(size, int(self.align_corners)), 2), 1)
        phase = op.Sub(index, op.Mul(op.Floor(op.Div(op.Add(index, 0.5), period)), period))
        return op.Min(phase, op.Sub(op.Sub(period, int(not self.align_corners)), phase))


def grid_sample(op: Emitter) -> ir.Value:
    """Older releases have no 5-D GridSample, and some take opset 20's `linear` and `cubic` for `nearest`."""
    image, grid = op.input(0), op.cast(op.input(1), op.input(0).dtype)
    mode = op.attribute("mode", "linear").removeprefix("bi")
    sampler = _Sampler(op, mode, op.attribute("padding_mode", "zeros"), bool(op.attribute("align_corners")))
    spatial = rank_of(image if image.shape is not None else grid) - 2
    points = op.Reshape(grid, [0, 1, -1, spatial])
    axes = []
    for axis in range(spatial):
        size = op.cast(op.size(image, 2 + axis), grid.dtype)
        shifted = op.Add(op.Gather(points, np.array(spatial - 1 - axis, np.int64), axis=3), 1)
        doubled = op.Mul(shifted, op.Sub(size, 1)) if sampler.align_corners else op.Sub(op.Mul(shifted, size), 1)
        axes.append(_Axis(op.Mul(doubled, 0.5), size))
    shape = op.Concat([0, 0], *(op.size(grid, 1 + axis) for axis in range(spatial)), axis=0)
    return op.Reshape(sampler.sample(image, axes), shape)


def deform_conv(op: Emitter) -> ir.Value:
    """Sample each kernel tap's pixels into channels, then mix them with a 1x1 convolution."""
    image, weight, offset, mask = op.input(0), op.input(1), op.input(2), op.optional_input(4)
    require(rank_of(weight) == 4)
    groups, offset_groups = op.attribute("group", 1), op.attribute("offset_group", 1)
    channels, kernel = size_of(weight, 1) * groups, (size_of(weight, 2), size_of(weight, 3))
    height, width = op.size(offset, 2), op.size(offset, 3)
    # Each offset group is sampled like an image of its own.
    images = op.Reshape(image, op.Concat([-1, channels // offset_groups], op.size(image, 2), op.size(image, 3), axis=0))
    offsets = op.Reshape(offset, op.Concat([-1, *kernel, 2], height, width, axis=0))
    columns = _Sampler(op).sample(images, [_deformed_axis(op, offsets, kernel, axis) for axis in (0, 1)])
    if mask is not None:
        columns = op.Mul(columns, op.Reshape(mask, op.Concat([-1, 1], op.size(columns, 2), axis=0)))
    columns = op.Reshape(columns, op.Concat([-1, channels * math.prod(kernel)], height, width, axis=0))
    return op.Conv(columns, op.Reshape(weight, [0, -1, 1, 1]), op.optional_input(3), group=groups)


def _deformed_axis(op: Emitter, offsets: ir.Value, kernel: tuple[int, int], axis: int) -> _Axis:
    """`offsets` is [images, kernel rows, kernel columns, 2, rows, columns]."""
    dtype, others = known(offsets.dtype), [other for other in range(5) if other != 3 + axis]
    taps = np.arange(kernel[axis]) * op.attribute("dilations", (1, 1))[axis] - op.attribute("pads", (0, 0))[axis]
    count = op.Squeeze(op.size(op.input(2), 2 + axis))
    origins = op.cast(op.Mul(op.Range(0, count, 1), op.attribute("strides", (1, 1))[axis]), dtype)
    regular = op.Add(op.Unsqueeze(origins, others), op.constant(taps.reshape(-1, *[1] * (3 - axis)), dtype))
    position = op.Add(op.Gather(offsets, np.array(axis, np.int64), axis=3), regular)
    return _Axis(op.Reshape(position, [0, 1, -1]), op.cast(op.size(op.input(0), 2 + axis), dtype))


def affine_grid(op: Emitter) -> ir.Value:
    """ONNX's own function body fails on a batch of one."""
    theta, spatial = op.input(0), size_of(op.input(0), 1)

    def column(index: int) -> ir.Value:
        return op.Unsqueeze(op.Gather(theta, np.array(index, np.int64), axis=2), range(1, 1 + spatial))

    grid = column(spatial)
    for axis in range(spatial):
        count = op.Gather(op.input(1), np.array(2 + axis, np.int64))
        steps, size = op.cast(op.Range(0, count, 1), theta.dtype), op.cast(count, theta.dtype)
        if op.attribute("align_corners"):
            fractions = op.Div(steps, op.Max(op.Sub(size, 1), 1))
        else:
            fractions = op.Div(op.Add(steps, 0.5), size)
        line = op.Reshape(op.Sub(op.Mul(fractions, 2), 1), [-1] + [1] * (spatial - axis))
        grid = op.Add(grid, op.Mul(line, column(spatial - 1 - axis)))
    return grid


RULES: Rules = {"GridSample": grid_sample, "DeformConv": deform_conv, "AffineGrid": affine_grid}
