"""Whole trials through a real worker, with a stand-in for the trtexec program."""

import dataclasses
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from tests.support import trtexec_double
from tests.support.investigating import context, job_for  # noqa: F401
from tests.support.models import EMBEDDING, HEALTHY, UNKNOWN_OPERATOR, make_model, normal
from trtbot.config import Target
from trtbot.results import Gpu
from trtbot.trial.run import run_trial

RESHAPE = "(float[2,3] x, int64[2] shape) => (float[rows,columns] y) { y = Reshape(x, shape) }"


@pytest.fixture
def trial(context, tmp_path):  # noqa: F811
    def run(model=None, version="10.3.0", fault="none", dla_core=None, **settings):
        target = Target(trtexec=str(trtexec_double.install(tmp_path, version, fault)), dla_core=dla_core)
        context.machine(target).environment.gpu = Gpu(name="Stand-in", uuid="GPU-trtexec-double")
        job = job_for(context, model or make_model(HEALTHY, w=normal(4, 4)), **settings)
        return run_trial(context, dataclasses.replace(job, target=target, fresh=True))

    return run


@pytest.mark.parametrize("version", ["8.5.2", "8.6.2", "10.3.0", "11.1.0"])
def test_a_dynamic_model_with_int64_inputs_passes(trial, version):
    model = make_model(EMBEDDING, table=normal(50, 4), positions=normal(20, 4))
    result = trial(model, version, precision="fp16", dims={"batch": [1, 2, 2], "sequence": [3, 8, 8]}).result
    assert result.status == "passed", (result.reason, result.log_excerpt)
    assert {comparison.inputs for comparison in result.comparisons} == {"min", "opt"}
    assert (result.environment.backend, result.tensorrt[: len(version)]) == ("trtexec", version)
    assert (result.metrics.latency.median_ms, result.metrics.latency.runs) == (0.25, 20)
    assert result.metrics.device_memory_bytes == (None if version[0] == "8" else 1.5 * 2**20)
    assert result.precision_method == ("graph converted to FP16" if version == "11.1.0" else "FP16 builder flag")


@pytest.mark.parametrize("version", ["8.6.2", "10.3.0", "10.13.3"])
def test_an_input_that_holds_a_shape_gets_its_values(trial, version):
    done = trial(make_model(RESHAPE), version, inputs={"shape": {"value": [3, 2]}})
    assert done.result.status == "passed", (done.result.reason, done.result.log_excerpt)
    assert "--optShapes=shape:3x2" in done.build.log.read_text()


def test_fp16_inputs_follow_a_graph_that_was_widened(trial):
    result = trial(make_model("(float16[1,4] x) => (float16[1,4] y) { y = Neg(x) }"), "8.5.2").result
    assert (result.status, result.precision_method) == ("passed", "graph converted up to FP32")


def test_outputs_are_read_as_text_when_the_raw_files_fall_short(trial):
    assert trial(fault="size-from-data").result.status == "passed"


def test_an_engine_that_goes_wrong_with_use_fails(trial):
    result = trial(fault="drifts").result
    assert (result.status, result.comparisons[0].outcome) == ("failed", "unstable")


@pytest.mark.parametrize(
    ("fault", "stage"), [("empty", "build"), ("empty-yet-passed", "build"), ("unloadable", "run"), ("silent", "run")]
)
def test_only_an_engine_that_loads_and_runs_is_believed(trial, fault, stage):
    done = trial(version="10.13.3", fault=fault)
    assert "Engine built in" in done.build.log.read_text()
    assert (done.result.status, done.result.stage) == ("error" if fault == "unloadable" else "failed", stage)


def test_a_refusal_by_the_parser_is_of_the_parse_stage(trial):
    result = trial(make_model(UNKNOWN_OPERATOR), "8.5.2").result
    assert (result.status, result.stage) == ("failed", "parse")


@pytest.mark.parametrize(
    ("signal", "status", "category"), [("SIGSEGV", "failed", "compiler-bug"), ("SIGKILL", "error", "out-of-memory")]
)
def test_a_signal_reaches_the_result(trial, signal, status, category):
    result = trial(fault=signal).result
    assert (result.status, result.stage, result.exit_signal) == (status, "build", signal)
    assert result.diagnoses[0].category == category


def test_the_timing_cache_is_carried_to_the_next_build(trial):
    logs = [trial(version="10.1.0").build.log.read_text() for _ in range(2)]
    assert [re.search(r"Loaded (\d+) bytes", log)[1] for log in logs] == ["0", "7"]


def test_jobs_that_start_together_share_their_timings(trial, context):  # noqa: F811
    first = trial(version="10.2.0")
    jobs = [dataclasses.replace(first.job, precision=precision) for precision in ("fp32", "fp16")]
    with ThreadPoolExecutor() as pool:
        logs = [done.build.log.read_text() for done in pool.map(lambda job: run_trial(context, job), jobs)]
    earlier, later = sorted(int(re.search(r"Loaded (\d+) bytes", log)[1]) for log in logs)
    assert later == earlier + len("timings")


def test_dla_takes_fp16_and_a_missing_core_is_the_runners_fault(trial):
    done = trial(precision="fp16", dla_core=1)
    assert done.result.status == "passed"
    assert "--useDLACore=1" in done.build.log.read_text()
    result = trial(precision="fp16", dla_core=2).result
    assert result.status == "error"
    assert "no DLA core 2" in result.reason


def test_trtexec_dies_with_the_worker(tmp_path):
    (tmp_path / "model.onnx").write_bytes(make_model(HEALTHY, w=np.eye(4, dtype=np.float32)).SerializeToString())
    command = [str(trtexec_double.install(tmp_path, "10.3.0", "hang")), "--onnx=model.onnx"]
    script = f"from trtbot.worker.backends.trtexec.process import *; run_trtexec({command}, '{tmp_path}', len)"
    with subprocess.Popen([sys.executable, "-uc", script], stdout=subprocess.PIPE, text=True) as worker:
        trtexec = psutil.Process(int(next(line for line in worker.stdout if " pid " in line).split()[-1]))
        worker.kill()
    while trtexec.is_running() and trtexec.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)  # the test's time limit ends this if it lives on
    assert worker.returncode == -9


def test_a_crash_that_does_not_recur_is_reported_as_that(trial):
    result = trial(fault="crashes-once").result
    assert (result.status, result.diagnoses) == ("passed", [])
    assert any("SIGSEGV at run. It did not happen again" in note for note in result.notes)
