"""Runs trtbot's own functions in child processes, so that the parent holds no weights and survives native crashes."""

import contextlib
import math
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

import trtbot
from trtbot.errors import RunnerError, UsageError
from trtbot.model.problems import ModelProblem
from trtbot.results import Diagnosis
from trtbot.runner.processes.children import Child, Exit, Supervisor, log_tail

_Result = TypeVar("_Result")
_SHORTEST_CALL = 15  # seconds; past a deadline, what was found must still be written down
# The package's folder goes last on the path, and the working directory nowhere.
_BOOTSTRAP = (
    "import sys; sys.path = [entry for entry in sys.path if entry] + [sys.argv[1]]; "
    "from trtbot.runner.processes.graph_main import serve; serve()"
)


class GraphProcessError(RunnerError):
    """The function raised an error that it does not expect, or its process ended."""

    def __init__(self, message: str, details: str, ending: Exit | None = None) -> None:
        super().__init__(message)
        self.details = details  # a traceback, or the end of the log
        self.ending = ending


class GraphProcessPool:
    """Helpers start on demand and serve many calls, since importing onnx costs more than most calls do."""

    def __init__(self, supervisor: Supervisor, size: int, timeout: float) -> None:
        self._supervisor = supervisor
        self._timeout = timeout
        self._deadline = math.inf
        self._slots = threading.Semaphore(size)
        self._idle: list[Child] = []

    def call(self, function: str, result_type: type[_Result], /, **arguments: Any) -> _Result:
        """Call `"module:function"`. Arguments and result travel as JSON and are rebuilt from their annotations."""
        with self._slots:
            helper = self._take()
            helper.send({"function": function, "arguments": to_jsonable_python(arguments)})
            reply = helper.receive(
                min(time.monotonic() + self._timeout, max(self._deadline, time.monotonic() + _SHORTEST_CALL))
            )
            if reply is None:
                ending = helper.finish()
                raise GraphProcessError(f"its process {ending.describe()}", log_tail(helper.log), ending)
            self._idle.append(helper)
        if "problem" in reply:
            raise ModelProblem(Diagnosis.model_validate(reply["problem"]))
        if "usage_error" in reply:
            raise UsageError(reply["usage_error"])
        if "os_error" in reply:
            raise OSError(*reply["os_error"])
        if "error" in reply:
            raise GraphProcessError(reply["error"], reply["traceback"])
        return TypeAdapter(result_type).validate_python(reply["result"])

    def warm_up(self, function: str) -> None:
        """Have a helper do the imports of `"module:function"`, without waiting for it."""
        helper = self._take()
        helper.send({"function": function})
        self._idle.append(helper)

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
            return self._supervisor.start([sys.executable, "-c", _BOOTSTRAP, str(Path(trtbot.__file__).parent.parent)])
