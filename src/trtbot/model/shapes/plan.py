"""Chooses the min, opt and max shape of every input: from the config, from the samples, or by a stated guess."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from trtbot.config import ModelEntry
from trtbot.errors import did_you_mean
from trtbot.model.facts import Input
from trtbot.model.problems import ModelProblem

Sizes = tuple[int, int, int]
Shape = tuple[int, ...]
POINTS = ("min", "opt", "max")
_NO_RANK = "The model declares no shape for the input '{}', so TensorRT takes it for a scalar."
_DECLARE_RANK = "Unless it is one, export the model with that input's dimensions declared, even if all are dynamic."

_WIDE: dict[str, Sizes] = {
    "batch": (1, 2, 4),
    "channels": (3, 3, 3),
    "image": (128, 224, 256),
    "volume": (32, 32, 64),
    "audio": (8000, 16000, 32000),
    "length": (8, 32, 128),
}
_ONE: Sizes = (1, 1, 1)
# Tried in order until ONNX Runtime accepts one, so that a guess of ours is never blamed on the model.
GUESSES: list[dict[str, Sizes]] = [
    _WIDE,
    _WIDE | {"batch": _ONE},
    _WIDE | {"image": (224, 224, 224), "length": (16, 16, 16)},
    _WIDE | {"batch": _ONE, "image": (224, 224, 224), "length": (16, 16, 16)},
    *(
        _WIDE | {"batch": _ONE, "image": (size,) * 3, "length": (length,) * 3}
        for size, length in ((640, 1), (512, 512))
    ),
    _WIDE | {"batch": _ONE, "channels": _ONE, "image": (256, 256, 256), "length": (4, 4, 4)},
    dict.fromkeys(_WIDE, _ONE),
]


@dataclass(frozen=True)
class ShapePlan:
    shapes: dict[str, tuple[Shape, Shape, Shape]]  # of every input
    dynamic_inputs: list[str]
    guessed: dict[str, Sizes]  # the dimensions that nobody gave a size

    @property
    def profile(self) -> dict[str, list[list[int]]]:
        return {name: [list(shape) for shape in self.shapes[name]] for name in self.dynamic_inputs}

    def at(self, point: str) -> dict[str, Shape]:
        return {name: shapes[POINTS.index(point)] for name, shapes in self.shapes.items()}

    def describe_guesses(self) -> str:
        return ", ".join(f"{name} {'/'.join(map(str, dict.fromkeys(sizes)))}" for name, sizes in self.guessed.items())


def plan_shapes(
    inputs: Sequence[Input], entry: ModelEntry, sample_shapes: Sequence[Mapping[str, Shape]] = (), guess: int = 0
) -> ShapePlan:
    declared = {port.name: _declared_shape(port, entry, sample_shapes) for port in inputs}
    known = _sizes_from_samples(declared, sample_shapes) | entry.dims | _sizes_from_inputs(declared, entry)
    guessed: dict[str, Sizes] = {}

    def sizes_of(dimension: str, axis: int, rank: int) -> Sizes:
        terms = [term.strip() for term in dimension.split("+")]
        if dimension not in known and len(terms) > 1:  # such as "past_length + length"
            parts = [(int(term),) * 3 if term.isdecimal() else sizes_of(term, axis, rank) for term in terms]
            low, middle, high = map(sum, zip(*parts, strict=True))
            return low, middle, high
        return known.get(dimension) or guessed.setdefault(dimension, GUESSES[guess][_role(dimension, axis, rank)])

    shapes = {}
    for name, shape in declared.items():
        given = entry.inputs[name].shape if name in entry.inputs else None
        if given:
            shapes[name] = (tuple(given[0]), tuple(given[1]), tuple(given[2]))
            continue
        axes = [(n, n, n) if isinstance(n, int) else sizes_of(n, axis, len(shape)) for axis, n in enumerate(shape)]
        low, middle, high = (tuple(sizes[point] for sizes in axes) for point in range(3))
        shapes[name] = (low, middle, high)
    return ShapePlan(shapes, [port.name for port in inputs if port.is_dynamic], guessed)


def unused_settings(inputs: Sequence[Input], entry: ModelEntry) -> list[str]:
    """Return a sentence for each name in `inputs` or `dims` that the model does not have."""
    names = [port.name for port in inputs]
    dimensions = {
        term.strip()
        for port in inputs
        for size in named_axes(port.name, port.shape or [])
        if isinstance(size, str)
        for term in (size, *size.split("+"))
    }
    return [
        f"The config sets the {kind} '{name}', which this model does not have."
        + (did_you_mean(name, choices) or f" It has: {', '.join(sorted(choices)) or 'none'}.")
        for kind, given, choices in (("input", entry.inputs, names), ("dynamic dimension", entry.dims, dimensions))
        for name in given
        if name not in choices
    ]


def unknown_ranks(inputs: Sequence[Input]) -> list[str]:
    return [f"{_NO_RANK.format(port.name)} {_DECLARE_RANK}" for port in inputs if port.shape is None and port.is_plain]


def shape_fits(shape: Sequence[int], declared: Sequence[int | str | None]) -> bool:
    return len(shape) == len(declared) and all(
        size == fixed for size, fixed in zip(shape, declared, strict=True) if isinstance(fixed, int)
    )


def named_axes(input_name: str, shape: Sequence[int | str | None]) -> list[int | str]:
    return [f"{input_name}[{axis}]" if size in (None, "?", "-1") else size for axis, size in enumerate(shape)]


def _declared_shape(port: Input, entry: ModelEntry, samples: Sequence[Mapping[str, Shape]]) -> list[int | str]:
    given = entry.inputs[port.name].shape if port.name in entry.inputs else None
    if port.shape is not None:
        for shape in given or ():
            if not shape_fits(shape, port.shape):
                raise ModelProblem("config-shape-conflict", name=port.name, shape=str(shape), declared=str(port.shape))
        return named_axes(port.name, port.shape)
    example = given[0] if given else next((sample[port.name] for sample in samples if port.name in sample), ())
    if example:
        raise ModelProblem("input-rank-unknown", name=port.name, shape=str(list(example)))
    return []


def _sizes_from_inputs(declared: Mapping[str, list[int | str]], entry: ModelEntry) -> dict[str, Sizes]:
    """A shape given for one input also sizes the dimensions that it shares by name with the others."""
    return {
        dimension: (settings.shape[0][axis], settings.shape[1][axis], settings.shape[2][axis])
        for name, settings in entry.inputs.items()
        if settings.shape
        for axis, dimension in enumerate(declared.get(name, ()))
        if isinstance(dimension, str) and dimension not in entry.dims
    }


def _sizes_from_samples(
    declared: Mapping[str, list[int | str]], samples: Sequence[Mapping[str, Shape]]
) -> dict[str, Sizes]:
    seen = defaultdict(list)
    for sample in samples:
        for name, shape in sample.items():
            for dimension, size in zip(declared[name], shape, strict=False):
                if isinstance(dimension, str):
                    seen[dimension].append(size)
    return {name: (min(sizes), sorted(sizes)[len(sizes) // 2], max(sizes)) for name, sizes in seen.items()}


def _role(dimension: str, axis: int, rank: int) -> str:
    name = dimension.lower()
    is_named = not dimension.endswith("]")
    if is_named and "batch" in name:
        return "batch"
    if axis == rank - 1 and re.search("samples|audio|wav", name):
        return "audio"
    if is_named and re.search("seq|len|time|token|frame", name):
        return "length"
    if is_named and re.search("chan|^c$", name):
        return "channels"
    if is_named and re.search("height|width|^[hw]$", name) and rank < 5:
        return "image"
    if axis == 0:
        return "batch"
    if rank >= 4:
        return "channels" if axis == 1 else "image" if rank == 4 else "volume"
    return "length"
