"""Keeps two workers, even of different runs and users, from using one GPU at once."""

from __future__ import annotations

import contextlib
import fcntl
import os
import time
from datetime import datetime, timezone
from pathlib import Path
from typing import Iterator

from ..channel import Channel

# Not under TMPDIR or the cache, which differ between the runners of one machine. Containers mount it.
LOCK_FOLDER = "/tmp/trtbot-locks"


class GpuClaim:
    """A worker's hold on its GPU: none at first, then shared, then alone. The kernel ends it if the worker dies."""

    def __init__(self, gpu_uuid: str | None, descriptor: int | None, channel: Channel) -> None:
        self._gpu_uuid, self._descriptor, self._channel = gpu_uuid, descriptor, channel
        self.is_alone = False

    def share(self) -> None:
        """Hold the GPU beside others that share it, but never beside one that has taken it."""
        if self._descriptor is not None and not self.is_alone:
            self._wait_for(self._descriptor, fcntl.LOCK_SH)

    def take(self) -> None:
        if self._descriptor is None or self.is_alone:
            return
        started = time.monotonic()
        fcntl.flock(self._descriptor, fcntl.LOCK_UN)  # or two that share it would wait for each other
        self._wait_for(self._descriptor, fcntl.LOCK_EX)
        self.is_alone = True
        print(f"[I] Took {self._gpu_uuid} at {_now()}, after waiting {time.monotonic() - started:.1f} s.", flush=True)

    def _wait_for(self, descriptor: int, mode: int) -> None:
        if not _try_to_lock(descriptor, mode):
            self._channel.send(waiting=True)
            fcntl.flock(descriptor, mode)
            self._channel.send(waiting=False)


@contextlib.contextmanager
def claim_gpu(gpu_uuid: str | None, channel: Channel) -> Iterator[GpuClaim]:
    with contextlib.nullcontext() if gpu_uuid is None else _lock_file(gpu_uuid) as descriptor:
        claim = GpuClaim(gpu_uuid, descriptor, channel)
        yield claim
        if claim.is_alone:
            print(f"[I] Released {gpu_uuid} at {_now()}.", flush=True)


@contextlib.contextmanager
def hold_gpu(gpu_uuid: str | None, channel: Channel) -> Iterator[None]:
    with claim_gpu(gpu_uuid, channel) as claim:
        claim.take()
        yield


def is_held(gpu_uuid: str) -> bool:
    with _lock_file(gpu_uuid) as descriptor:
        return not _try_to_lock(descriptor, fcntl.LOCK_EX)


def lock_path(gpu_uuid: str) -> str:
    return f"{LOCK_FOLDER}/trtbot-{gpu_uuid}.lock"


@contextlib.contextmanager
def _lock_file(gpu_uuid: str) -> Iterator[int]:
    _open_folder_to_all()
    # In a sticky folder, Linux refuses O_CREAT on another user's file even if it is readable.
    try:
        descriptor = os.open(lock_path(gpu_uuid), os.O_RDONLY | os.O_CREAT | os.O_EXCL)
        os.fchmod(descriptor, 0o444)
    except FileExistsError:
        descriptor = os.open(lock_path(gpu_uuid), os.O_RDONLY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _open_folder_to_all() -> None:
    """Docker makes a missing folder for root alone, so whoever owns it opens it to the machine's other users."""
    with contextlib.suppress(FileExistsError):
        Path(LOCK_FOLDER).mkdir()
    descriptor = os.open(LOCK_FOLDER, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    with contextlib.suppress(PermissionError):
        os.fchmod(descriptor, 0o1777)
    os.close(descriptor)


def _try_to_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds")
