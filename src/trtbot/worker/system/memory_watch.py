"""Stops a build before a board runs out of memory.

A Jetson's GPU takes its memory from the system's, and no process is charged for it. So a limit on the process sees
nothing, the kernel finds nothing worth killing, and the board freezes. Only the system's own figure shows it coming.
"""

from __future__ import annotations

import re
import threading
from typing import Any, Callable

from .system_files import memory_figure, read

_POLL_SECONDS = 0.05
_LEAST_RESERVE = 200 * 2**20
_RESERVED_SHARE = 0.03


class MemoryWatch:
    """Calls `stop` once the machine is down to its reserve. Run it outside the process that it watches."""

    def __init__(self, stop: Callable[[], None]) -> None:
        self.has_stopped = False
        self._is_paused = False
        self._lock = threading.Lock()
        self._stop = stop
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def follow(self, message: dict[str, Any]) -> bool:
        """Take note of a worker's message, and tell whether it counts. None does once the worker has been stopped.

        So a build is either stopped or finished, however the two threads are scheduled, and never both.
        """
        if "stage" in message:  # a small build may be over before the first poll
            self._stop_if_short()
        with self._lock:
            # While it waits for the GPU, the memory goes to somebody else's build.
            self._is_paused = "finished" in message or message.get("waiting", self._is_paused)
            return not self.has_stopped

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            self._stop_if_short()

    def _stop_if_short(self) -> None:
        with self._lock:
            if not self.has_stopped and not self._is_paused and is_memory_short():
                self.has_stopped = True
                self._stop()


def is_memory_short() -> bool:
    total, available = memory_figure("MemTotal"), memory_figure("MemAvailable")
    if total is None or available is None:
        return False
    return available + _free_swap_on_disk() < max(_LEAST_RESERVE, total * _RESERVED_SHARE)


def _free_swap_on_disk() -> int:
    # JetPack's default swap is zram, which lives in the very memory that is running out.
    areas = re.findall(r"^(/\S+)\s+\S+\s+(\d+)\s+(\d+)", read("proc/swaps"), re.MULTILINE)
    return sum((int(size) - int(used)) * 1024 for name, size, used in areas if "zram" not in name)
