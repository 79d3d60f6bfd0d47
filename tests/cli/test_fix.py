"""`trtbot fix --write`, and then a check that passes, for each kind of fix."""

import numpy as np
import onnx

from tests.support.models import check_json, normal, run_trtbot, save

OVERFLOWING = """(float[1,64] x) => (float[1,64] y) <float k = {400}> { a = Mul(x, k) [square] p = Mul(a, a)
    [mean] v = ReduceMean(p) [root] s = Sqrt(v) [divide] y = Div(a, s) }"""
ASYMMETRIC = """(float[1,16,8,8] x) => (float[1,16,8,8] y) <float s = {0.05}, int8 z = {-3}, int8 zero = {0}> {
    q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z) k = DequantizeLinear(w, s, zero) y = Conv(d, k) }"""
BAKED = """(float[batch,8,4,4] x) => (float[batch,8,4] y) <int64[3] shape = {1, 8, 16}>
    { [embed] flat = Reshape(x, shape) y = MatMul(flat, w) }"""
DETECTOR = """(float[8,4] x) => (int64[2,n] y) <float limit = {0.5}>
    { scores = MatMul(x, w) good = Greater(scores, limit) y = NonZero(good) }"""
CONFIG = """# Ours
models:
  - "*.onnx"   # all of them
  - path: baked.onnx
    dims: {batch: [1, 4, 8]}  # as served
"""


def test_fixes_are_written_as_config_and_hold_in_every_precision(tmp_path):
    save(tmp_path / "loud.onnx", OVERFLOWING)
    save(tmp_path / "int8.onnx", ASYMMETRIC, w=np.ones((16, 16, 1, 1), np.int8))
    save(tmp_path / "baked.onnx", BAKED, w=normal(16, 4))
    (config := tmp_path / "trtbot.yml").write_text(CONFIG)

    assert run_trtbot(tmp_path, "fix", "--write").returncode == 0

    assert config.read_text().startswith(CONFIG + "    rewrites: [dynamic-batch]\n")
    assert "rewrites: [symmetric-int8]" in config.read_text()
    assert "keep_fp32: [square, mean, root, divide]" in config.read_text()
    status, results = check_json(tmp_path, "--no-fix", "--no-cache")
    assert (status, len(results), results["baked.onnx", "fp16"]["shapes"]["x"][2][0]) == (0, 6, 8)


def test_a_fix_that_gives_something_up_is_applied_only_when_it_is_named(tmp_path):
    save(tmp_path / "detector.onnx", DETECTOR, w=normal(4, 4))
    _, results = check_json(tmp_path)
    fix, twin = (result["diagnoses"][0]["fixes"][0] for result in results.values())
    assert (fix == twin, fix["summary"].startswith("This gives up")) == (True, True)
    assert "NonZero" in {node.op_type for node in onnx.load(fix["second_half"]).graph.node}

    refused = run_trtbot(tmp_path, "fix", "--write", "--precision", "fp32")
    assert (refused.returncode, "--accept cut-postprocessing" in refused.stderr) == (1, True)
    shown = run_trtbot(tmp_path, "fix", "--accept", "cut-postprocessing", "--precision", "fp32")
    assert (shown.returncode, "+    rewrites: [cut-postprocessing]" in shown.stdout) == (0, True)
    assert not (tmp_path / "trtbot.yml").exists()
