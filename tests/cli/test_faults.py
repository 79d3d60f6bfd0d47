"""Crashes, hangs, interrupts and full disks. A worker is struck from outside, once the real parser has its model."""

import json
import logging
import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import models
from tests.support.models import check_json
from trtbot.cli.progress import _Lines

# Loaded into each child: when it reads a request for one of these models, that fate meets it at the next stage.
SABOTEUR = """
import json, os, pathlib, signal
FATES = {"segfault": signal.SIGSEGV, "killed": signal.SIGKILL, "hang": signal.SIGSTOP}
loads, dumps, fate = json.loads, json.dumps, []

def loading(text, **options):
    message = loads(text, **options)
    if isinstance(message, dict) and "build" in message:
        fate.append(FATES.get(pathlib.Path(message["build"]["model"]).stem))
    return message

def dumping(message, **options):
    if any(fate) and "engine_bytes" in message:
        pathlib.Path(__file__).with_name(f"{os.getpid()}.struck").touch()
        os.kill(os.getpid(), fate[0])
    return dumps(message, **options)

json.loads, json.dumps = loading, dumping
"""
CHECK = [sys.executable, "-m", "trtbot", "check", "--precision", "fp32", "--format", "json"]


@pytest.fixture
def struck_workers(tmp_path_factory, monkeypatch):
    site = tmp_path_factory.mktemp("site")
    (site / "sitecustomize.py").write_text(SABOTEUR)
    monkeypatch.setenv("PYTHONPATH", str(site))
    return lambda: [int(file.stem) for file in site.glob("*.struck")]


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.1)
    return False


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_worker_that_dies_or_hangs_is_a_result_and_the_rest_are_reported(tmp_path, struck_workers):
    for seed, name in enumerate(("hang", "healthy", "killed", "segfault")):
        models.save_healthy(tmp_path / f"{name}.onnx", seed)
    (tmp_path / "trtbot.yml").write_text("limits: {timeout: 12s}")

    status, results = check_json(tmp_path, "--precision", "fp32", "--no-fix")

    causes = {
        name: [(each["category"], each["confidence"]) for each in result["diagnoses"][:1]]
        for (name, _), result in results.items()
    }
    assert status == 3
    assert [results[f"{name}.onnx", "fp32"]["status"] for name in ("hang", "killed", "segfault")] == [
        "error",
        "error",
        "failed",
    ]
    assert results["healthy.onnx", "fp32"]["status"] == "built"
    assert results["segfault.onnx", "fp32"]["exit_signal"] == "SIGSEGV"
    assert causes["killed.onnx"] == [("out-of-memory", "medium")]
    assert causes["segfault.onnx"][0][0] == causes["hang.onnx"][0][0] == "compiler-bug"
    assert len(struck_workers()) == 4  # the crash is confirmed
    assert all(map(is_gone, struck_workers()))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_keeps_what_finished_and_leaves_no_process(tmp_path, struck_workers, ending):
    models.save_healthy(tmp_path / "first.onnx")
    models.save_healthy(tmp_path / "hang.onnx", seed=1)
    (tmp_path / "trtbot.yml").write_text("limits: {parallel_jobs: 1}")
    with subprocess.Popen(
        CHECK,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert eventually(struck_workers)
        run.send_signal(ending)
        output = run.stdout.read()

    assert eventually(lambda: all(map(is_gone, struck_workers())))
    if ending != signal.SIGKILL:
        assert run.returncode == 130
        assert [result["status"] for result in json.loads(output)["results"]] == ["built", "error"]
        assert not list(tmp_path.glob("trtbot-*"))


def test_a_full_disk_is_the_runners_fault_and_spares_what_fits(tmp_path):
    models.save_healthy(tmp_path / "small.onnx")
    models.save(tmp_path / "large.onnx", "(float[4000,1000] x) => (float[4000,1000] y) { y = Relu(x) }")
    limit = (2**22, 2**22)
    done = subprocess.run(
        CHECK, cwd=tmp_path, capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert done.returncode == 3
    assert [result["status"] for result in json.loads(done.stdout)["results"]] == ["error", "built"]


def test_an_unusable_cache_costs_only_time(tmp_path, monkeypatch):
    monkeypatch.setenv("TRTBOT_CACHE_DIR", str(models.save_healthy(tmp_path / "a.onnx") / "below-a-file"))
    assert check_json(tmp_path, "--precision", "fp32")[0] == 0


def test_a_bug_exits_3_with_a_log_to_paste(tmp_path):
    program = "import trtbot.config.project as p, trtbot.cli.main as m; p.open_project = None; m.main()"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", program, "check"], capture_output=True, text=True, env=environment)
    assert done.returncode == 3
    assert "bug in trtbot" in done.stderr
    assert "TypeError" in next(tmp_path.glob("trtbot-error-*.log")).read_text()


def test_a_logged_bug_keeps_its_traceback(capsys):
    try:
        raise TypeError("a bug")
    except TypeError:
        record = logging.makeLogRecord({"msg": "One job hit a bug.", "exc_info": sys.exc_info()})
    _Lines().emit(record)
    assert "TypeError: a bug" in capsys.readouterr().err
