"""Valid values for a model's inputs at given shapes: a sample's where there is one, and seeded ones elsewhere."""

import math
import re
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from trtbot.config import InputSettings, ModelEntry
from trtbot.model.facts import Input
from trtbot.model.inputs.samples import Array
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.dimensions import Shape

_USUAL_SIDE = 224


def make_inputs(
    inputs: Sequence[Input],
    entry: ModelEntry,
    shapes: Mapping[str, Shape],
    sample: Mapping[str, Array],
    values: Mapping[str, float],
    seed: Sequence[int] = (),
) -> dict[str, Array]:
    """`values` replace whatever an input would get."""
    past = max((shapes[port.name][port.appended_axis] for port in inputs if port.appended_axis), default=0)
    arrays: dict[str, Array] = {}
    for port in inputs:
        shape, settings = shapes[port.name], entry.inputs.get(port.name, InputSettings())
        if port.name in values:
            arrays[port.name] = np.full(shape, values[port.name]).astype(port.dtype)
        elif port.name in sample and sample[port.name].shape == shape:
            arrays[port.name] = sample[port.name]
        elif _holds_positions(port) and settings.value is None and not settings.range and shape:
            arrays[port.name] = _positions(port, shape, past)
        elif port.name in sample and sample[port.name].size:
            arrays[port.name] = _resized(sample[port.name], shape)
        else:
            random = np.random.default_rng([*seed, zlib.crc32(port.name.encode())])
            arrays[port.name] = _generate(port, settings, shapes, random)
    return arrays


def _holds_positions(port: Input) -> bool:
    return "int" in port.dtype and re.search(r"(?i)(^|_)(position(_?ids|s)?|pos_?ids)$", port.name) is not None


def _positions(port: Input, shape: Shape, past: int) -> Array:
    """The new tokens come after those in the cache."""
    return np.broadcast_to(np.arange(past, past + shape[-1]), shape).astype(port.dtype, order="C")


def _resized(array: Array, shape: Shape) -> Array:
    """Crop or repeat a sample, which keeps its values valid."""
    return array[np.ix_(*(np.arange(size) % have for size, have in zip(shape, array.shape, strict=True)))]


def _generate(port: Input, settings: InputSettings, shapes: Mapping[str, Shape], random: np.random.Generator) -> Array:
    shape, dtype, name = shapes[port.name], np.dtype(port.dtype), port.name.lower()
    if settings.value is not None:
        if len(settings.value) not in (1, math.prod(shape)):
            raise ModelProblem("config-value-count", name=port.name, count=len(settings.value), shape=str(list(shape)))
        return np.resize(np.array(settings.value).astype(dtype), shape)
    if settings.range:
        return _uniform(settings.range, shape, dtype, random)
    if port.value:
        return np.resize(np.array(port.value).astype(dtype), shape)
    if port.is_size:
        pictures = [other[-2:] for other in shapes.values() if len(other) == 4 and min(other[-2:]) > 64]
        return np.resize(np.array(pictures[0] if pictures and shape[-1:] == (2,) else _USUAL_SIDE).astype(dtype), shape)
    if "mask" in name:
        return _mask(shape, dtype, marks_padding="pad" in name)
    if dtype.kind in "iu" and len(shape) <= 1 and re.search(r"len(gth)?s?\b", name) and not port.range:
        return np.full(shape, min((other[1] for other in shapes.values() if len(other) > 1), default=1), dtype)
    if port.range:
        return _uniform(port.range, shape, dtype, random)
    if dtype.kind == "f":
        return np.asarray(random.standard_normal(shape, np.float32), dtype)
    if dtype.kind == "b":
        return np.asarray((random.random(shape) < 0.5) | (np.arange(math.prod(shape)).reshape(shape) == 0))
    # Bytes are usually pixels. Wider integers may be indices into something unknown, so they stay small.
    return _uniform((0, np.iinfo(dtype).max if dtype.itemsize == 1 else 1), shape, dtype, random)


def _mask(shape: Shape, dtype: np.dtype[Any], marks_padding: bool) -> Array:
    """Return a mask that leaves every row something to attend to, and is not all zero where it can help it."""
    mask = np.ones(shape, dtype)
    if marks_padding and shape:
        mask[..., : max(1, shape[-1] - 1)] = 0
    return mask


def _uniform(bounds: tuple[float, float], shape: Shape, dtype: np.dtype[Any], random: np.random.Generator) -> Array:
    if dtype.kind == "f":
        return np.asarray(random.uniform(*bounds, shape), dtype)
    lowest, highest = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    low = min(max(math.ceil(bounds[0]), lowest), highest)
    high = max(min(math.floor(bounds[1]), highest), low)
    return np.asarray(random.integers(low, high, shape, dtype=dtype, endpoint=True))
