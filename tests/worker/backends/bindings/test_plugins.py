"""Libraries compiled here, given to the real TensorRT-RTX and ONNX Runtime."""

import dataclasses
import subprocess

import pytest
import tensorrt_rtx

from tests.support.investigating import context, job_for  # noqa: F401
from tests.support.models import HEALTHY, UNKNOWN_OPERATOR, make_model, normal, save_healthy
from trtbot.config import Target
from trtbot.graph.reference.onnx_runtime import Runtime
from trtbot.trial.run import run_trial
from trtbot.worker.backends.bindings.plugins import exports_creators, load_plugins
from trtbot.worker.protocol import MachineError


def compile_library(path, source):
    command = ["gcc", "-shared", "-fPIC", "-include", "stdio.h", "-xc", "-", "-o", path]
    say = "static void say(char *text) { puts(text); fflush(stdout); }"
    subprocess.run(command, input=say + source, text=True, check=True)
    return str(path)


def test_a_library_that_registers_itself_is_opened(tmp_path, capfd):
    library = compile_library(tmp_path / "a.so", '__attribute__((constructor)) void start() { say("opened"); }')
    load_plugins([library], tensorrt_rtx.get_plugin_registry())
    assert "opened" in capfd.readouterr().out
    assert not exports_creators(library)


def test_the_registry_asks_a_library_that_exports_its_plugins(tmp_path, capfd):
    source = 'void setLoggerFinder() {} void *getCreators(int *count) { say("asked"); *count = 0; return count; }'
    library = compile_library(tmp_path / "b.so", source)
    load_plugins([library], tensorrt_rtx.get_plugin_registry())
    assert "asked" in capfd.readouterr().out
    assert exports_creators(library)


def test_a_file_that_is_no_library_is_the_runners_fault(tmp_path):
    (tmp_path / "c.so").write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(MachineError, match=r"c\.so cannot be loaded .* built for this machine"):
        load_plugins([str(tmp_path / "c.so")], tensorrt_rtx.get_plugin_registry())


def test_onnx_runtime_registers_a_library_of_operators(tmp_path, capfd):
    library = compile_library(tmp_path / "d.so", 'void *RegisterCustomOps() { say("registered"); return 0; }')
    Runtime(save_healthy(tmp_path / "model.onnx"), [library])
    assert "registered" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("graph", "provided", "status"),
    [(UNKNOWN_OPERATOR, "Mystery", "error"), (UNKNOWN_OPERATOR, "Other", "failed"), (HEALTHY, "Mystery", "built")],
)
def test_rtx_does_not_blame_a_model_for_a_plugin_that_it_cannot_build(context, graph, provided, status):  # noqa: F811
    compile_library(context.project.root / f"{provided}.so", f'char const *name = "{provided}";')
    job = job_for(context, make_model(graph, w=normal(4, 4)))
    result = run_trial(context, dataclasses.replace(job, target=Target(gpu="none", plugins=[f"{provided}.so"]))).result
    assert result.status == status
    assert ("cannot build plugins" in (result.reason or "")) == (status == "error")
