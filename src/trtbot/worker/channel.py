"""A child's line to its parent: JSON messages on stdin and stdout, with everything else on stderr."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import resource
import signal
import sys
from pathlib import Path
from typing import Any

_PR_SET_PDEATHSIG = 1


class Channel:
    def __init__(self) -> None:
        # Native code prints to descriptor 1 as it likes, so the messages take a private copy and 1 joins the log.
        self._out = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def receive(self) -> dict[str, Any] | None:
        """Return the next message, or None when the parent has hung up."""
        line = sys.stdin.readline()
        return json.loads(line) if line else None

    def send(self, **message: Any) -> None:
        self._out.write(json.dumps(message) + "\n")
        self._out.flush()


def set_up_child_process() -> None:
    """Die with the parent, be the kernel's first choice when memory runs out, and leave no core file."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
