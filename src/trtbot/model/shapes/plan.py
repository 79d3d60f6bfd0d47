"""Chooses the min, opt and max shape of every input: from the config, from the samples, or by a stated guess."""

from collections.abc import Mapping, Sequence

from trtbot.config import ModelEntry
from trtbot.errors import did_you_mean
from trtbot.model.facts import Input
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.dimensions import (
    DEFAULTS,
    Role,
    Rule,
    Shape,
    Sizes,
    likely_rules,
    named_axes,
    resolve,
    roles_of,
    shapes_at,
)
from trtbot.results import Record

POINTS = ("min", "opt", "max")
_SMALLEST_HALVED = 128
_NO_RANK = "The model declares no shape for the input '{}', so TensorRT takes it for a scalar."
_DECLARE_RANK = "Unless it is one, export the model with that input's dimensions declared, even if all are dynamic."


class Branch(Record):
    """One more run, with another value for an input that decides an If or a size."""

    input: str
    value: float
    point: str


class ShapePlan(Record):
    """One profile. It starts as a guess, which the solver corrects if the model refuses it."""

    axes: dict[str, list[int | str]]
    sizes: dict[str, Sizes]  # of every dynamic dimension
    given: list[str] = []  # the dimensions that the user has sized
    roles: dict[str, Role] = {}
    rules: dict[str, Rule] = {}
    sampled: dict[str, tuple[int, int]] = {}  # the span that the samples need
    frozen: dict[str, str] = {}  # dimensions that turned out unable to vary, and the node that refuses others
    left_out: list[str] = []  # corners of the samples' span that the model cannot run
    branches: list[Branch] = []
    remarks: list[str] = []

    @property
    def shapes(self) -> dict[str, tuple[Shape, Shape, Shape]]:
        low, middle, high = map(self.at, POINTS)
        return {name: (low[name], middle[name], high[name]) for name in self.axes}

    @property
    def dynamic_inputs(self) -> list[str]:
        return [name for name, own in self.axes.items() if any(isinstance(size, str) for size in own)]

    @property
    def guessed(self) -> dict[str, Sizes]:
        """The dimensions that nobody gave a size, and that follow no other."""
        return {name: sizes for name, sizes in self.sizes.items() if name not in self.given and name not in self.rules}

    @property
    def profile(self) -> dict[str, list[list[int]]]:
        shapes = self.shapes
        return {name: [list(shape) for shape in shapes[name]] for name in self.dynamic_inputs}

    def at(self, point: str) -> dict[str, Shape]:
        return shapes_at(self.axes, self.point(point))

    def point(self, point: str) -> dict[str, int]:
        return {name: sizes[POINTS.index(point)] for name, sizes in self.sizes.items()}

    def holds(self, shapes: Mapping[str, Shape]) -> bool:
        return all(
            len(shape) == len(self.axes[name]) and all(a <= n <= b for a, n, b in zip(low, shape, high, strict=True))
            for name, shape in shapes.items()
            for low, _, high in [self.shapes[name]]
        )

    def required_span(self, name: str, axis: int) -> tuple[int, int | None]:
        """Return the sizes that the model or the user allows on an axis. A guess sets no bounds."""
        size = self.axes[name][axis]
        if isinstance(size, int):
            return size, size
        return (self.sizes[size][0], self.sizes[size][2]) if size in self.given else (1, None)

    def halved(self) -> "ShapePlan":
        """Return the plan with its large guesses at half their size, as far as the samples allow."""
        large = [
            name for name, sizes in self.guessed.items() if sizes[2] >= _SMALLEST_HALVED and name not in self.sampled
        ]
        points = (self.point(point) | {name: self.point(point)[name] // 2 for name in large} for point in POINTS)
        low, opt, high = (resolve(point, self.rules) or point for point in points)
        return self.model_copy(update={"sizes": {name: (low[name], opt[name], high[name]) for name in self.sizes}})

    def describe_guesses(self) -> str:
        return ", ".join(f"{name} {'/'.join(map(str, dict.fromkeys(sizes)))}" for name, sizes in self.guessed.items())


def plan_shapes(
    inputs: Sequence[Input],
    entry: ModelEntry,
    sample_shapes: Sequence[Mapping[str, Shape]] = (),
    widen: bool = True,
    defaults: Mapping[str, Sizes] | None = None,
) -> ShapePlan:
    """With `widen`, samples extend the default sizes. Without it, the profile spans them and no more."""
    axes = {port.name: _declared_shape(port, entry, sample_shapes) for port in inputs}
    roles = roles_of(inputs, axes)
    rules = likely_rules(inputs, axes, roles)
    given = _given_sizes(axes, entry)
    seen = [_sizes_in(axes, shapes) for shapes in sample_shapes]
    rules = {name: rule for name, rule in rules.items() if name not in given and _fits_samples(name, rule, seen)}
    used = {size for own in axes.values() for size in own if isinstance(size, str)}
    used |= {term for rule in rules.values() for term in rule.terms}
    # One real sample is opt, since sizes picked one by one need not fit together.
    middle = sorted(seen, key=lambda sizes: sum(sizes.values()))[len(seen) // 2] if seen else {}
    sampled = {name: (min(found), max(found)) for name in used if (found := [s[name] for s in seen if name in s])}

    def sizes_of(name: str) -> Sizes:
        if name in given:
            return given[name]
        low, opt, high = (defaults or {}).get(name, DEFAULTS[roles[name]])
        if name not in sampled:
            return low, opt, high
        least, most = sampled[name]
        if widen and roles[name] != "channels":
            least, most = min(least, low), max(most, high)
        return least, middle.get(name, sampled[name][1]), most

    free = {name: sizes_of(name) for name in dict.fromkeys([*roles, *given]) if name in used}
    points = [resolve({name: sizes[at] for name, sizes in free.items()}, rules) for at in range(3)]
    low, opt, high = (point or {name: sizes[at] for name, sizes in free.items()} for at, point in enumerate(points))
    return ShapePlan(
        axes=axes,
        sizes={name: (low[name], opt[name], high[name]) for name in free},
        given=[name for name in given if name in used],
        roles={name: roles.get(name, "length") for name in free},
        rules=rules if all(points) else {},
        sampled=sampled,
    )


def unused_settings(inputs: Sequence[Input], entry: ModelEntry) -> list[str]:
    """Return a sentence for each name in `inputs` or `dims` that the model does not have."""
    names = [port.name for port in inputs]
    axes = {port.name: named_axes(port.name, port.shape or []) for port in inputs}
    dimensions = set(roles_of(inputs, axes))
    places = {f"{name}[{axis}]" for name, own in axes.items() for axis, size in enumerate(own) if isinstance(size, str)}
    wanted = dict.fromkeys(name for dims in (entry.dims, *entry.profiles) for name in dims if name not in places)
    return [
        f"The config sets the {kind} '{name}', which this model does not have."
        + (did_you_mean(name, choices) or f" It has: {', '.join(sorted(choices)) or 'none'}.")
        for kind, given, choices in (("input", entry.inputs, names), ("dynamic dimension", wanted, dimensions))
        for name in given
        if name not in choices
    ]


def unknown_ranks(inputs: Sequence[Input]) -> list[str]:
    return [f"{_NO_RANK.format(port.name)} {_DECLARE_RANK}" for port in inputs if port.shape is None and port.is_plain]


def shape_fits(shape: Sequence[int], declared: Sequence[int | str | None]) -> bool:
    return len(shape) == len(declared) and all(
        size == fixed for size, fixed in zip(shape, declared, strict=True) if isinstance(fixed, int)
    )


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


def _given_sizes(axes: dict[str, list[int | str]], entry: ModelEntry) -> dict[str, Sizes]:
    """Sizes for one input's axis also size the dimension that it shares by name. Where they clash, it is renamed."""
    given = dict(entry.dims)
    for name, own in axes.items():
        shape = entry.inputs[name].shape if name in entry.inputs else None
        for axis, dimension in enumerate(own):
            place = f"{name}[{axis}]"
            sizes = (shape[0][axis], shape[1][axis], shape[2][axis]) if shape else entry.dims.get(place)
            if sizes and isinstance(dimension, str) and given.setdefault(dimension, sizes) != sizes:
                own[axis], given[place] = place, sizes
    return given


def _sizes_in(axes: Mapping[str, list[int | str]], shapes: Mapping[str, Shape]) -> dict[str, int]:
    pairs = (pair for name, shape in shapes.items() for pair in zip(axes[name], shape, strict=False))
    return {dimension: size for dimension, size in pairs if isinstance(dimension, str)}


def _fits_samples(name: str, rule: Rule, seen: Sequence[Mapping[str, int]]) -> bool:
    return all((resolve(sizes, {name: rule}) or {}).get(name) == sizes[name] for sizes in seen if name in sizes)
