"""What a task metric takes and gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from trtbot.model.inputs.samples import Array


class UnsuitableMetric(Exception):  # noqa: N818 - it becomes a diagnosis
    """The output's shape or type does not fit the metric. The message ends the sentence "It cannot judge it: ..."."""


@dataclass(frozen=True)
class Batch:
    """Both sides' outputs for one feed."""

    label: str
    names: Sequence[str]  # of the sample in each row; one that fills up a batch repeats its name
    expected: Mapping[str, Array]
    actual: Mapping[str, Array]


@dataclass(frozen=True)
class Row:
    """Both sides' outputs for one sample. They keep their batch axis, so axes count as they do in the model."""

    name: str
    feed: str
    index: int
    expected: Mapping[str, Array]
    actual: Mapping[str, Array]


@dataclass(frozen=True)
class RowScore:
    row: Row
    value: float  # 1 where both sides agree
    detail: str
    # To draw, for the reference and for the engine: label maps, or boxes as rows of corners and a matched flag.
    masks: tuple[Array, Array] | None = None
    boxes: tuple[Array, Array] | None = None


@dataclass(frozen=True)
class Measurement:
    value: float | None  # None where the samples gave nothing to compare; the summary says why
    summary: str
    rows: list[RowScore]
    also_judged: set[str] = field(default_factory=set)  # other outputs that are part of this one's answer


def rows_of(batches: Sequence[Batch], output: str, fewest_axes: int = 2) -> Iterator[Row]:
    """Yield each sample once. Where `output` has no batch axis, its feed counts as one sample."""
    seen = set()
    for batch in batches:
        size, values = len(batch.names), batch.expected[output]
        if values.ndim < fewest_axes or len(values) != size or len(batch.actual[output]) != size:
            yield Row(batch.names[0] if size == 1 else batch.label, batch.label, 0, batch.expected, batch.actual)
            continue
        for index, name in enumerate(batch.names):
            if name not in seen:
                seen.add(name)
                yield Row(name, batch.label, index, _row(batch.expected, index, size), _row(batch.actual, index, size))


def class_axis(axis: int, values: Array) -> int:
    if not -values.ndim <= axis < values.ndim:
        raise UnsuitableMetric(f"it has no axis {axis}")
    return axis % values.ndim


def _row(outputs: Mapping[str, Array], index: int, size: int) -> dict[str, Array]:
    return {name: array[index : index + 1] if array.shape[:1] == (size,) else array for name, array in outputs.items()}
