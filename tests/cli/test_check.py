"""`trtbot check` as a user runs it, on the real builder."""

import json
import os

import numpy as np
import pytest

from tests.support import models
from tests.support.models import check_json, run_trtbot

QUANTIZED = """(float[1,4] x) => (float[1,4] y) <float s = {0.1}, int8 z = {0}> {
    q = QuantizeLinear(x, s, z)  d = DequantizeLinear(q, s, z)  y = Relu(d) }"""


def test_one_run_reports_every_kind_of_model(tmp_path):
    models.save_healthy(tmp_path / "my models" / "Santé.ONNX")
    models.save(tmp_path / "unknown.onnx", models.UNKNOWN_OPERATOR)
    models.save(tmp_path / "half.onnx", "(float16[1,4] x) => (float16[1,4] y) { y = Relu(x) }")
    models.save(tmp_path / "quantized.onnx", QUANTIZED)
    (tmp_path / "pointer.onnx").write_text("version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / "onnx.py").write_text("raise SystemExit('the checkout was imported')")
    (tmp_path / "yaml.py").write_text("raise SystemExit('the checkout was imported')")

    status, results = check_json(tmp_path, "--no-fix", "--out", "out")

    assert status == 1
    healthy, unknown = results["my models/Santé.ONNX", "fp16"], results["unknown.onnx", "fp32"]
    assert (healthy["status"], healthy["precision_method"]) == ("built", "graph converted to FP16")
    assert healthy["reason"] == "Not run: this machine has no GPU."
    assert healthy["metrics"]["engine_bytes"] > 0
    assert (unknown["status"], unknown["stage"], unknown["diagnoses"][0]["nodes"]) == ("failed", "parse", ["mystery"])
    assert results["half.onnx", "fp32"]["precision_method"] == "graph converted up to FP32"
    assert results["half.onnx", "fp16"]["precision_method"] == "FP16 as stored"
    assert "as typed" in results["quantized.onnx", "fp16"]["precision_method"]
    assert results["pointer.onnx", "fp16"]["stage"] == "load"
    assert "Plugin not found" in (tmp_path / unknown["log"]).read_text()
    assert "trtbot check unknown.onnx" in (tmp_path / unknown["log"]).with_name("reproduce.sh").read_text()
    assert len(json.loads((tmp_path / "out" / "report.json").read_text())["results"]) == 10


def test_the_cache_follows_weights_settings_and_nvidias_variables(tmp_path, monkeypatch):
    models.save_with_external_weights(tmp_path / "a.onnx")

    def is_cached(*arguments):
        return check_json(tmp_path, "--precision", "fp32", *arguments)[1]["a.onnx", "fp32"]["cached"]

    assert [is_cached(), is_cached(), is_cached("--no-cache")] == [False, True, False]
    (tmp_path / "weights.bin").write_bytes(models.normal(4, 4, seed=1).tobytes())
    assert not is_cached()
    (tmp_path / "trtbot.yml").write_text("models: [{path: a.onnx, builder: {optimization_level: 1}}]")
    assert not is_cached()
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert is_cached()
    monkeypatch.setenv("NVIDIA_TF32_OVERRIDE", "0")
    assert not is_cached()


def test_symlinks_work_inside_the_checkout_and_not_out_of_it(tmp_path):
    checkout = tmp_path / "checkout"
    for name, store in (("inside", checkout / "stored.bin"), ("outside", tmp_path / "stored.bin")):
        models.save_with_external_weights(checkout / name / "a.onnx")
        (checkout / name / "weights.bin").rename(store)
        (checkout / name / "weights.bin").symlink_to(os.path.relpath(store, checkout / name))

    _, results = check_json(checkout, "--precision", "fp16")

    assert results["inside/a.onnx", "fp16"]["reason"] == "Not run: this machine has no GPU."
    assert results["outside/a.onnx", "fp16"]["diagnoses"][0]["signature"] == "path-outside-checkout"


def test_what_the_reference_cannot_do_is_said(tmp_path):
    for name in ("guessed", "too_long", "valid"):
        models.save_embedding(tmp_path / f"{name}.onnx", longest=200 if name == "valid" else 20)
    noisy = "(float[1,4] x) => (float[1,4] y) { r = RandomNormalLike(x)  y = Mul(r, x) }"
    models.save(tmp_path / "random.onnx", noisy)
    models.save(tmp_path / "silenced.onnx", noisy)
    np.save(tmp_path / "zeros.npy", np.zeros((1, 4)))
    newest = models.make_model(models.HEALTHY, w=models.normal(4, 4))
    newest.ir_version = 99
    (tmp_path / "newest.onnx").write_bytes(newest.SerializeToString())
    (tmp_path / "trtbot.yml").write_text(
        "models:\n- {path: ., precisions: fp32}\n- {path: too_long.onnx, dims: {batch: 1, sequence: [1, 8, 64]}}\n"
        "- {path: silenced.onnx, samples: zeros.npy}\n"
    )

    status, results = check_json(tmp_path)

    assert status == 0
    for name in ("valid", "silenced", "guessed", "newest"):
        assert results[f"{name}.onnx", "fp32"]["reason"] == "Not run: this machine has no GPU."
    assert results["guessed.onnx", "fp32"]["shapes"]["ids"] == [[1, 8], [2, 20], [4, 20]]
    assert results["too_long.onnx", "fp32"]["diagnoses"][0]["category"] == "shape-profile"
    assert "random by design" in results["random.onnx", "fp32"]["reason"]


def test_an_expected_failure_does_not_fail_the_run_but_a_missing_gpu_does(tmp_path):
    models.save(tmp_path / "a.onnx", models.UNKNOWN_OPERATOR)
    (tmp_path / "trtbot.yml").write_text(
        "models: [{path: a.onnx, precisions: fp32, expect_failure: no plugin yet}]\ntargets: {server: {runs-on: gpu}}"
    )
    status, results = check_json(tmp_path)
    assert (status, results["a.onnx", "fp32"]["status"]) == (0, "failed")
    status, results = check_json(tmp_path, "--target", "server")
    assert (status, results["a.onnx", "fp32"]["status"]) == (3, "error")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [([], "No ONNX model"), (["--precision", "fp61"], "not a precision"), (["--config", "none.yml"], "Cannot read")],
)
def test_bad_usage_exits_2(tmp_path, arguments, words):
    done = run_trtbot(tmp_path, "check", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
