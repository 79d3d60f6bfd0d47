"""The child processes that open graphs, so that the parent holds no weights and survives native crashes."""

import contextlib
import math
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from trtbot.errors import RunnerError, UsageError
from trtbot.model.problems import ModelProblem
from trtbot.resources import PACKAGE_FOLDER
from trtbot.results import Diagnosis
from trtbot.runner.processes.children import Child, Exit, Supervisor, log_tail

_SHORTEST_CALL = 15  # seconds; past a deadline, what was found must still be written down
# The package's folder goes last on the path, and the working directory nowhere.
_BOOTSTRAP = (
    "import sys; sys.path = [entry for entry in sys.path if entry] + [sys.argv[1]]; "
    "from trtbot.graph.__main__ import main; main()"
)


class GraphProcessError(RunnerError):
    """The function raised an error that it does not expect, or its process ended."""

    def __init__(self, message: str, details: str, ending: Exit | None = None) -> None:
        super().__init__(message)
        self.details = details  # a traceback, or the end of the log
        self.ending = ending

    @property
    def is_crash(self) -> bool:
        """Whether a native library crashed. Any other ending is a limit of the runner's."""
        return self.ending is not None and self.ending.signal in ("SIGSEGV", "SIGABRT", "SIGFPE")


class GraphProcessPool:
    """Processes start on demand and serve many calls, since importing onnx costs more than most calls do."""

    def __init__(self, supervisor: Supervisor, size: int, timeout: float) -> None:
        self._supervisor = supervisor
        self._timeout = timeout
        self._deadline = math.inf
        self._slots = threading.Semaphore(size)
        self._idle: list[Child] = []

    def call(self, function: str, arguments: Mapping[str, Any]) -> Any:
        """Send one call, and return its result as JSON data. `graph_ops` puts the types on both."""
        with self._slots:
            child = self._take()
            child.send({"function": function, "arguments": to_jsonable_python(arguments)})
            reply = child.receive(
                min(time.monotonic() + self._timeout, max(self._deadline, time.monotonic() + _SHORTEST_CALL))
            )
            if reply is None:
                ending = child.finish()
                raise GraphProcessError(f"its process {ending.describe()}", log_tail(child.log), ending)
            self._idle.append(child)
        if "problem" in reply:
            raise ModelProblem(Diagnosis.model_validate(reply["problem"]))
        if "usage_error" in reply:
            raise UsageError(reply["usage_error"])
        if "os_error" in reply:
            raise OSError(*reply["os_error"])
        if "error" in reply:
            raise GraphProcessError(reply["error"], reply["traceback"])
        return reply["result"]

    def warm_up(self) -> None:
        """Have a process do its imports, without waiting for it."""
        self._idle.append(self._take())

    @contextlib.contextmanager
    def until(self, deadline: float) -> Iterator[None]:
        """Stop the calls that run past a `time.monotonic` value."""
        self._deadline = deadline
        try:
            yield
        finally:
            self._deadline = math.inf

    def _take(self) -> Child:
        try:
            return self._idle.pop()
        except IndexError:
            return self._supervisor.start([sys.executable, "-c", _BOOTSTRAP, str(PACKAGE_FOLDER.parent)])
