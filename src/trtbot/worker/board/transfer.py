"""The far end of an ssh link: takes in a job's files, has its worker run, sends back what it wrote, and cleans up.

trtbot sends this file as text before anything else is on the board, so it imports only the standard library.
Messages are JSON lines:

    board:  {"ready": job folder}
    trtbot: {"files": {name: SHA-256}, "order": what `supervisor.supervise` takes}
    board:  {"missing": names}
    trtbot: {"data": base64} for each block of each missing file, and an empty block to end a file
    board:  the worker's messages, {"file": name, "data": base64} for each block that it wrote, and {"exit": how}

trtbot also sends `{}` every few seconds, since a pulled cable closes no connection.
"""

from __future__ import annotations

import base64
import contextlib
import hashlib
import importlib
import json
import os
import queue
import select
import shutil
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, Iterator

CODE_FOLDER = "code"
OUTPUT_FOLDER = "output"
_BLOCK_BYTES = 2**20
_STORE_BYTES = 2 * 2**30
_ABANDONED_SECONDS = 24 * 3600


class Link:
    """The line to trtbot. When it closes or falls silent, the main thread gets SystemExit."""

    def __init__(self, patience: float) -> None:
        self._messages: queue.Queue[dict[str, Any]] = queue.Queue(maxsize=8)
        for ending in (signal.SIGHUP, signal.SIGTERM):
            signal.signal(ending, _leave)
        threading.Thread(target=self._listen, args=(patience,), daemon=True).start()

    def receive(self) -> dict[str, Any]:
        return self._messages.get()

    def send(self, **message: Any) -> None:
        unsent = memoryview(f"{json.dumps(message)}\n".encode())  # no buffer, which would block the exit on a dead link
        while unsent:
            unsent = unsent[os.write(1, unsent) :]

    def _listen(self, patience: float) -> None:
        partial = b""
        with contextlib.suppress(OSError, ValueError):
            while select.select([0], [], [], patience)[0] and (block := os.read(0, _BLOCK_BYTES)):
                *lines, partial = (partial + block).split(b"\n")
                for message in filter(None, map(json.loads, lines)):
                    self._messages.put(message)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def main(patience: float) -> None:
    os.write(1, b"\n")  # ends whatever the login shell has printed
    link = Link(patience)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "trtbot"
    home = Path(os.environ.get("TRTBOT_CACHE_DIR") or cache).absolute()
    try:
        with _job_folder(home) as job:
            link.send(ready=str(job))
            ending = _serve(link, job, home / "received")
        link.send(exit=ending)
    except OSError as error:
        with contextlib.suppress(OSError):
            link.send(trouble=f"The board could not read or write a file: {error}.")
            link.send(exit={"code": 1})


def encoded_blocks(path: Path) -> Iterator[str]:
    """Yield a file as base64 blocks, the last of which is empty."""
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            yield base64.b64encode(block).decode()
    yield ""


def _serve(link: Link, job: Path, store: Path) -> dict[str, Any]:
    delivery = link.receive()
    missing = [name for name, digest in delivery["files"].items() if not _take_from_store(store / digest, job / name)]
    link.send(missing=missing)
    for name in missing:
        _download(link, job / name, store / delivery["files"][name])
    for file in list((job / OUTPUT_FOLDER).iterdir()):  # the worker may write to these, so they must not be links
        Path(shutil.copyfile(file, job / "unlinked")).replace(file)
    sys.path.insert(0, str(job / CODE_FOLDER))
    supervisor = importlib.import_module("trtbot_worker.board.supervisor")
    ending: dict[str, Any] = supervisor.supervise(job, link.send, **delivery["order"])
    for file in filter(Path.is_file, (job / OUTPUT_FOLDER).iterdir()):
        for block in encoded_blocks(file):
            link.send(file=file.name, data=block)
    return ending


def _take_from_store(stored: Path, destination: Path) -> bool:
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(stored, destination)
    except OSError:
        return False
    os.utime(destination)
    return True


def _download(link: Link, destination: Path, stored: Path) -> None:
    digest = hashlib.sha256()
    with destination.open("wb") as file:
        while block := base64.b64decode(link.receive()["data"]):
            digest.update(block)
            file.write(block)
        file.flush()
        os.fsync(file.fileno())  # boards lose power, and the store is trusted from here on
    if digest.hexdigest() != stored.name:
        raise OSError(f"{destination.name} changed while it was being sent")
    with contextlib.suppress(OSError):  # another job stored it first, or this file system has no links
        os.link(destination, stored)


@contextlib.contextmanager
def _job_folder(home: Path) -> Iterator[Path]:
    for folder in (home / "jobs", home / "received"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    job = Path(tempfile.mkdtemp(dir=home / "jobs"))
    try:
        (job / OUTPUT_FOLDER).mkdir()
        yield job
    finally:
        _ignore_signals()
        with contextlib.suppress(OSError):  # another job is pruning too
            _prune(home)
        shutil.rmtree(job, ignore_errors=True)


def _prune(home: Path) -> None:
    """Delete the least recently used files beyond the limit, and the jobs that a power cut left behind."""
    total = 0
    stored = [(file.stat(), file) for file in (home / "received").iterdir()]
    for status, file in sorted(stored, key=lambda item: -item[0].st_mtime):
        total += status.st_size
        if total > _STORE_BYTES and status.st_nlink == 1:
            file.unlink()
    for job in (home / "jobs").iterdir():
        if time.time() - job.stat().st_mtime > _ABANDONED_SECONDS:
            shutil.rmtree(job, ignore_errors=True)


def _ignore_signals() -> None:
    for ending in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(ending, signal.SIG_IGN)


def _leave(*_: object) -> None:
    _ignore_signals()
    sys.exit(1)
