"""Finds a machine's GPUs, picks a target's, and spreads builds over them."""

import contextlib
import os
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from trtbot.errors import RunnerError
from trtbot.results import Gpu
from trtbot.worker.system.gpu_lock import is_held
from trtbot.worker.system.jetson import is_jetson


def has_several_gpus() -> bool:
    """Tell without NVML, which is slow to start."""
    return len(list(Path("/dev").glob("nvidia[0-9]*"))) > 1


def installed_gpus() -> list[Gpu]:
    """Return the GPUs in nvidia-smi's order; or none where NVML does not list them."""
    if is_jetson():  # where NVML works there, it names the one GPU otherwise than CUDA does
        return []
    import pynvml

    try:
        pynvml.nvmlInit()
        count = pynvml.nvmlDeviceGetCount()
    except pynvml.NVMLError:
        return []
    gpus = []
    for index in range(count):
        with contextlib.suppress(pynvml.NVMLError):  # a scheduler may bar this job from some
            handle = pynvml.nvmlDeviceGetHandleByIndex(index)
            gpus.append(Gpu(name=pynvml.nvmlDeviceGetName(handle), uuid=pynvml.nvmlDeviceGetUUID(handle)))
    pynvml.nvmlShutdown()
    return gpus


def visible_gpus(installed: Sequence[Gpu]) -> list[Gpu]:
    """Apply CUDA_VISIBLE_DEVICES. As in CUDA, the list ends at its first entry that names no GPU."""
    if "CUDA_VISIBLE_DEVICES" not in os.environ:
        return list(installed)
    visible: list[Gpu] = []
    for entry in map(str.strip, os.environ["CUDA_VISIBLE_DEVICES"].split(",")):
        found = _matching(entry, installed) if entry.isdecimal() or entry.startswith("GPU-") else []
        if len(found) != 1 or found[0] in visible:
            break
        visible += found
    return visible


def choose_gpus(wanted: str | None, visible: Sequence[Gpu]) -> list[Gpu]:
    """Return the GPUs that an index, UUID or name means. They are all of one model, so that results are comparable."""
    found = _matching(wanted, visible) if wanted else visible
    if visible and not found:
        listing = "; ".join(f"{index}: {gpu.name}, {gpu.uuid}" for index, gpu in enumerate(visible))
        raise RunnerError(f"The target asks for the GPU '{wanted}', and the visible ones are {listing}.")
    return [gpu for gpu in found if gpu.name == found[0].name]


class GpuPool:
    """Hands out the least busy of a target's GPUs. It is the worker's lock that keeps two jobs off one."""

    def __init__(self, gpus: Sequence[Gpu]) -> None:
        self.uuids = [gpu.uuid for gpu in gpus]
        self._jobs: Counter[str] = Counter()
        self._lock = threading.Lock()

    @property
    def first(self) -> str | None:
        return next(iter(self.uuids), None)

    @contextlib.contextmanager
    def take(self) -> Iterator[str | None]:
        """Yield a UUID; or None if the pool is empty, which leaves the choice to CUDA."""
        if len(self.uuids) < 2:
            yield self.first
            return
        with self._lock:
            uuid = min(self.uuids, key=lambda each: (self._jobs[each], is_held(each)))
            self._jobs[uuid] += 1
        try:
            yield uuid
        finally:
            with self._lock:
                self._jobs[uuid] -= 1


def _matching(wanted: str, gpus: Sequence[Gpu]) -> list[Gpu]:
    text = wanted.strip().lower()
    if text.isdecimal() and len(text) < 3:  # "4090" is a name
        return list(gpus[int(text) : int(text) + 1])
    if text.startswith("gpu-"):
        return [gpu for gpu in gpus if gpu.uuid.lower().startswith(text)]
    # Whole words, since an A10 is no A100.
    return [gpu for gpu in gpus if _words(text) <= _words(gpu.name)]


def _words(name: str) -> set[str]:
    return set(name.lower().replace("-", " ").split())
