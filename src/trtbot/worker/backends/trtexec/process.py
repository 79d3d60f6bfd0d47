"""Runs trtexec as a part of the worker: its output joins the log, and each dies with the other."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Callable

from ...channel import set_up_child_process
from ...protocol import MachineError, StageFailed

_SHELL_SIGNAL_BASE = 128


def run_trtexec(command: list[str], folder: Path, watch: Callable[[str], None]) -> None:
    """Show each line to `watch` and then log it. If `watch` raises, trtexec is stopped."""
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=set_up_child_process,
        )
    except OSError as error:
        raise MachineError(f"Cannot start {command[0]}: {error.strerror}.") from error
    with process:
        try:
            for raw_line in process.stdout or ():
                line = raw_line.decode(errors="replace").rstrip("\r\n")
                watch(line)
                print(line)
        except BaseException:
            process.kill()
            raise
    # trtexec itself exits with 0 or 1. A script around it reports a signal as a shell does.
    status = process.returncode
    number = -status if status < 0 else status - _SHELL_SIGNAL_BASE
    if 0 < number < signal.SIGRTMIN:
        _die_of(number)
    if status:
        raise StageFailed(f"trtexec exited with status {status}.")


def _die_of(number: int) -> None:
    """End as trtexec did, so that a crash or the kernel's out-of-memory killer reads the same on both backends."""
    sys.stderr.flush()
    with contextlib.suppress(OSError):  # SIGKILL has no handler to reset
        signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
