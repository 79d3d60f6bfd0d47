"""Runs a worker on an attached board, and sees what ssh would hide: the signal that killed it, and the memory."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable

from ..system.interpreters import default_interpreter, inherited_environment
from ..system.memory_watch import MemoryWatch

_SIGNAL_NAMES = {member.value: member.name for member in signal.Signals}


def supervise(job: Path, send: Callable[..., None], message: dict[str, Any], find_bindings: bool) -> dict[str, Any]:
    """Give a worker its message and pass on its answers. Return the fields of the parent's `Exit`."""
    environment = {**inherited_environment(), "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    python = sys.executable
    if find_bindings:
        python = default_interpreter(lambda command: subprocess.run(command, env=environment).returncode == 0)
    folder = Path(__file__).parents[1]
    command = [python, str(folder), str(folder.parent / "polygraphy")]
    worker = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=job, env=environment, start_new_session=True
    )
    assert worker.stdin
    assert worker.stdout

    def kill() -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, signal.SIGKILL)

    watch = MemoryWatch(kill)
    try:
        with contextlib.suppress(BrokenPipeError), worker.stdin:
            worker.stdin.write(json.dumps(message).encode() + b"\n")
        for line in worker.stdout:
            if line.endswith(b"\n"):  # or else it died in mid-sentence
                answer = json.loads(line)
                if watch.follow(answer):
                    send(**answer)
        status = worker.wait()
    finally:
        watch.close()
        kill()
    if watch.has_stopped:
        return {"memory_exceeded": True}
    return {"code": status} if status >= 0 else {"signal": _SIGNAL_NAMES.get(-status, f"signal {-status}")}
