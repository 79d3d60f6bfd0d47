"""Encoders: does each sample's embedding point the way that the reference's does?"""

from collections.abc import Sequence

import numpy as np

from trtbot.catalogue.wording import plural
from trtbot.compare.tasks.samples import Batch, Measurement, RowScore, UnsuitableMetric, rows_of
from trtbot.config.outputs import OutputSettings


def measure(output: str, settings: OutputSettings, batches: Sequence[Batch]) -> Measurement:
    """Score the worst sample, since a mean would hide one wrong embedding among many."""
    rows = []
    for row in rows_of(batches, output):
        expected, actual = (
            np.nan_to_num(side[output].astype(np.float64).ravel()) for side in (row.expected, row.actual)
        )
        if expected.size == 1:
            raise UnsuitableMetric("it holds one number for each sample, and one number has no direction")
        if not expected.any() and not actual.any():
            continue
        lengths = np.linalg.norm(expected) * np.linalg.norm(actual)
        cosine = min(float(expected @ actual / lengths), 1.0) if 0 < lengths < np.inf else 0.0
        rows.append(RowScore(row, cosine, f"cosine {cosine:.6f}"))
    if not rows:
        return Measurement(None, "it is empty or zero", [])
    lowest = min(row.value for row in rows)
    return Measurement(lowest, f"the lowest cosine of {plural(len(rows), 'sample')} is {lowest:.6f}", rows)
