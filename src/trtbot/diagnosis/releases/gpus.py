"""Which GPUs NVIDIA supports in which TensorRT release, from its release notes."""

from typing import NamedTuple

from trtbot.diagnosis.releases.platforms import numbers
from trtbot.results import Environment

# The last release for each compute capability below the given one.
_DROPPED = (((6, 0), (8, 5)), ((7, 0), (8, 6)), ((7, 5), (10, 4)))
# The first release for each compute capability, where that is later than 8.5.
_ADDED = {(10, 0): (10, 8), (12, 0): (10, 8), (11, 0): (10, 13), (10, 7): (11, 3)}
_NEWEST_IN_EVERY_RELEASE = (9, 0)
_RTX = {(7, 5), (8, 0), (8, 6), (8, 9), (12, 0), (12, 1)}
_WITHOUT_JETPACK = {(11, 2, 1), (11, 3, 0), (11, 5, 0)}


class Support(NamedTuple):
    is_supported: bool | None  # None where it is not known
    objection: str | None = None


def gpu_support(environment: Environment) -> Support:
    if not (environment.tensorrt and environment.gpu and environment.gpu.compute_capability):
        return Support(None)
    release, capability = numbers(environment.tensorrt), numbers(environment.gpu.compute_capability)
    subject = f"compute capability {environment.gpu.compute_capability}"
    if environment.product == "tensorrt-rtx":
        return Support(True) if capability in _RTX else Support(False, f"TensorRT-RTX does not list {subject}.")
    if environment.jetson and release[:3] in _WITHOUT_JETPACK:
        return Support(False, f"TensorRT {_text(release[:3])} does not support JetPack. Use JetPack's own.")
    last = last_release_for(environment.gpu.compute_capability)
    if last and release[:2] > numbers(last):
        return Support(False, f"TensorRT {last} is the last release for {subject}.")
    first = _ADDED.get((capability[0], capability[1]))
    if first and release[:2] < first:
        return Support(False, f"TensorRT {_text(first)} is the first release for {subject}.")
    return Support(True if first or capability <= _NEWEST_IN_EVERY_RELEASE else None)


def last_release_for(compute_capability: str | None) -> str | None:
    """Return None for a GPU that the newest release still supports, or an unknown one."""
    capability = numbers(compute_capability or "")
    return next((_text(last) for below, last in _DROPPED if capability and capability < below), None)


def _text(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
