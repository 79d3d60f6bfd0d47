"""Starts and watches child processes. A crash, a hang or a lack of memory is a result, and nothing is left behind."""

import contextlib
import json
import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil

from trtbot.errors import RunnerError
from trtbot.results import Record

_POLL_SECONDS = 0.1
_EXIT_GRACE_SECONDS = 5


class Cancelled(BaseException):
    """The run was stopped. Like KeyboardInterrupt, it passes through handlers of ordinary errors."""


class Exit(Record):
    """How a child ended."""

    code: int | None = None
    signal: str | None = None  # only one that trtbot did not send
    timed_out: bool = False
    memory_exceeded: bool = False

    def describe(self) -> str:
        if self.timed_out:
            return "ran out of time"
        if self.memory_exceeded:
            return "went over `limits.memory`"
        return f"was killed by {self.signal}" if self.signal else f"exited with status {self.code}"


class Child:
    """A process that exchanges JSON lines on stdin and stdout, and whose stderr is its log."""

    def __init__(self, process: subprocess.Popen[bytes], log: Path, supervisor: "Supervisor") -> None:
        assert process.stdin
        assert process.stdout
        self.log = log
        self._process = process
        self._stdin, self._stdout = process.stdin, process.stdout
        self._supervisor = supervisor
        self._received = bytearray()
        self._exit: Exit | None = None

    def send(self, message: Mapping[str, Any]) -> None:
        with contextlib.suppress(BrokenPipeError):  # it has died, which `receive` will show
            self._stdin.write(json.dumps(message).encode() + b"\n")
            self._stdin.flush()

    def receive(self, deadline: float) -> dict[str, Any] | None:
        """Return the next message; or None once the child has ended or been stopped, and then `finish` says how."""
        while b"\n" not in self._received:
            if self._supervisor.is_cancelled:
                raise Cancelled
            if select.select([self._stdout], [], [], _POLL_SECONDS)[0]:
                block = os.read(self._stdout.fileno(), 2**20)
                self._received += block
                if block:
                    continue
            elif self._process.poll() is None and not self._is_over_a_limit(deadline):
                continue
            elif select.select([self._stdout], [], [], 0)[0] and self._exit is None:
                continue  # its last words came just before it ended
            if self._supervisor.is_cancelled:
                raise Cancelled
            return None
        line, _, self._received = self._received.partition(b"\n")
        message: dict[str, Any] = json.loads(line)
        return message

    def finish(self) -> Exit:
        """Wait briefly for the child to end by itself, then stop it and whatever it started."""
        if self._exit is None:
            try:
                code = self._process.wait(_EXIT_GRACE_SECONDS)
                self._exit = Exit(code=code) if code >= 0 else Exit(signal=_signal_name(-code))
            except subprocess.TimeoutExpired:
                self._exit = Exit(timed_out=True)
        self.kill()
        for pipe in (self._stdin, self._stdout):
            with contextlib.suppress(OSError):
                pipe.close()
        return self._exit

    def kill(self) -> None:
        if self._supervisor.forget(self):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def _is_over_a_limit(self, deadline: float) -> bool:
        if time.monotonic() > deadline:
            self._exit = Exit(timed_out=True)
        elif self._memory_in_use() > self._supervisor.memory_limit:
            self._exit = Exit(memory_exceeded=True)
        return self._exit is not None

    def _memory_in_use(self) -> int:
        # Watched rather than set with RLIMIT_AS, because CUDA reserves far more address space than it uses.
        try:
            process = psutil.Process(self._process.pid)
            return sum(member.memory_info().rss for member in (process, *process.children(recursive=True)))
        except psutil.Error:
            return 0


class Supervisor:
    """Owns every child of one run."""

    def __init__(self, environment: Mapping[str, str], folder: Path, memory_limit: int) -> None:
        self.memory_limit = memory_limit
        self.is_cancelled = False
        self._environment = environment
        self._folder = folder
        self._children: set[Child] = set()
        self._lock = threading.Lock()
        self._started = 0
        # A child asks the kernel to kill it with its parent, and that means the thread which started it.
        self._starter = ThreadPoolExecutor(1)

    def start(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Child:
        with self._lock:
            if self.is_cancelled:
                raise Cancelled
            self._started += 1
            log = self._folder / f"child-{self._started}.log"
            child = Child(self._starter.submit(self._spawn, command, environment or {}, log).result(), log, self)
            self._children.add(child)
            return child

    def forget(self, child: Child) -> bool:
        """Stop tracking a child, and tell whether it was still tracked."""
        with self._lock:
            was_tracked = child in self._children
            self._children.discard(child)
            return was_tracked

    def cancel(self) -> None:
        """Kill every child. Threads that wait for one, or start another, get `Cancelled`."""
        with self._lock:
            self.is_cancelled = True
            children = list(self._children)
        for child in children:
            child.kill()
        self._starter.shutdown()

    def _spawn(self, command: Sequence[str], environment: Mapping[str, str], log: Path) -> subprocess.Popen[bytes]:
        with log.open("ab") as log_file:
            try:
                return subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log_file,
                    cwd=self._folder,
                    env={
                        **self._environment,
                        "TMPDIR": str(self._folder),
                        **environment,
                    },  # so that a kill leaves nothing
                    start_new_session=True,
                )
            except OSError as error:
                raise RunnerError(f"Cannot start {command[0]}: {error.strerror}.") from error


def log_tail(log: Path, size: int = 4000) -> str:
    with log.open("rb") as file:
        start = file.seek(max(0, log.stat().st_size - size))
        text = file.read().decode(errors="replace")
    return (text.partition("\n")[2] or text if start else text).strip()


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"
