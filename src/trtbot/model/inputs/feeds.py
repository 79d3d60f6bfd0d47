"""The sets of inputs that the engine and the reference both run: the user's samples, and the profiles' points."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from trtbot.config import ModelEntry
from trtbot.model.facts import Input
from trtbot.model.inputs.samples import Sample
from trtbot.model.inputs.values import make_inputs
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.dimensions import Shape, resolve, shapes_at
from trtbot.model.shapes.plan import ShapePlan
from trtbot.results import Record


class Feed(Record):
    label: str  # "min", "opt", "max" or a sample's name
    files: dict[str, Path]  # a .npy file for each input
    digest: str
    is_opt: bool = False  # has the shapes that are timed
    is_sample: bool = False
    profile: int = 0
    rows: list[str] = []  # the names of a sample's items, where it has them

    @property
    def is_typical(self) -> bool:
        """A sample, the opt shape or a way through an If, and so not just an end of the profile."""
        return self.is_opt or self.is_sample or "=" in self.label


@dataclass(frozen=True)
class _Wanted:
    label: str
    profile: int
    shapes: Mapping[str, Shape]
    sample: Sample | None = None
    values: Mapping[str, float] = field(default_factory=dict)


def write_feeds(
    inputs: Sequence[Input],
    entry: ModelEntry,
    plans: Sequence[ShapePlan],
    samples: Sequence[Sample],
    folder: Path,
    seed: int = 0,
) -> list[Feed]:
    """Write each sample, then one feed for each point of a profile that no sample has, and one for each branch."""
    feeds = []
    for index, wanted in enumerate(_wanted(plans, samples)):
        source = wanted.sample or next(iter(samples), None)
        arrays = make_inputs(
            inputs, entry, wanted.shapes, source.arrays if source else {}, wanted.values, [seed, index]
        )
        digest, files = hashlib.sha256(), {}
        for position, (name, array) in enumerate(arrays.items()):
            files[name] = folder / f"input-{index}-{position}.npy"
            np.save(files[name], array, allow_pickle=False)
            digest.update(f"{name} {array.dtype} {array.shape}".encode())
            digest.update(array.tobytes())
        feed = Feed(label=wanted.label, files=files, digest=digest.hexdigest(), profile=wanted.profile)
        feed.is_opt = not wanted.profile and not wanted.values and wanted.shapes == plans[0].at("opt")
        feed.is_sample = wanted.sample is not None
        feed.rows = list(wanted.sample.rows) if wanted.sample else []
        feeds.append(feed)
    return feeds


def point_label(point: str, profile: int) -> str:
    return f"{point} of profile {profile + 1}" if profile else point


def check_input_sizes(inputs: Sequence[Input], plan: ShapePlan, limit: int) -> None:
    for port in inputs:
        shape = plan.at("max")[port.name]
        if math.prod(shape) * (np.dtype(port.dtype).itemsize if port.is_plain else 1) > limit:
            raise ModelProblem(
                "limit-tensor-size/input", name=port.name, shape=str(list(shape)), limit=f"{limit / 2**30:,.1f}"
            )


def _wanted(plans: Sequence[ShapePlan], samples: Sequence[Sample]) -> Iterator[_Wanted]:
    placed = [_placed(sample, plans) for sample in samples]
    yield from placed
    for number, plan in enumerate(plans):
        covered = [each.shapes for each in placed if each.profile == number]
        for point in ("opt", "min", "max"):
            if plan.at(point) not in covered and point not in plan.left_out:
                covered.append(plan.at(point))
                yield _Wanted(point_label(point, number), number, plan.at(point))
        for branch in plan.branches:
            label = f"{point_label(branch.point, number)} with {branch.input}={branch.value:g}"
            yield _Wanted(label, number, plan.at(branch.point), values={branch.input: branch.value})


def _placed(sample: Sample, plans: Sequence[ShapePlan]) -> _Wanted:
    """Find a sample's profile. The inputs that it leaves out follow it in the dimensions that they share."""
    own = sample.shapes
    for number, plan in enumerate(plans):
        if plan.holds(own):
            pairs = (pair for name, shape in own.items() for pair in zip(plan.axes[name], shape, strict=True))
            seen = {dimension: size for dimension, size in pairs if isinstance(dimension, str)}
            sizes = plan.point("opt") | seen
            rules = {name: rule for name, rule in plan.rules.items() if name not in seen}
            return _Wanted(sample.label, number, shapes_at(plan.axes, resolve(sizes, rules) or sizes) | own, sample)
    name = next(name for name, shape in own.items() if not plans[0].holds({name: shape}))
    low, _, high = plans[0].shapes[name]
    values = {"shape": own[name], "low": low, "high": high}
    raise ModelProblem(
        "sample-unusable/outside-profile",
        sample=sample.label,
        name=name,
        **{k: str(list(v)) for k, v in values.items()},
    )
