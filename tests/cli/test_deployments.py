"""Checking what ships, and handing over the engine, with the real builder."""

import hashlib
import json

import tensorrt_rtx

from tests.support import models
from tests.support.github import write_files
from tests.support.models import check_json, make_model, run_trtbot

RELU = "(float[batch,3,height,width] x) => (float[batch,3,height,width] y) { y = Relu(x) }"
TRITON = 'max_batch_size: 16 input [{{name: "{}" data_type: TYPE_FP32 dims: [3, 64, -1]}}]'


def test_each_source_of_settings_is_used_in_its_order_and_named(tmp_path):
    yolo = make_model(RELU)
    yolo.metadata_props.add(key="imgsz", value="[384, 640]")
    config = """models:
      - {path: "**/*.onnx", precisions: fp32}
      - path: own.onnx
        trtexec_args: --minShapes=x:1x3x8x8 --maxShapes=x:4x3x8x32 --refit --builderOptimizationLevel=1
        dims: {batch: 2}
        builder: {optimization_level: 2}
      - {path: two.onnx, profiles: [{batch: 1}, {batch: [2, 4, 8]}], dims: {height: 8, width: 8}}
    """
    files = dict.fromkeys(["own.onnx", "two.onnx", "good/1/model.onnx", "renamed/1/model.onnx"], make_model(RELU))
    files |= {"good/config.pbtxt": TRITON.format("x"), "renamed/config.pbtxt": TRITON.format("images")}
    write_files(tmp_path, files | {"yolo.onnx": yolo, "trtbot.yml": config})

    results = {model: result for (model, _), result in check_json(tmp_path, "--no-fix")[1].items()}

    own = results["own.onnx"]
    assert (own["status"], own["shapes"]["x"]) == ("built", [[2, 3, 8, 8], [2, 3, 8, 32], [2, 3, 8, 32]])
    assert [own["settings_from"][f"builder.{key}"] for key in ("optimization_level", "refit")] == [
        "trtbot.yml",
        "`trtexec_args`",
    ]
    assert {"--refit", "--builderOptimizationLevel=2", "--onnx=own.onnx"} <= set(own["trtexec"].split())
    assert (results["two.onnx"]["status"], results["two.onnx"]["more_profiles"][0]["x"][2]) == ("built", [8, 3, 8, 8])
    assert results["good/1/model.onnx"]["shapes"]["x"][2] == [16, 3, 64, 256]
    assert results["yolo.onnx"]["shapes"]["x"][1:] == [[2, 3, 384, 640], [4, 3, 384, 640]]
    assert "names the input 'images'" in results["renamed/1/model.onnx"]["diagnoses"][0]["summary"]


def test_init_finds_the_script_that_builds_a_model(tmp_path):
    write_files(tmp_path, {"m/a.onnx": make_model(RELU), "deploy/b.sh": "trtexec --onnx=../m/a.onnx --fp16"})
    assert run_trtbot(tmp_path, "init").returncode == 0
    assert list(check_json(tmp_path)[1]) == [("m/a.onnx", "fp16")]


def test_build_writes_the_checked_engine_and_a_failure_takes_it_away(tmp_path):
    models.save_healthy(tmp_path / "m.onnx")
    assert run_trtbot(tmp_path, "build", "m.onnx", "--out", "out", "--precision", "fp16").returncode == 0
    manifest, engine = (
        json.loads((tmp_path / "out/manifest.json").read_text()),
        (tmp_path / "out/model.engine").read_bytes(),
    )
    assert (manifest["schema_version"], manifest["engine_sha256"]) == (1, hashlib.sha256(engine).hexdigest())
    assert (manifest["result"]["metrics"]["engine_bytes"], manifest["result"]["tensorrt"]) == (
        len(engine),
        tensorrt_rtx.__version__,
    )
    assert b"_fp16" in (tmp_path / "out/model.onnx").read_bytes()

    (tmp_path / "trtbot.yml").write_text("models: [{path: m.onnx, budget: {engine_size: 10B}}]")
    assert run_trtbot(tmp_path, "build", "m.onnx", "--out", "out").returncode == 1
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["manifest.json"]

    write_files(tmp_path, {"mine/model.onnx": "my own"})
    assert run_trtbot(tmp_path, "build", "m.onnx", "--out", "mine").returncode == 2
    assert (tmp_path / "mine/model.onnx").read_text() == "my own"
