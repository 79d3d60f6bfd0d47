"""The real bindings of TensorRT 8.5 under Python 3.8, as far as they go with no GPU."""

import json
import os
import subprocess
from pathlib import Path

import polygraphy
import pytest

import trtbot.worker
from tests.support.models import run_trtbot, save_healthy

PYTHON = Path(__file__).parents[4] / ".tools/classic/bin/python3.8"
pytestmark = pytest.mark.skipif(not PYTHON.exists(), reason="run .ci/tools to install TensorRT 8.5")


def printed_by(folder, program):
    for package in (trtbot.worker, polygraphy):
        source = Path(package.__file__).parent
        (folder / source.name).symlink_to(source)
    imports = "import json, tensorrt as trt; from worker.backends.bindings import backend, building, compat\n"
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    return json.loads(
        subprocess.check_output([PYTHON, "-c", imports + program], cwd=folder, env=environment).splitlines()[-1]
    )


def test_the_probe_finds_what_this_release_can_do(tmp_path):
    can = printed_by(tmp_path, "print(json.dumps(backend.probe({})))")["capabilities"]
    assert (can["precision_flags"], can["calibrators"], can["strong_typing"]) == (["FP16", "INT8"], True, False)
    assert {"workspace", "calibration_cache", "layer_precisions"} <= set(can["settings"])
    assert {"optimization_level", "version_compatible"}.isdisjoint(can["settings"])


def test_a_parser_error_has_the_name_of_its_code(tmp_path):
    program = """
class Error:
    code, node = lambda self: trt.ErrorCode.UNSUPPORTED_NODE, lambda self: 3
    desc = file = line = func = lambda self: ""
print(json.dumps(compat.parser_error(Error())))"""
    error = printed_by(tmp_path, program)
    assert (error["code"], error["node_index"], error["node_name"]) == ("UNSUPPORTED_NODE", 3, None)


def test_the_calibrator_reads_the_users_cache_and_never_writes_it(tmp_path):
    (tmp_path / "ranges").write_text("TRT-8502")
    program = """
calibrator = building._calibrator(None, [], {"calibration_cache": "ranges", "folder": "."})
read = calibrator.read_calibration_cache()
calibrator.write_calibration_cache(memoryview(b"other"))
print(json.dumps(read.decode()))"""
    assert printed_by(tmp_path, program) == (tmp_path / "ranges").read_text() == "TRT-8502"


def test_a_builder_that_cannot_start_is_neither_the_models_fault_nor_a_bug(tmp_path):
    save_healthy(tmp_path / "model.onnx")
    (tmp_path / "trtbot.yml").write_text(f"targets: {{classic: {{python: {PYTHON}}}}}")
    done = run_trtbot(tmp_path, "check", "--precision", "fp32")
    assert (done.returncode, done.stdout.splitlines()[-1].split()) == (3, ["next", "trtbot", "doctor"])
    assert "CUDA cannot start" in done.stdout
    assert "bug" not in done.stdout
