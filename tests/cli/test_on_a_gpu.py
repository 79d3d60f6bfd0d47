"""Real engines on whichever TensorRT trtbot finds, of either product."""

import json

import numpy as np
import onnx
import pytest

from tests.support import models
from tests.support.models import check_json, normal, run_trtbot

pytestmark = pytest.mark.gpu

FP32 = ("--precision", "fp32")
CONVOLUTION = "(float[batch,8,16,16] x) => (float[batch,8,14,14] y) { c = Conv(x, w)  y = Relu(c) }"


def only_result(folder, config, *arguments):
    (folder / "trtbot.yml").write_text(f"models: [{{path: model.onnx, {config}}}]")
    [result] = check_json(folder, *arguments)[1].values()
    (folder / "result.json").write_text(json.dumps(result, indent=1))  # for whoever has to see why a test failed
    return result


def skip_on_rtx(result, lacking):
    if result["environment"]["product"] == "tensorrt-rtx":
        pytest.skip(f"TensorRT-RTX has no {lacking}")


def test_engines_are_run_compared_and_timed(tmp_path):
    graph = "(int64[batch,sequence] ids) => (float[batch,sequence,4] y) { words = Gather(table, ids)  y = Tanh(words) }"
    models.save(tmp_path / "model.onnx", graph, table=normal(50, 4))
    result = only_result(tmp_path, "precisions: fp16", "--no-fix")
    assert (result["status"], {each["inputs"] for each in result["comparisons"]}) == ("passed", {"min", "opt", "max"})
    assert result["metrics"]["latency"]["median_ms"] > 0


def test_outputs_of_every_kind_are_read_back_from_the_timed_runs(tmp_path):
    odd = """(float[3,5] x) => (float sum, bool[3,5] signs, int64[3] largest, float16[5,3] turned, float[0,5] none)
        <float zero = {0}, int64[1] start = {0}> {
        sum = ReduceSum<keepdims = 0>(x)  signs = Greater(x, zero)  largest = ArgMax<axis = 1, keepdims = 0>(x)
        t = Transpose(x)  turned = Cast<to = 10>(t)  none = Slice(x, start, start, start) }"""
    models.save(tmp_path / "model.onnx", odd)
    result = only_result(tmp_path, "precisions: fp32", "--no-fix")
    assert [each["outcome"] for each in result["comparisons"]] == ["match"] * 5


def test_an_overflow_is_located_and_its_fix_matches(tmp_path):
    models.save_overflowing(tmp_path / "model.onnx")
    result = only_result(tmp_path, "precisions: fp16")
    assert (result["status"], result["stage"]) == ("failed", "compare")
    assert "loud" in result["diagnoses"][0]["nodes"]
    assert result["diagnoses"][0]["fixes"][0]["verified"] == "matches"


def test_each_profile_is_run(tmp_path):
    models.save(tmp_path / "model.onnx", CONVOLUTION, w=normal(8, 8, 3, 3))
    result = only_result(tmp_path, "profiles: [{batch: [1, 1, 2]}, {batch: [4, 6, 8]}]", "--no-fix", *FP32)
    assert (result["status"], len({each["inputs"] for each in result["comparisons"]})) == ("passed", 5)


def test_a_stripped_engine_is_refitted_before_it_is_compared(tmp_path):
    models.save(tmp_path / "model.onnx", CONVOLUTION, w=normal(8, 8, 3, 3))
    result = only_result(tmp_path, "builder: {strip_weights: true}", "--no-fix", *FP32)
    if any(cause["signature"] == "driver-cannot-compile-ptx" for cause in result["diagnoses"]):
        pytest.skip("the driver is too old for the kernels that TensorRT-RTX refits with")
    assert result["status"] == "passed"


