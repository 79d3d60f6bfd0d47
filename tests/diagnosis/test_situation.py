import pytest

from tests.support.diagnosis import as_stream
from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.situation import read_situation

BANNER = "&&&& RUNNING TensorRT.trtexec [TensorRT v%s] # trtexec --onnx=m.onnx %s"


@pytest.mark.parametrize(
    ("log", "fact", "value"),
    [
        (BANNER % (8602, ""), "version", "8.6.2"),
        (BANNER % (101601, ""), "version", "10.16.1"),
        (BANNER % (110201, "--fp16"), "command", "trtexec --onnx=m.onnx --fp16"),
        (BANNER % (100300, "--fp16"), "precision", "fp16"),
        ("[I] TensorRT version: 10.3.0", "version", "10.3.0"),
        ("[I] TensorRT-RTX version: 1.4.0", "rtx", True),
        ("[I] Selected Device: Orin", "jetson", True),
        ("[I] Selected Device: NVIDIA A30", "jetson", False),
        ("[I] Selected Device: NVIDIA A30", "gpu", "NVIDIA A30"),
        ("[I] Compute Capability: 12.0", "compute_capability", "12.0"),
        ("[I] Memory Pools: workspace: 0.0078125 MiB, dlaSRAM: default", "workspace_mib", 2**-7),
        (BANNER % (100300, "--memPoolSize=workspace:8192MiB"), "workspace_mib", 2**-7),
        (BANNER % (100300, "--memPoolSize=workspace:2G"), "workspace_mib", 2048),
        (BANNER % (8602, "--memPoolSize=workspace:2G"), "workspace_mib", 2),
        ("[I] Opset version:    17", "opset", 17),
        ("run.sh: line 3:  77 Segmentation fault (core dumped) trtexec", "signal", "SIGSEGV"),
        ("##[error]Process completed with exit code 137.", "signal", "SIGKILL"),
        ("Killed 3 stale workers", "signal", None),
        ("[I] Finished parsing network model.\n[V] Timing Runner: a", "stage", "build"),
        ("[I] Engine built in 1 sec.\n[E] IExecutionContext::enqueueV3: Error", "stage", "run"),
    ],
)
def test_reads_the_set_up_from_the_log(log, fact, value):
    assert getattr(read_situation(as_stream(log), FailureContext()), fact) == value


def test_the_caller_knows_better_than_the_log():
    situation = read_situation(as_stream("[V] Timing Runner: a\nKilled"), FailureContext(stage="run", timed_out=True))
    assert (situation.stage, situation.signal, situation.stopped) == ("run", None, "timeout")
