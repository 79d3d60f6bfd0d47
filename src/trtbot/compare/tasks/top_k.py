"""Classifiers and language models: is the reference's best class among the engine's k best?"""

from collections.abc import Sequence

import numpy as np

from trtbot.catalogue.wording import plural
from trtbot.compare.tasks.samples import Batch, Measurement, RowScore, UnsuitableMetric, class_axis, rows_of
from trtbot.config.outputs import OutputSettings
from trtbot.model.inputs.samples import Array


def measure(output: str, settings: OutputSettings, batches: Sequence[Batch]) -> Measurement:
    holds_scores = batches[0].expected[output].dtype.kind == "f"
    decide = _by_scores if holds_scores else _by_indices
    rows, agreeing, total = [], 0, 0
    for row in rows_of(batches, output, fewest_axes=2 if holds_scores else 1):
        if not row.expected[output].size:
            continue
        wanted, given, agrees = decide(row.expected[output], row.actual[output], settings)
        first = int(np.argmin(agrees))
        detail = f"class {given[first]} in place of {wanted[first]}"
        if agrees.size > 1:
            detail = f"{agrees.size - agrees.sum():,} of {agrees.size:,} positions differ, the first with {detail}"
        rows.append(RowScore(row, float(agrees.mean()), detail))
        agreeing, total = agreeing + int(agrees.sum()), total + agrees.size
    if not total:
        return Measurement(None, "it is empty", [])
    judged = plural(len(rows), "sample")
    if total != len(rows):
        judged = f"{total:,} positions in {judged}"
    return Measurement(agreeing / total, f"top-{settings.k} agrees on {agreeing:,} of {judged}", rows)


def _by_scores(expected: Array, actual: Array, settings: OutputSettings) -> tuple[Array, Array, Array]:
    # A head that ends in a convolution gives [batch, classes, 1, 1].
    last_long_axis = max((axis for axis, size in enumerate(expected.shape) if size > 1), default=-1)
    axis = class_axis(last_long_axis if settings.axis is None else settings.axis, expected)
    classes = expected.shape[axis]
    if classes <= settings.k:
        raise UnsuitableMetric(f"axis {axis} has {plural(classes, 'score')}, so the top {settings.k} always agree")
    expected, actual = (np.moveaxis(side, axis, -1).reshape(-1, classes) for side in (expected, actual))
    best = np.argpartition(-actual.astype(np.float32), settings.k - 1, axis=1)[:, : settings.k]
    # By the reference's score and not its index, so that either of two classes that it ties is right.
    agrees = np.take_along_axis(expected, best, 1).max(1) == expected.max(1)
    return expected.argmax(1), actual.argmax(1), agrees


def _by_indices(expected: Array, actual: Array, settings: OutputSettings) -> tuple[Array, Array, Array]:
    """Judge a model that ends in ArgMax or TopK."""
    if settings.k == 1:
        return expected.ravel(), actual.ravel(), (expected == actual).ravel()
    if expected.ndim < 2 or expected.shape[-1] < settings.k:
        raise UnsuitableMetric(f"it holds fewer than {settings.k} indices for each sample")
    expected, actual = (side.reshape(-1, side.shape[-1]) for side in (expected, actual))
    return expected[:, 0], actual[:, 0], (actual[:, : settings.k] == expected[:, :1]).any(1)
