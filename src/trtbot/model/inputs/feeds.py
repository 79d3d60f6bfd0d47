"""The sets of inputs that the engine and the reference both run: the user's samples, and seeded valid values."""

import hashlib
import math
import re
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from trtbot.config import InputSettings, ModelEntry
from trtbot.model.facts import Input
from trtbot.model.inputs.samples import Array, Sample
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.plan import Shape, ShapePlan
from trtbot.results import Record


class Feed(Record):
    label: str  # "min", "opt", "max" or a sample's name
    files: dict[str, Path]  # a .npy file for each input
    digest: str
    is_opt: bool = False  # has the shapes that are timed


def write_feeds(
    inputs: Sequence[Input], entry: ModelEntry, plan: ShapePlan, samples: Sequence[Sample], folder: Path, seed: int = 0
) -> list[Feed]:
    """Write each sample, then one feed for each of opt, min and max whose shapes no sample has."""
    wanted = [(sample.label, _shapes_with(sample, inputs, plan), sample) for sample in samples]
    for point in ("opt", "min", "max"):
        if all(plan.at(point) != shapes for _, shapes, _ in wanted):
            wanted.append((point, plan.at(point), samples[0] if samples else Sample(point, {})))
    feeds = []
    for index, (label, shapes, sample) in enumerate(wanted):
        digest, files = hashlib.sha256(), {}
        for position, port in enumerate(inputs):
            if port.name in sample.arrays:
                array = _resized(sample.arrays[port.name], shapes[port.name])
            else:
                random = np.random.default_rng([seed, index, zlib.crc32(port.name.encode())])
                array = _generate(port, entry.inputs.get(port.name, InputSettings()), shapes, random)
            files[port.name] = folder / f"input-{index}-{position}.npy"
            np.save(files[port.name], array, allow_pickle=False)
            digest.update(f"{port.name} {array.dtype} {array.shape}".encode())
            digest.update(array.tobytes())
        feeds.append(Feed(label=label, files=files, digest=digest.hexdigest(), is_opt=shapes == plan.at("opt")))
    return feeds


def check_input_sizes(inputs: Sequence[Input], plan: ShapePlan, limit: int) -> None:
    for port in inputs:
        shape = plan.at("max")[port.name]
        if math.prod(shape) * (np.dtype(port.dtype).itemsize if port.is_plain else 1) > limit:
            raise ModelProblem(
                "limit-tensor-size/input", name=port.name, shape=str(list(shape)), limit=f"{limit / 2**30:,.1f}"
            )


def _shapes_with(sample: Sample, inputs: Sequence[Input], plan: ShapePlan) -> dict[str, Shape]:
    """Return the sample's shapes. The inputs that it leaves out follow it in the dimensions that they share."""
    sizes: dict[str, int] = {}
    for port in inputs:
        if port.name in sample.arrays:
            shape, (low, _, high) = sample.arrays[port.name].shape, plan.shapes[port.name]
            if len(shape) != len(low) or not all(a <= n <= b for a, n, b in zip(low, shape, high, strict=True)):
                raise ModelProblem(
                    "sample-unusable/outside-profile",
                    sample=sample.label,
                    name=port.name,
                    shape=str(list(shape)),
                    low=str(list(low)),
                    high=str(list(high)),
                )
            sizes |= {name: size for name, size in zip(port.shape or (), shape, strict=False) if isinstance(name, str)}
    shapes = plan.at("opt")
    for port in inputs:
        if port.shape:
            shapes[port.name] = tuple(
                sizes.get(str(name), size) for name, size in zip(port.shape, shapes[port.name], strict=True)
            )
    return shapes | {name: array.shape for name, array in sample.arrays.items()}


def _resized(array: Array, shape: Shape) -> Array:
    """Crop or repeat a sample, which keeps its values valid."""
    if array.shape == shape:
        return array
    if not array.size:
        return np.zeros(shape, array.dtype)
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
