import json

import pytest

from tests.support.models import run_trtbot
from tests.support.targets import write_files, write_script
from trtbot.render.pages.doctor import render_checkup
from trtbot.results import Environment, Gpu, Jetson
from trtbot.results.checkup import Checkup, TargetCheckup


def test_shows_the_loaded_library_and_a_second_copy(tmp_path, monkeypatch):
    write_files(tmp_path, {"old/libtensorrt_rtx.so.0": "", "old/libnvinfer.so.8": ""})
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "old"))
    done = run_trtbot(tmp_path, "doctor", "--format", "json")
    (local,) = json.loads(done.stdout)["targets"]
    assert (done.returncode, local["problem"], local["canary"]["status"]) == (0, None, "built")
    assert local["environment"]["library"].endswith("tensorrt_rtx_libs/libtensorrt_rtx.so.1")
    assert local["other_libraries"] == [str(tmp_path / "old" / "libtensorrt_rtx.so.0")]
    assert "more than one TensorRT" in local["warnings"][0]
    assert "no GPU" in local["warnings"][1]


def test_names_each_broken_targets_problem(tmp_path):
    targets = {
        "bare": {"python": write_script(tmp_path / "python", 'exec $PYTHON -S "$@"'), "backend": "polygraphy"},
        "lost": {"python": str(tmp_path / "nowhere")},
        "gpuless": {"gpu": 0},
    }
    (tmp_path / "trtbot.yml").write_text(json.dumps({"targets": targets}))
    done = run_trtbot(tmp_path, "doctor")
    bare, lost, gpuless, verdict = (" ".join(part.split()) for part in done.stdout.split("\n\n"))
    assert done.returncode == 3
    assert "release none" in bare
    assert "pip install tensorrt" in bare
    assert "Cannot start" in lost
    assert "needs a GPU" in gpuless
    assert verdict == "Not ready: bare, lost, gpuless."


def test_shows_a_jetson():
    board = Jetson(model="Jetson AGX Orin", l4t="36.4.3", jetpack="6.2", power_mode="MAXN", memory_bytes=2**35)
    environment = Environment(tensorrt="10.3.0", gpu=Gpu(name="Orin", compute_capability="8.7"), jetson=board)
    text = render_checkup(Checkup(targets=[TargetCheckup(target="orin", environment=environment, supports_gpu=True)]))
    for fact in ("32 GiB shared", "6.2 (L4T 36.4.3)", "MAXN", "Orin, compute capability 8.7", "NVIDIA supports"):
        assert fact in text


@pytest.mark.gpu
def test_the_canary_runs_and_matches(tmp_path):
    done = run_trtbot(tmp_path, "doctor", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["targets"][0]["canary"]["status"]) == (0, "passed")
