"""The parts of a classic TensorRT build that TensorRT-RTX's real parser and builder can show."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tests.support.investigating import context, trial_of  # noqa: F401
from tests.support.models import make_model, normal, save
from trtbot.worker.backends.profiles import calibration_feeds, value_range

PINNED = """
import sys
from trtbot.worker.backends.bindings import building
from tests.support.worker_requests import make_request
parsed = building.parse_network(make_request(model=sys.argv[1]), None)
print(*[layer.type.name for layer in building.float_layers_of(parsed.network, sys.argv[2:])])
"""


def feed(tmp_path, label, values, is_opt=False):
    np.save(tmp_path / f"{label}.npy", values)
    return {"label": label, "files": {"x": str(tmp_path / f"{label}.npy")}, "is_opt": is_opt}


def test_all_the_float_layers_of_a_kept_node_are_found(tmp_path):
    graph = """(float[2,4] x, int32[2] n) => (float[2,4] y, int32[2] m) {
        ["dense[0]"] d = Gemm(x, w, b)  y = Sigmoid(d)  [count] m = Add(n, n)  [other] z = Relu(d) }"""
    model = save(tmp_path / "model.onnx", graph, w=normal(4, 4), b=normal(4))
    command = [sys.executable, "-c", PINNED, model, "dense[0]", "count", "node_of_y"]
    found = subprocess.check_output(command, env={**os.environ, "POLYGRAPHY_USE_TENSORRT_RTX": "1"}, text=True)
    kinds = [kind for kind in found.splitlines()[-1].split() if kind not in ("CONSTANT", "SHUFFLE")]
    assert kinds == ["MATRIX_MULTIPLY", "ELEMENTWISE", "ACTIVATION"]


@pytest.mark.parametrize("size", ["batch", "1"])
def test_an_input_whose_name_looks_like_a_pattern_builds(context, size):  # noqa: F811
    model = make_model(f"(float[{size},4] x) => (float[{size},4] y) {{ y = Relu(x) }}")
    model.graph.input[0].name = model.graph.node[0].input[0] = "images[0]"
    assert trial_of(context, model).result.status == "built"


def test_calibration_takes_only_samples_and_of_those_the_commonest_shape(tmp_path):
    sizes = {"a": 1, "b": 2, "c": 2, "min": 1, "opt": 1}
    feeds = [feed(tmp_path, label, normal(size)) for label, size in sizes.items()]
    assert [each["label"] for each in calibration_feeds(feeds, ["a", "b", "c"])] == ["b", "c"]
    assert calibration_feeds(feeds, []) == []


def test_a_shape_input_is_bounded_by_its_values(tmp_path):
    feeds = [feed(tmp_path, "a", [1, 9]), feed(tmp_path, "b", [4, 5], is_opt=True), feed(tmp_path, "c", [6, 2])]
    assert value_range(feeds, "x") == [[1, 2], [4, 5], [6, 9]]
