import base64
import io

import numpy as np
import pytest
from PIL import Image

from trtbot.compare.tasks import detections
from trtbot.compare.tasks.pictures import pictures_of
from trtbot.compare.tasks.samples import Batch, UnsuitableMetric
from trtbot.config.outputs import OutputSettings

# Corners, score and class.
OBJECTS = np.array([[100, 100, 140, 160, 0.9, 1], [200, 50, 260, 90, 0.8, 2], [150, 200, 190, 230, 0.6, 1]], np.float32)


def padded(objects, rows):
    """Add unlikely boxes, as a network gives for the places where there is nothing."""
    unlikely = np.tile(np.float32([250, 250, 270, 280, 0.001, 0]), (rows - len(objects), 1))
    return np.concatenate([objects, unlikely])


def centres(table):
    return np.column_stack([(table[:, :2] + table[:, 2:4]) / 2, table[:, 2:4] - table[:, :2]])


def by_class(table):
    return np.eye(4)[table[:, 5].astype(int)] * table[:, 4:5] + 1e-4


def raw(objects):
    return padded(np.concatenate([objects, objects - [1, 1, 1, 1, 0.05, 0]]), 100)


def detr(objects):
    table = padded(objects, 20)
    probabilities = np.column_stack([by_class(table), 1 - table[:, 4]])
    return {"y": centres(table)[None] / 320, "logits": np.log(probabilities)[None] + 3}


def efficient_nms(objects):
    table = padded(objects, 10)
    table[len(objects) :, 4] = 0.99  # what an earlier run left in the buffer
    named = {"y": table[:, :4], "det_scores": table[:, 4], "det_classes": table[:, 5].astype(np.int32)}
    return {name: values[None] for name, values in named.items()} | {"num_dets": np.int32([[len(objects)]])}


LAYOUTS = {
    "finished": lambda objects: {"y": padded(objects, 30)[None]},
    "image first": lambda objects: {"y": np.column_stack([0 * objects[:, 0], objects[:, [0, 1, 2, 3, 5, 4]]])},
    "class first": lambda objects: {"y": objects[:, [5, 4, 0, 1, 2, 3]]},
    "apart": lambda objects: {"y": objects[:, :4], "7": objects[:, 4], "8": objects[:, 5].astype(np.int64)},
    "with scores": lambda objects: {"y": objects[None, :, :5], "labels": objects[None, :, 5].astype(np.int64)},
    "raw": lambda objects: {"y": np.column_stack([centres(t := raw(objects)), by_class(t)]).T[None]},
    "objectness": lambda objects: {
        "y": np.column_stack([centres(t := raw(objects)), t[:, 4], np.eye(4)[t[:, 5].astype(int)] * 0.95 + 0.01])[None]
    },
    "no-object class": detr,
    "counted": efficient_nms,
}


def measured(layout, actual, expected=OBJECTS, **settings):
    batch = Batch("feed", ["street.jpg"], LAYOUTS[layout](expected), LAYOUTS[layout](actual))
    return detections.measure("y", OutputSettings(metric="detections", **settings), [batch])


def changed(row, column, value):
    objects = OBJECTS.copy()
    objects[row, column] = value
    return objects


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_matches(layout):
    rounded = measured(layout, OBJECTS[::-1] + np.float32([1, 0, 1, -1, 0.02, 0]))
    assert (rounded.value, rounded.summary) == (1, "3 of 3 detections match on 1 sample")
    assert rounded.also_judged == LAYOUTS[layout](OBJECTS).keys() - {"y"}
    assert measured(layout, OBJECTS[:2]).rows[0].detail == "2 matched, 1 missed, 0 extra"
    for wrong in (changed(0, 5, 3), changed(0, 4, 0.5), changed(0, [0, 2], [125, 165])):
        assert measured(layout, wrong).rows[0].detail == "2 matched, 1 missed, 1 extra"


def test_a_score_that_rounding_moves_across_the_line_is_no_miss():
    assert measured("finished", changed(2, 4, 0.24), expected=changed(2, 4, 0.26)).value == 1


def test_a_second_box_on_one_object_is_extra_where_the_model_does_its_own_nms():
    assert measured("finished", OBJECTS[[0, 0, 1, 2]]).rows[0].detail == "3 matched, 0 missed, 1 extra"


def test_no_detections_on_either_side_prove_nothing_and_on_one_side_are_wrong():
    assert measured("apart", OBJECTS[:0], expected=OBJECTS[:0]).value is None
    assert measured("finished", OBJECTS, min_score=0.95).value is None
    assert measured("apart", OBJECTS, expected=OBJECTS[:0]).value == 0
    assert measured("apart", OBJECTS[:0]).value == 0


def test_boxes_without_scores_ask_for_them():
    outputs = {"y": OBJECTS[:, :4]}
    with pytest.raises(UnsuitableMetric, match="`scores`"):
        detections.measure("y", OutputSettings(metric="detections"), [Batch("feed", ["a"], outputs, outputs)])
    with pytest.raises(UnsuitableMetric, match="Did you mean 'logits'"):
        measured("no-object class", OBJECTS, scores="logit")


@pytest.mark.parametrize("layout", ["finished", "no-object class"])
def test_a_missed_box_is_drawn_in_red_on_the_reference_alone(layout):
    row = measured(layout, OBJECTS[:2]).rows[0]
    images = pictures_of(row, np.zeros((3, 320, 320), np.float32), is_bgr=False)
    on_its_edge = [Image.open(io.BytesIO(base64.b64decode(image))).getpixel((128, 150)) for image in images]
    assert on_its_edge[0][0] > 100 > on_its_edge[0][1]
    assert max(on_its_edge[1]) < 30
