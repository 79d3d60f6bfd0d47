"""A board that is attached to the runner, reached with the system's OpenSSH. Each worker has a connection of its own.

`trtbot.worker.board.transfer` is the other end, and describes the messages.
"""

import base64
import contextlib
import os
import shlex
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from trtbot.config import Target
from trtbot.config.targets import parse_ssh_address
from trtbot.errors import RunnerError, UsageError
from trtbot.results import Gpu
from trtbot.runner.hosts.local import Worker
from trtbot.runner.hosts.upload import Upload
from trtbot.runner.processes.children import Child, Exit, Supervisor, log_tail
from trtbot.worker.backends.registry import backend_entry
from trtbot.worker.board import transfer

_SILENCE_SECONDS = 60.0  # after this, each end gives the other up
_BEATS_PER_SILENCE = 6
_OPTIONS = (
    "BatchMode=yes",
    "StrictHostKeyChecking=yes",
    "ForwardAgent=no",
    "ForwardX11=no",
    "ClearAllForwardings=yes",
    "RemoteCommand=none",
    "LogLevel=ERROR",
    "ConnectTimeout=20",
    f"ServerAliveInterval={_SILENCE_SECONDS / _BEATS_PER_SILENCE:.0f}",
    f"ServerAliveCountMax={_BEATS_PER_SILENCE}",
)
_BOOTSTRAP = (
    "import sys; del sys.path[0]; import json; "
    'start = json.loads(sys.stdin.readline()); exec(start["source"]); main(start["patience"])'
)
_CURES = {
    "Host key verification failed": "Log in to the board once as the runner's user, and check its host key.",
    "Permission denied (": "Give the runner's user a key that needs no passphrase, with `ssh-copy-id`.",
    "not found": "Name the board's interpreter in the target's `python`.",
}


class SshHost:
    def __init__(self, target: Target, supervisor: Supervisor) -> None:
        if target.tensorrt:
            raise UsageError(
                f"The board {target.ssh} uses its own TensorRT, so {target.tensorrt} cannot be installed for it. "
                "Leave out `tensorrt`."
            )
        self._target = target
        self._supervisor = supervisor

    def gpus_to_choose_from(self) -> list[Gpu]:
        return []

    def start(self, message: Mapping[str, Any], gpu_uuid: str | None) -> Worker:
        # The keys are for the client alone: it forwards nothing.
        keys = {name: value for name, value in os.environ.items() if name == "SSH_AUTH_SOCK"}
        worker = _RemoteWorker(self._supervisor.start(ssh_command(self._target), keys), str(self._target.ssh))
        try:
            needs_bindings = backend_entry(self._target.backend).uses_bindings
            worker.begin(message, find_bindings=needs_bindings and not self._target.python)
        except BaseException:
            worker.finish()
            raise
        return worker

    def release(self, worker: Worker, gpu_uuid: str | None) -> None:
        worker.finish()

    def warm_up(self, probe: Mapping[str, Any], gpu_uuid: str | None, deadline: float) -> None:
        """No worker is kept waiting on a board."""


def ssh_command(target: Target) -> list[str]:
    user, host, port = parse_ssh_address(target.ssh or "")
    python = target.python or "python3"
    if python.startswith("~/"):  # quoting would keep the tilde, and a login starts at home
        python = f".{python[1:]}"
    return [
        "ssh",
        "-T",
        *(f"-o{option}" for option in _OPTIONS),
        *(["-l", user] if user else []),
        *(["-p", port] if port else []),
        "--",
        host,
        shlex.join([python, "-c", _BOOTSTRAP]),
    ]


class _RemoteWorker:
    def __init__(self, client: Child, address: str) -> None:
        self.log = client.log
        self._client = client
        self._address = address
        self._output_folder: Path | None = None
        self._returned_files: set[Path] = set()
        self._exit: Exit | None = None
        self._finished = threading.Event()

    def begin(self, message: Mapping[str, Any], find_bindings: bool) -> None:
        self._client.send({"source": Path(transfer.__file__).read_text(encoding="utf-8"), "patience": _SILENCE_SECONDS})
        upload = Upload(self._expect("ready"))
        threading.Thread(target=self._keep_alive, daemon=True).start()
        if "build" in message:
            self._output_folder = Path(message["build"]["folder"])
            message = {"build": upload.pack(message["build"])}
        self._client.send({"files": upload.digests(), "order": {"message": message, "find_bindings": find_bindings}})
        for name in self._expect("missing"):
            for block in transfer.encoded_blocks(upload.files[name]):
                self._client.send({"data": block})

    def receive(self, deadline: float) -> dict[str, Any] | None:
        while self._exit is None:
            message = self._client.receive(deadline)
            if message is None:
                ending = self._client.finish()
                self._exit = ending if ending.timed_out else Exit()  # how ssh ended says nothing about the model
                lost = {"trouble": self._explain("The link to {} was lost."), "finished": False}
                return None if ending.timed_out else lost
            if "exit" in message:
                self._exit = Exit.model_validate(message["exit"])
                self._client.finish()  # lets the end of the log arrive
            elif "file" in message:
                self._append(message["file"], message["data"])
            else:
                return message
        return None

    def finish(self) -> Exit:
        self._finished.set()
        self._client.kill()  # the board takes the closed link as its cue to stop and clean up
        self._client.finish()
        return self._exit or Exit()

    def _expect(self, key: str) -> Any:
        deadline = time.monotonic() + _SILENCE_SECONDS
        while True:
            # A login shell may print anything before the first message.
            with contextlib.suppress(ValueError, TypeError, KeyError):
                message = self._client.receive(deadline)
                if message is None:
                    self._client.finish()
                    raise RunnerError(self._explain("Cannot start a worker on {}."))
                if "trouble" in message:
                    raise RunnerError(message["trouble"])
                return message[key]

    def _keep_alive(self) -> None:
        with contextlib.suppress(ValueError):  # the pipe was closed meanwhile
            while not self._finished.wait(_SILENCE_SECONDS / _BEATS_PER_SILENCE):
                self._client.send({})

    def _append(self, name: str, block: str) -> None:
        if self._output_folder:
            path = self._output_folder / Path(name).name
            with path.open("ab" if path in self._returned_files else "wb") as file:
                file.write(base64.b64decode(block))
            self._returned_files.add(path)

    def _explain(self, failure: str) -> str:
        # TensorRT's lines begin with a bracket, and ssh's and the shell's do not.
        said = next((line for line in log_tail(self.log).splitlines()[-1:] if not line.startswith("[")), "")
        cure = next((cure for sign, cure in _CURES.items() if sign in said), "")
        return " ".join(filter(None, [failure.format(self._address), said and f"{said.rstrip('.')}.", cure]))
