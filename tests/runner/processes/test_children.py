import os
import sys
import time

import psutil
import pytest

from trtbot.runner.processes.children import Cancelled, Exit, Supervisor
from trtbot.runner.processes.isolation import child_environment


@pytest.fixture
def supervisor(tmp_path):
    supervisor = Supervisor(os.environ, tmp_path, memory_limit=100 * 2**20)
    yield supervisor
    supervisor.cancel()


@pytest.mark.parametrize(
    ("program", "seconds", "ending"),
    [
        ("raise SystemExit(4)", 60, Exit(code=4)),
        ("import os; os.kill(os.getpid(), 11)", 60, Exit(signal="SIGSEGV")),
        ("import os; os.kill(os.getpid(), 9)", 60, Exit(signal="SIGKILL")),
        ("input()", 0.2, Exit(timed_out=True)),
        ("held = b'x' * 200_000_000; input()", 60, Exit(memory_exceeded=True)),
    ],
)
def test_each_ending_is_told_apart(supervisor, program, seconds, ending):
    child = supervisor.start([sys.executable, "-c", program])
    assert child.receive(time.monotonic() + seconds) is None
    assert child.finish() == ending


def test_grandchildren_go_too(supervisor):
    child = supervisor.start(["sh", "-c", 'sleep 600 & echo "{\\"pid\\": $!}"'])
    grandchild = psutil.Process(child.receive(time.monotonic() + 60)["pid"])
    assert child.receive(time.monotonic() + 60) is None
    child.finish()
    psutil.wait_procs([grandchild], timeout=1)
    assert not grandchild.is_running() or grandchild.status() == psutil.STATUS_ZOMBIE


def test_cancelling_stops_waiters_and_newcomers(supervisor):
    child = supervisor.start(["sleep", "600"])
    supervisor.cancel()
    with pytest.raises(Cancelled):
        child.receive(time.monotonic() + 60)
    with pytest.raises(Cancelled):
        supervisor.start(["true"])


def test_children_get_no_secrets_and_not_the_checkout(tmp_path, monkeypatch):
    for name in ("GITHUB_TOKEN", "AWS_ACCESS_KEY_ID", "NVIDIA_API_KEY", "DATABASE_URL", "CUDA_HOME"):
        monkeypatch.setenv(name, "value")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:/opt/site")
    environment = child_environment(tmp_path)
    assert [name for name, value in environment.items() if value == "value"] == ["CUDA_HOME"]
    assert environment["PYTHONPATH"] == "/opt/site"
