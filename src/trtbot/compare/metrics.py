"""Distances between two arrays of the same shape."""

import math
from dataclasses import dataclass

import numpy as np

from trtbot.model.inputs.samples import Array

# An output that is zero in exact arithmetic holds only rounding, which no relative error can judge.
_SMALLEST_MAGNITUDE = 1e-5
# Attention masks and masked logits hold values like -3.4e38, which FP16 turns into -65504 or minus infinity.
_MASKED = 1e9
_FP16_NEAR_MAX = 6e4
_FEWEST_PER_SLICE = 32


@dataclass(frozen=True)
class Difference:
    """Two float arrays, with the elements that are not ordinary numbers in both set to zero."""

    expected: Array
    actual: Array
    stray_non_finite: int  # elements where only one side is NaN or infinite, or they are so in different ways
    comparable: int

    @classmethod
    def between(cls, expected: Array, actual: Array) -> "Difference":
        expected, actual = expected.astype(np.float64), actual.astype(np.float64)
        same_nan = np.isnan(expected) & np.isnan(actual)
        both_masked = (np.abs(expected) >= _MASKED) & (np.abs(actual) >= _FP16_NEAR_MAX) & (expected < 0) & (actual < 0)
        agreed = same_nan | both_masked | (np.isinf(expected) & (expected == actual))
        ordinary = np.isfinite(expected) & np.isfinite(actual) & ~agreed
        return cls(
            np.where(ordinary, expected, 0),
            np.where(ordinary, actual, 0),
            stray_non_finite=int(np.count_nonzero(~ordinary & ~agreed)),
            comparable=expected.size - int(np.count_nonzero(same_nan)),
        )

    @property
    def relative_l2(self) -> float:
        if not self.expected.size:
            return 0.0
        return min(float(_rms(self.actual - self.expected) / max(_rms(self.expected), _SMALLEST_MAGNITUDE)), 1e30)

    @property
    def largest(self) -> float:
        return float(np.abs(self.actual - self.expected).max(initial=0))

    def slice_errors(self, axis: int, smallest_magnitude: float) -> Array | None:
        """Return the relative error of each slice along an axis, if slices are large enough to mean something."""
        if self.expected.shape[axis] < 2 or self.expected.size < _FEWEST_PER_SLICE * self.expected.shape[axis]:
            return None
        others = tuple(other for other in range(self.expected.ndim) if other != axis)
        errors: Array = _rms(self.actual - self.expected, others) / np.maximum(
            _rms(self.expected, others), smallest_magnitude
        )
        return errors


def share_that_differs(expected: Array, actual: Array) -> float:
    return float(np.count_nonzero(expected != actual)) / max(expected.size, 1)


def score_gap(scores: Array, axis: int, expected: Array, actual: Array) -> float:
    """Return how far the scores at the engine's indices are from those at the reference's, relative to their scale."""
    ranked_shape = [*scores.shape]
    ranked_shape[axis] = -1
    if not expected.size or actual.min() < 0 or actual.max() >= scores.shape[axis]:
        return math.inf
    chosen = actual.reshape(ranked_shape).astype(np.int64)
    if (np.diff(np.sort(chosen, axis), axis=axis) == 0).any():
        return math.inf  # one index twice is never a tie
    finite = np.nan_to_num(scores.astype(np.float64), posinf=0, neginf=0)
    wanted = np.take_along_axis(finite, expected.reshape(ranked_shape).astype(np.int64), axis)
    scale = np.maximum(
        np.maximum(np.abs(wanted), _rms(np.where(np.abs(finite) < _MASKED, finite, 0))), _SMALLEST_MAGNITUDE
    )
    return float((np.abs(np.take_along_axis(scores.astype(np.float64), chosen, axis) - wanted) / scale).max())


def _rms(values: Array, axes: tuple[int, ...] | None = None) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(np.sqrt(np.mean(np.square(values), axis=axes)))
