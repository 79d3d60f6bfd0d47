"""One target's TensorRT, as seen from the parent process: probe it, and have workers build on it."""

import contextlib
import math
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from trtbot.activity import set_stage
from trtbot.config import Target
from trtbot.errors import RunnerError
from trtbot.results import Environment, Record
from trtbot.runner.gpus import GpuPool, choose_gpus
from trtbot.runner.hosts.local import Host, LocalHost, Worker
from trtbot.runner.processes.children import Supervisor
from trtbot.runner.worker_report import Capabilities, WorkerReport
from trtbot.worker.protocol import BuildRequest, Setup

LOG_NAME = "build.log"
_PROBE_SECONDS = 120
_STAGES = {"parse": "parsing", "build": "building", "run": "running"}


class ProbeFailed(RunnerError):  # noqa: N818
    def __init__(self, message: str, log: Path) -> None:
        super().__init__(message)
        self.log = log


class MachineInfo(Record):
    """What can be told of a target's machine without loading TensorRT."""

    environment: Environment
    interpreter: str
    libraries: list[str]  # every TensorRT library within reach


class Machine:
    def __init__(self, target: Target, supervisor: Supervisor) -> None:
        self.target = target
        self.setup = Setup(backend=target.backend, trtexec=target.trtexec)
        self._host = _open_host(target, supervisor)
        self._gpus = GpuPool(choose_gpus(target.wanted_gpu, self._host.gpus_to_choose_from()))
        worker = self._host.start({"probe": self.setup}, self._gpus.first)
        reply = _answer(worker, "TensorRT could not be loaded")
        self._host.release(worker, self._gpus.first)
        self.environment = Environment.model_validate(reply["environment"])
        self.capabilities = Capabilities.model_validate(reply["capabilities"])
        self.variables: dict[str, str] = reply["variables"]
        if self.environment.gpu and not self._gpus.first:
            choose_gpus(target.wanted_gpu, [self.environment.gpu])  # refuses a GPU that is not the one asked for
        self._turns = threading.Semaphore(len(self._gpus.uuids) or 1)

    @property
    def can_run(self) -> bool:
        return self.environment.gpu is not None and not self.target.builds_only

    def warm_up(self) -> None:
        """Have one more worker do its imports, for a build that is sure to come."""
        if not self.environment.jetson:
            self._host.warm_up({"probe": self.setup}, self._gpus.first, time.monotonic() + _PROBE_SECONDS)

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for a GPU that this run is not using, where a second worker could only wait or take a board's memory."""
        if not self.capabilities.builds_on_gpu and not self.environment.jetson:
            yield
            return
        if not self._turns.acquire(blocking=False):
            set_stage("waiting for the GPU")
            self.warm_up()
            self._turns.acquire()
        try:
            yield
        finally:
            self._turns.release()

    def execute(
        self, request: BuildRequest, timeout: float, on_parsed: Callable[[], object] = lambda: None
    ) -> WorkerReport:
        """Build, and run if asked. The log and the outputs end up in the request's folder."""
        with self._gpus.take() as chosen:
            gpu_uuid = chosen or request["gpu_uuid"]
            worker = self._host.start({"build": {**request, "gpu_uuid": gpu_uuid}}, chosen)
            try:
                fields = _collect(worker, timeout, on_parsed)
            finally:
                ending = worker.finish()
        shutil.move(worker.log, Path(request["folder"]) / LOG_NAME)
        return WorkerReport.model_validate(fields | {"exit": ending, "gpu_uuid": gpu_uuid})


def survey(target: Target, supervisor: Supervisor) -> MachineInfo:
    worker = _open_host(target, supervisor).start({"survey": True}, None)
    reply = _answer(worker, "The machine could not be examined")
    worker.finish()
    return MachineInfo.model_validate(reply)


def _open_host(target: Target, supervisor: Supervisor) -> Host:
    if target.ssh:
        from trtbot.runner.hosts.ssh import SshHost

        return SshHost(target, supervisor)
    return LocalHost(target, supervisor)


def _answer(worker: Worker, failure: str) -> dict[str, Any]:
    reply = worker.receive(time.monotonic() + _PROBE_SECONDS)
    if reply is None:
        raise ProbeFailed(f"{failure}: the worker {worker.finish().describe()}.", worker.log)
    if "trouble" in reply:
        worker.finish()
        raise ProbeFailed(reply["trouble"], worker.log)
    return reply


def _collect(worker: Worker, timeout: float, on_parsed: Callable[[], object]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    seconds_left = timeout
    while True:
        is_waiting, started = fields.get("waiting"), time.monotonic()
        message = worker.receive(math.inf if is_waiting else started + seconds_left)
        if message is None:
            return fields
        seconds_left -= 0 if is_waiting else time.monotonic() - started
        fields |= message
        doing = _STAGES.get(fields.get("stage", ""), "starting")
        phase = f": {fields['phase']}" if fields.get("phase") and fields.get("stage") == "build" else ""
        set_stage("waiting for the GPU" if fields.get("waiting") else f"{doing}{phase}")
        if message.get("stage") == "build":
            on_parsed()
