"""Segmentation: how much do the engine's masks overlap the reference's?"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from trtbot.catalogue.wording import plural
from trtbot.compare.tasks.samples import Batch, Measurement, RowScore, UnsuitableMetric, class_axis, rows_of
from trtbot.config.outputs import OutputSettings
from trtbot.model.inputs.samples import Array

# A class that wins a few pixels by a hair loses them to rounding, and its IoU of 0 would drag the mean down.
_FEWEST_PIXELS = 64
_DRAWN_SIZE = 256


def measure(output: str, settings: OutputSettings, batches: Sequence[Batch]) -> Measurement:
    """Score the mean IoU over classes, with each class's pixels summed over the samples."""
    rows = []
    shared: Counter[int] = Counter()
    covered: Counter[int] = Counter()
    for row in rows_of(batches, output, fewest_axes=3):
        if row.expected[output].ndim < 2:
            raise UnsuitableMetric("a mask has at least two axes")
        if not row.expected[output].size:
            continue
        expected, actual, is_binary = _label_maps(row.expected[output], row.actual[output], settings)
        both = _pixels(expected[expected == actual])
        either = _pixels(expected) + _pixels(actual) - both
        if is_binary:
            del either[0]  # the background would hide a small mask that is wrong
        shared, covered = shared + both, covered + either
        if either:
            iou = _mean_iou(both, either)
            detail = f"IoU {iou:.3f}, with {np.mean(expected != actual):.2%} of its pixels changed"
            rows.append(RowScore(row, iou, detail, masks=(_to_draw(expected), _to_draw(actual))))
    if not rows:
        return Measurement(None, "its masks are empty", [])
    iou = _mean_iou(shared, covered)
    return Measurement(iou, f"the masks of {plural(len(rows), 'sample')} have a mean IoU of {iou:.4f}", rows)


def _label_maps(expected: Array, actual: Array, settings: OutputSettings) -> tuple[Array, Array, bool]:
    """Return each side's class at each pixel, and whether those are only "inside" and "outside"."""
    if settings.threshold is not None:
        return expected > settings.threshold, actual > settings.threshold, True
    if expected.dtype.kind != "f":
        return expected, actual, len(np.unique(expected[expected != 0])) <= 1
    axis = _guess_axis(expected.shape) if settings.axis is None else class_axis(settings.axis, expected)
    if axis is not None and expected.shape[axis] > 1:
        return expected.argmax(axis), actual.argmax(axis), False
    if expected.max() > 1 and np.array_equal(expected, expected.round()):  # labels that were cast to floats
        return expected.round(), np.nan_to_num(actual).round(), False
    threshold = 0.5 if expected.min() >= 0 and expected.max() <= 1 else 0.0  # probabilities, or logits
    return expected > threshold, actual > threshold, True


def _guess_axis(shape: tuple[int, ...]) -> int | None:
    if len(shape) < 4:
        return 0 if len(shape) == 3 else None
    is_channels_last = shape[1] == shape[2] != shape[-1] or 4 * shape[-1] < min(shape[1:-1])
    return len(shape) - 1 if is_channels_last else 1


def _pixels(labels: Array) -> Counter[int]:
    classes, counts = np.unique(labels, return_counts=True)
    return Counter(dict(zip(classes.astype(np.int64).tolist(), counts.tolist(), strict=True)))


def _mean_iou(shared: Counter[int], covered: Counter[int]) -> float:
    classes = [label for label, pixels in covered.items() if pixels >= _FEWEST_PIXELS] or list(covered)
    return float(np.mean([shared[label] / covered[label] for label in classes]))


def _to_draw(labels: Array) -> Array:
    plane = np.atleast_2d(labels.squeeze())
    plane = plane.reshape(-1, *plane.shape[-2:]).max(0)
    step = max(1, max(plane.shape) // _DRAWN_SIZE)
    return np.asarray(plane[::step, ::step]).astype(np.int32)
