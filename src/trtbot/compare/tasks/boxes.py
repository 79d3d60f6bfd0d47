"""Reads a detector's outputs as boxes, scores and classes. Exporters lay them out in several ways."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trtbot.compare.tasks.samples import UnsuitableMetric
from trtbot.config.outputs import OutputSettings
from trtbot.errors import did_you_mean
from trtbot.model.inputs.samples import Array

Outputs = Mapping[str, Array]
_MOST_VALUES_READ = 4_000_000


@dataclass(frozen=True)
class Boxes:
    corners: Array  # a row of left, top, right and bottom for each box
    scores: Array
    classes: Array

    def __getitem__(self, chosen: Array) -> "Boxes":
        return Boxes(self.corners[chosen], self.scores[chosen], self.classes[chosen])

    def __len__(self) -> int:
        return len(self.scores)


@dataclass(frozen=True)
class Layout:
    """Where things are in a table with a row for each box, made of the outputs side by side."""

    output: str
    scores_output: str | None = None
    labels_output: str | None = None
    count_output: str | None = None
    is_transposed: bool = False
    box_column: int = 0
    score_columns: tuple[int, int] = (4, 5)  # first and last + 1; with several, the best one gives the class
    class_column: int | None = None
    objectness_column: int | None = None
    are_logits: bool = False
    background: int | None = None  # among the score columns
    box_format: str = "xyxy"

    @property
    def other_outputs(self) -> set[str]:
        return {name for name in (self.scores_output, self.labels_output, self.count_output) if name}

    def table(self, outputs: Outputs) -> Array:
        values = outputs[self.output].astype(np.float32)
        values = np.swapaxes(values, -1, -2) if self.is_transposed else values
        columns = [values.reshape(-1, values.shape[-1])]
        count = len(columns[0])
        for name in filter(None, (self.scores_output, self.labels_output)):
            other = outputs[name].astype(np.float32)
            if other.ndim == 3 and other.shape[1] != count == other.shape[2]:  # [batch, classes, boxes]
                other = np.swapaxes(other, 1, 2)
            if other.size % max(count, 1) or bool(count) != bool(other.size):
                raise UnsuitableMetric(f"it has {count:,} boxes, and '{name}' has the shape {list(other.shape)}")
            columns.append(other.reshape(count, other.size // max(count, 1)))
        table = np.concatenate(columns, axis=1)
        if self.count_output and outputs[self.count_output].size == 1:  # the rest is padding
            table = table[: max(0, int(outputs[self.count_output].item()))]
        return np.asarray(np.nan_to_num(table))

    def boxes(self, table: Array) -> Boxes:
        if not len(table):
            return Boxes(np.zeros((0, 4)), np.zeros(0), np.zeros(0))
        scores = self.probabilities(table)
        if self.background is not None:
            scores[:, self.background] = 0
        if self.objectness_column is not None:
            scores *= table[:, self.objectness_column, None]
        classes = scores.argmax(1) if self.class_column is None else table[:, self.class_column].round()
        first, second = np.split(table[:, self.box_column : self.box_column + 4], 2, axis=1)
        corners = {
            "xyxy": (first, second),
            "xywh": (first, first + second),
            "cxcywh": (first - second / 2, first + second / 2),
        }[self.box_format]
        return Boxes(np.concatenate(corners, axis=1), scores.max(1), classes)

    def probabilities(self, table: Array) -> Array:
        scores = table[:, slice(*self.score_columns)].astype(np.float64)
        if not self.are_logits:
            return scores
        if self.background is None:
            return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))  # a sigmoid that cannot overflow
        powers = np.exp(scores - scores.max(1, keepdims=True))
        return np.asarray(powers / powers.sum(1, keepdims=True))


def find_layout(output: str, settings: OutputSettings, references: Sequence[Outputs]) -> Layout | None:
    """Tell the layout from the reference's values. Return None if it has no box on any sample."""
    first = max(references, key=lambda outputs: outputs[output].size)
    shape = first[output].shape
    if len(shape) < 2:
        raise UnsuitableMetric("boxes have at least two axes")
    for name in filter(None, (settings.scores, settings.labels)):
        if name not in first:
            raise UnsuitableMetric(f"the model has no output '{name}'.{did_you_mean(name, first)}".rstrip("."))
    layout = _with_other_outputs(output, settings, first)
    enough = references[: max(1, _MOST_VALUES_READ // max(first[output].size, 1))]
    tables = [table for outputs in (first, *enough) if len(table := layout.table(outputs))]
    if not tables:
        return None
    table = np.concatenate(tables)
    layout = _with_columns(layout, table, own_columns=shape[-2 if layout.is_transposed else -1])
    layout = _with_background(layout, table)
    if settings.box_format:
        return replace(layout, box_format=settings.box_format)
    boxes = layout.boxes(table)
    corners = boxes.corners[boxes.scores >= min(settings.min_score, boxes.scores.max())]
    # One large box reads well either way, so a raw head's unlikely boxes count too. They are seldom far from right.
    is_in_order = (corners[:, 2:] >= corners[:, :2]).all() and np.mean(
        boxes.corners[:, 2:] >= boxes.corners[:, :2]
    ) > 0.9
    return replace(layout, box_format="xyxy" if is_in_order else "cxcywh")


def _with_other_outputs(output: str, settings: OutputSettings, outputs: Outputs) -> Layout:
    shape = outputs[output].shape
    others = {name: values for name, values in outputs.items() if name != output}
    count = next((name for name in others if re.search("num|count", name, re.I) and others[name].size == 1), None)
    if shape[-1] not in (4, 5) and not settings.scores:
        # A raw head may be [batch, 4 + classes, anchors]. A list of finished boxes may have fewer rows than columns.
        is_transposed = len(shape) > 2 and 4 < shape[-2] < shape[-1] and shape[-1] > 7
        return Layout(output, labels_output=settings.labels, count_output=count, is_transposed=is_transposed)
    boxes = int(np.prod(shape[:-1]))
    alongside = {name: values for name, values in others.items() if boxes in values.shape[:3] and name != count}
    floats = [name for name, values in alongside.items() if values.dtype.kind == "f" and values.ndim <= 3]
    scores = settings.scores
    if not scores and shape[-1] == 4:
        scores = _pick(floats, "score|conf|logit|prob") or (floats[0] if len(floats) == 1 else None)
        if not scores:
            raise UnsuitableMetric("it holds boxes alone, so name the output that has their scores with `scores`")
    one_each = [name for name, values in alongside.items() if values.size == boxes and name != scores]
    integers = [name for name in one_each if others[name].dtype.kind in "iu"]
    labels = settings.labels or _pick(one_each, "label|class|cls") or (integers[0] if len(integers) == 1 else None)
    return Layout(output, scores, labels, count)


def _pick(names: Sequence[str], pattern: str) -> str | None:
    return next((name for name in names if re.search(pattern, name, re.IGNORECASE)), None)


def _with_columns(layout: Layout, table: Array, own_columns: int) -> Layout:
    is_share = np.asarray(((table >= 0) & (table <= 1)).all(0))
    is_whole = np.asarray((table == table.round()).all(0))
    end = table.shape[1] - bool(layout.labels_output)
    layout = replace(layout, class_column=end if layout.labels_output else None)
    if layout.scores_output:
        return replace(layout, score_columns=(own_columns, end), are_logits=not is_share[own_columns:end].all())
    if end == 7 and is_whole[0] and is_whole[5] and is_share[6] and not is_whole[6]:  # image, box, class, score
        return replace(layout, box_column=1, score_columns=(6, 7), class_column=5)
    if end == 7 and is_whole[0] and is_whole[1] and is_share[2] and not is_whole[2]:  # image, class, score, box
        return replace(layout, box_column=3, score_columns=(2, 3), class_column=1)
    if end == 6 and is_whole[0] and is_share[1] and not is_share[4]:  # class, score, box
        return replace(layout, box_column=2, score_columns=(1, 2), class_column=0)
    if end < 5 or not is_share[4]:
        raise UnsuitableMetric("no score from 0 to 1 follows each box, so name the output that has them with `scores`")
    if end > 5 and is_whole[5] and not layout.is_transposed:  # box, score, class
        return replace(layout, class_column=5)
    # Keypoints or mask coefficients may follow the scores.
    end = next((column for column in range(5, end) if not is_share[column]), end)
    # Class scores that assume an object stay high where there is none.
    has_objectness = end > 5 and np.median(table[:, 5:end].max(1)) > max(0.05, 10 * np.median(table[:, 4]))
    if has_objectness:
        return replace(layout, score_columns=(5, end), objectness_column=4)
    return replace(layout, score_columns=(4, end))


def _with_background(layout: Layout, table: Array) -> Layout:
    """Find a "no object" class, which is first in SSD and last in DETR, and which most boxes are sure of."""
    scores = layout.probabilities(table)
    if scores.shape[1] < 2 or not layout.scores_output:
        return layout
    for column in (scores.shape[1] - 1, 0):
        if np.mean((scores.argmax(1) == column) & (scores[:, column] > 0.5)) > 0.5:
            return replace(layout, background=column)
    return layout
