"""Detectors: does the engine find the objects that the reference finds, and no others?"""

from collections.abc import Sequence

import numpy as np

from trtbot.catalogue.wording import plural
from trtbot.compare.tasks.boxes import Boxes, find_layout
from trtbot.compare.tasks.samples import Batch, Measurement, RowScore, rows_of
from trtbot.config.outputs import OutputSettings
from trtbot.model.inputs.samples import Array

# A raw head gives each object many boxes. Those that overlap this much are one detection, as after NMS.
_SAME_OBJECT = 0.7
_MOST_BOXES = 3000  # of one sample; matching takes quadratic time


def measure(output: str, settings: OutputSettings, batches: Sequence[Batch]) -> Measurement:
    """Score the matched detections as a share of the reference's plus the engine's extra ones."""
    samples = list(rows_of(batches, output, fewest_axes=3))
    layout = find_layout(output, settings, [row.expected for row in samples])
    layout = layout or find_layout(output, settings, [row.actual for row in samples])
    if layout is None:
        return Measurement(None, "it has no boxes", [])
    references = [_confident(layout.boxes(layout.table(row.expected)), settings) for row in samples]
    # Where the model has done its own NMS, a second box on one object is the engine's fault.
    is_raw = any(len(_after_nms(boxes)) < len(boxes) for boxes in references)
    rows, matched, total = [], 0, 0
    for row in samples:
        expected, actual = (layout.boxes(layout.table(side)) for side in (row.expected, row.actual))
        wanted, given = _confident(expected, settings), _confident(actual, settings)
        if is_raw:
            wanted, given = _after_nms(wanted), _after_nms(given)
        is_found, is_right = _matches(wanted, actual, settings), _matches(given, expected, settings)
        found, missed, extra = int(is_found.sum()), int((~is_found).sum()), int((~is_right).sum())
        if count := found + missed + extra:
            drawn = (np.column_stack([wanted.corners, is_found]), np.column_stack([given.corners, is_right]))
            rows.append(RowScore(row, found / count, f"{found} matched, {missed} missed, {extra} extra", boxes=drawn))
        matched, total = matched + found, total + count
    if not total:
        return Measurement(None, f"no box scores {settings.min_score:g} or more", [], layout.other_outputs)
    summary = f"{matched:,} of {plural(total, 'detection')} match on {plural(len(samples), 'sample')}"
    return Measurement(matched / total, summary, rows, layout.other_outputs)


def _confident(boxes: Boxes, settings: OutputSettings) -> Boxes:
    count = min(int(np.count_nonzero(boxes.scores >= settings.min_score)), _MOST_BOXES)
    return boxes[np.argsort(-boxes.scores, kind="stable")[:count]]


def _after_nms(boxes: Boxes) -> Boxes:
    """Thin out boxes that are sorted by score."""
    left = np.arange(len(boxes))
    kept: list[int] = []
    while left.size:
        best, left = left[0], left[1:]
        kept.append(best)
        overlaps = _iou(boxes.corners[best], boxes.corners[left]) > _SAME_OBJECT
        left = left[~(overlaps & (boxes.classes[left] == boxes.classes[best]))]
    return boxes[np.array(kept, dtype=np.intp)]


def _matches(detections: Boxes, others: Boxes, settings: OutputSettings) -> Array:
    """Tell which detections have a box of their own on the other side.

    That box may score under `min_score` or lose in NMS: rounding moves boxes across both lines.
    """
    others = others[(others.scores > 0) & (others.scores >= settings.min_score - settings.score_tolerance)]
    is_free, is_matched = np.ones(len(others), bool), np.zeros(len(detections), bool)
    for index in range(len(detections) if len(others) else 0):
        is_alike = is_free & (others.classes == detections.classes[index])
        is_alike &= np.abs(others.scores - detections.scores[index]) <= settings.score_tolerance
        overlaps = np.where(is_alike, _iou(detections.corners[index], others.corners), -1)
        if overlaps[best := overlaps.argmax()] >= settings.iou:
            is_free[best], is_matched[index] = False, True
    return is_matched


def _iou(box: Array, others: Array) -> Array:
    def area(corners: Array) -> Array:
        return np.asarray(np.clip(corners[..., 2:] - corners[..., :2], 0, None).prod(-1))

    shared = area(np.concatenate([np.maximum(box[:2], others[:, :2]), np.minimum(box[2:], others[:, 2:])], axis=1))
    covered = area(box) + area(others) - shared
    # A box that was clipped to the image's edge can have no area, and still be the same box.
    return np.where(covered > 0, shared / np.maximum(covered, 1e-30), np.isclose(box, others, 0.01, 0.01).all(1))
