import numpy as np
import pytest

from trtbot.compare.tasks import cosine, mask_iou, top_k
from trtbot.compare.tasks.samples import Batch, UnsuitableMetric
from trtbot.config.outputs import OutputSettings


def measured(module, expected, actual, names=None, **settings):
    expected, actual = np.asarray(expected), np.asarray(actual)
    batch = Batch("feed", names or [f"s{n}" for n in range(len(expected))], {"y": expected}, {"y": actual})
    return module.measure("y", OutputSettings(metric=module.__name__.rpartition(".")[2], **settings), [batch])


def wrong(measurement):
    return {row.row.name: row.detail for row in measurement.rows if row.value < 1}


@pytest.mark.parametrize("shape", [(200, 10), (200, 10, 1, 1)])
def test_top_1_counts_samples_and_names_those_that_differ(shape):
    expected = np.eye(10)[np.arange(200) % 10] + np.linspace(0, 0.5, 10)
    actual = expected + 0.01
    actual[[7, 150], 9] = 5
    found = measured(top_k, expected.reshape(shape), actual.reshape(shape))
    assert (found.value, found.summary) == (0.99, "top-1 agrees on 198 of 200 samples")
    assert wrong(found) == {"s7": "class 9 in place of 7", "s150": "class 9 in place of 0"}
    assert measured(top_k, expected.reshape(shape), actual.reshape(shape), k=2).value == 1


def test_a_sample_that_fills_up_a_batch_counts_once():
    found = measured(top_k, np.eye(3)[[0, 1, 1, 1]], np.eye(3)[[0, 2, 2, 2]], names=["a", "b", "b", "b"])
    assert found.summary == "top-1 agrees on 1 of 2 samples"


def test_either_class_of_an_exact_tie_agrees_but_an_engine_that_ties_everything_does_not():
    assert measured(top_k, [[0.0, 2, 2]], [[0, 1.9, 2]]).value == 1
    assert measured(top_k, [[0.0, 1, 2]], [[0.0, 0, 0]]).value == 0


def test_each_position_of_a_sequence_counts():
    expected = np.eye(5)[[[0, 1, 2], [3, 4, 0]]]
    found = measured(top_k, expected, np.eye(5)[[[0, 1, 2], [3, 1, 0]]])
    assert found.summary == "top-1 agrees on 5 of 6 positions in 2 samples"


def test_indices_are_judged_as_they_are():
    assert measured(top_k, [3, 4, 5, 6], [3, 4, 5, 0]).value == 0.75
    assert measured(top_k, [[3, 4], [1, 2]], [[4, 3], [2, 0]], k=2).value == 0.5


@pytest.mark.parametrize(
    ("module", "shape", "settings", "why"),
    [
        (top_k, (4, 1), {}, "always agree"),
        (top_k, (4, 5), {"k": 5}, "always agree"),
        (top_k, (4, 5), {"axis": 2}, "no axis 2"),
        (cosine, (4, 1), {}, "one number"),
        (mask_iou, (4,), {}, "two axes"),
    ],
)
def test_a_metric_that_could_never_fail_is_refused(module, shape, settings, why):
    with pytest.raises(UnsuitableMetric, match=why):
        measured(module, np.ones(shape), np.ones(shape), **settings)


def test_cosine_is_that_of_the_worst_sample():
    found = measured(cosine, [[1.0, 0], [0, 2], [1, 1]], [[3.0, 0], [1, 1], [1, 1]])
    assert found.value == pytest.approx(0.5**0.5)
    assert measured(cosine, [[1.0, 0]], [[0.0, 0]]).value == 0
    assert measured(cosine, [[0.0, 0]], [[0.0, 0]]).value is None


def square(left, size=20):
    mask = np.zeros((64, 64), bool)
    mask[10 : 10 + size, left : left + size] = True
    return mask


@pytest.mark.parametrize(
    "written",
    [
        lambda mask: mask[None],
        lambda mask: mask[None].astype(np.uint8) * 255,
        lambda mask: np.where(mask, 0.9, 0.1)[None, None],
        lambda mask: np.where(mask, 4.5, -3.5)[None],
    ],
)
def test_a_binary_mask_is_judged_without_its_background(written):
    assert measured(mask_iou, written(square(10)), written(square(15))).value == pytest.approx(15 / 25)


@pytest.mark.parametrize("axis", [1, 3])
def test_class_scores_give_the_mean_over_classes_in_either_layout(axis):
    expected, actual = (np.stack([~mask, mask, mask & False])[None] * 0.7 for mask in (square(10), square(15)))
    actual[0, 2, 0, :3] = 1  # three stray pixels of a third class
    found = measured(mask_iou, np.moveaxis(expected, 1, axis), np.moveaxis(actual, 1, axis))
    assert found.value == pytest.approx((0.6 + 3593 / 3796) / 2)


def test_empty_masks_prove_nothing():
    assert measured(mask_iou, np.zeros((1, 8, 8), bool), np.zeros((1, 8, 8), bool)).value is None