def test_an_input_whose_values_are_sizes_is_run(tmp_path):
    graph = "(float[1,4] x, int64[2] size) => (float[rows,4] y) { wide = Expand(x, size)  y = Tanh(wide) }"
    models.save(tmp_path / "model.onnx", graph)
    for rows in (2, 5):
        np.savez(tmp_path / f"{rows}.npz", x=normal(1, 4), size=np.array([rows, 4]))
    assert only_result(tmp_path, "samples: '*.npz'", "--no-fix", *FP32)["status"] == "passed"


def test_masks_are_judged_by_their_overlap(tmp_path):
    models.save(tmp_path / "model.onnx", CONVOLUTION, w=normal(8, 8, 3, 3))
    np.savez(tmp_path / "sample.npz", x=normal(4, 8, 16, 16))
    result = only_result(tmp_path, "samples: '*.npz', outputs: {y: {metric: mask_iou}}", "--no-fix", *FP32)
    assert (result["status"], [score["metric"] for score in result["scores"]]) == ("passed", ["mask_iou"])


def test_instance_normalization_matches(tmp_path):
    graph = "(float[1,4,8,8] x) => (float[1,4,8,8] y) { y = InstanceNormalization(x, scale, bias) }"
    models.save(tmp_path / "model.onnx", graph, scale=normal(4), bias=normal(4, seed=1))
    assert only_result(tmp_path, "precisions: fp16", "--no-fix")["status"] == "passed"


def test_a_model_is_compared_up_to_a_standard_plugin(tmp_path):
    graph = """(float[1,20,4] x) => (int32[1,1] count, float[1,5,4] boxes, float[1,5] scores, int32[1,5] classes) {
        corners = Abs(x)  chances = Sigmoid(x)
        [nms] count, boxes, scores, classes = acme.EfficientNMS_TRT<plugin_version = "1", max_output_boxes = 5,
            score_threshold = 0.25, iou_threshold = 0.5, background_class = -1, score_activation = 0, box_coding = 0>(
            corners, chances) }"""
    models.save(tmp_path / "model.onnx", graph)
    result = only_result(tmp_path, "precisions: fp32", "--no-fix")
    skip_on_rtx(result, "plugins")
    assert (result["status"], [each["outcome"] for each in result["comparisons"]]) == ("built", ["match"] * 2)
    assert "up to the inputs of" in result["reason"]


@pytest.mark.parametrize("ranges", ["samples: '*.npz'", "builder: {calibration_cache: ranges.cache}"])
def test_int8_takes_its_ranges_from_samples_or_a_cache(tmp_path, ranges):
    models.save(tmp_path / "model.onnx", CONVOLUTION, w=normal(8, 8, 3, 3) / 8)
    for seed in range(8):
        np.savez(tmp_path / f"{seed}.npz", x=normal(2, 8, 16, 16, seed=seed))
    scale = np.array(5 / 127, ">f4").tobytes().hex()
    (tmp_path / "ranges.cache").write_text(f"TRT-8502-EntropyCalibration2\nx: {scale}\nc: {scale}\ny: {scale}\n")
    result = only_result(tmp_path, f"precisions: int8, {ranges}", "--no-fix")
    skip_on_rtx(result, "calibrator")
    assert result["status"] == "passed"


def test_a_refused_operator_is_reduced_to_its_node(tmp_path):
    graph = "(float[1,4] x) => (float[1,4] y) { a = Relu(x)  [mystery] b = acme.Mystery(a)  y = Neg(b) }"
    models.save(tmp_path / "model.onnx", graph)
    done = run_trtbot(tmp_path, "reduce", "model.onnx", "--output", "small.onnx", *FP32)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [node.op_type for node in onnx.load(tmp_path / "small.onnx").graph.node] == ["Mystery"]


def test_the_engine_that_passed_is_handed_over(tmp_path):
    models.save_healthy(tmp_path / "model.onnx")
    assert run_trtbot(tmp_path, "build", "model.onnx", "--out", "engine", *FP32).returncode == 0
    result = json.loads((tmp_path / "engine/manifest.json").read_text())["result"]
    assert (result["status"], result["metrics"]["engine_bytes"]) == (
        "passed",
        (tmp_path / "engine/model.engine").stat().st_size,
    )
