"""Where workers run: the interface, and this machine. `trtbot.runner.hosts.ssh` has the other kind."""

import importlib.util
import sys
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from trtbot.config import Target
from trtbot.errors import RunnerError
from trtbot.results import Gpu
from trtbot.runner import gpus
from trtbot.runner.processes.children import Child, Exit, Supervisor
from trtbot.worker.backends.registry import backend_entry
from trtbot.worker.system.interpreters import default_interpreter
from trtbot.worker.system.jetson import is_jetson
from trtbot.worker.system.memory_watch import MemoryWatch

WORKER_FOLDER = Path(__file__).parents[2] / "worker"


class Worker(Protocol):
    """A worker that has been sent its message. The methods are those of `Child`."""

    log: Path

    def receive(self, deadline: float) -> dict[str, Any] | None: ...

    def finish(self) -> Exit: ...


class Host(Protocol):
    def gpus_to_choose_from(self) -> list[Gpu]:
        """Return the visible GPUs; or none, if CUDA's first is to be taken."""

    def start(self, message: Mapping[str, Any], gpu_uuid: str | None) -> Worker: ...

    def release(self, worker: Worker, gpu_uuid: str | None) -> None:
        """Take back a worker that has answered a probe."""

    def warm_up(self, probe: Mapping[str, Any], gpu_uuid: str | None, deadline: float) -> None:
        """Get one more worker ready, if that saves time here."""


class LocalHost:
    def __init__(self, target: Target, supervisor: Supervisor) -> None:
        self._target = target
        self._supervisor = supervisor
        self._interpreter = self._find_interpreter()
        self._spare: dict[str | None, list[Child]] = defaultdict(list)

    def gpus_to_choose_from(self) -> list[Gpu]:
        has_a_choice = self._target.wanted_gpu or gpus.has_several_gpus()
        return gpus.visible_gpus(gpus.installed_gpus()) if has_a_choice else []

    def start(self, message: Mapping[str, Any], gpu_uuid: str | None) -> Worker:
        try:
            child = self._spare[gpu_uuid].pop()
        except IndexError:
            child = self._spawn(gpu_uuid)
        child.send(message)
        return _WatchedWorker(child) if "build" in message and is_jetson() else child

    def release(self, worker: Worker, gpu_uuid: str | None) -> None:
        assert isinstance(worker, Child)
        self._spare[gpu_uuid].append(worker)  # it has done its imports, so it takes the next build

    def warm_up(self, probe: Mapping[str, Any], gpu_uuid: str | None, deadline: float) -> None:
        child = self._spawn(gpu_uuid)
        child.send(probe)
        if child.receive(deadline):
            self.release(child, gpu_uuid)

    def _spawn(self, gpu_uuid: str | None) -> Child:
        # A worker sees one GPU only: some releases fail when a process changes device.
        environment = {"CUDA_VISIBLE_DEVICES": gpu_uuid} if gpu_uuid else {}
        if self._target.tensorrt:  # a release of its own must not be shadowed by another on the user's path
            environment["PYTHONPATH"] = ""
        return self._supervisor.start([self._interpreter, str(WORKER_FOLDER), str(polygraphy_folder())], environment)

    def _find_interpreter(self) -> str:
        target = self._target
        if target.tensorrt:
            from trtbot.runner.releases import interpreter_for

            return str(interpreter_for(target.tensorrt, target.python))
        if target.python:
            # Children start in a scratch folder, where a relative path would mean nothing.
            return str(Path(target.python).expanduser().absolute()) if "/" in target.python else target.python
        if not backend_entry(target.backend).uses_bindings:
            return sys.executable
        return default_interpreter(lambda command: self._supervisor.start(command).finish().code == 0)


class _WatchedWorker:
    """A worker on a board whose GPU shares the system's memory."""

    def __init__(self, child: Child) -> None:
        self.log = child.log
        self._child = child
        self._watch = MemoryWatch(child.kill)

    def receive(self, deadline: float) -> dict[str, Any] | None:
        message = self._child.receive(deadline)
        return message if self._watch.follow(message or {}) else None

    def finish(self) -> Exit:
        self._watch.close()
        ending = self._child.finish()
        return Exit(memory_exceeded=True) if self._watch.has_stopped else ending


def polygraphy_folder() -> Path:
    spec = importlib.util.find_spec("polygraphy")
    if spec is None or spec.origin is None:
        raise RunnerError("Polygraphy is missing from trtbot's environment. Install trtbot again.")
    return Path(spec.origin).parent
