"""Says how a machine gets to another TensorRT, and never names one that it cannot run."""

from typing import NamedTuple

from trtbot.diagnosis.releases.gpus import last_release_for
from trtbot.diagnosis.releases.platforms import Platform, numbers, platforms

_BOARDS = {"5.3": "nano", "6.2": "tx2", "7.2": "xavier", "8.7": "orin", "11.0": "thor"}
# NVIDIA packages this one for JetPack 6 too: https://github.com/ultralytics/ultralytics/pull/24368
_NEWEST_ON_JETPACK_6 = "10.7"


class Machine(NamedTuple):
    version: str | None = None
    is_jetson: bool = False
    compute_capability: str | None = None
    platform: Platform | None = None


def route_to(release: str, machine: Machine) -> str | None:
    """Name what to install for `release` or a later one."""
    wanted = numbers(release)
    if not machine.is_jetson:
        last = last_release_for(machine.compute_capability)
        if last is None:
            return f"TensorRT {release} or newer"
        return f"TensorRT {release} (this GPU's last release is {last})" if wanted <= numbers(last) else None
    on_jetpack_6 = numbers(machine.version or "")[:2] == (10, 3)
    if on_jetpack_6 and wanted <= numbers(_NEWEST_ON_JETPACK_6):
        return f"TensorRT {_NEWEST_ON_JETPACK_6}, which NVIDIA packages for JetPack 6"
    return _name(next((each for each in _jetpacks_for(machine) if numbers(each.tensorrt) >= wanted), None), machine)


def newer_release(machine: Machine) -> str | None:
    """Return None if the hardware runs nothing newer than it has."""
    current = numbers(machine.version or "")[:2]
    if machine.is_jetson:
        newest = _jetpacks_for(machine)[-1]
        if not _board(machine):
            return "a newer JetPack, if the board has one" if current < numbers(newest.tensorrt) else None
        return _name(newest, machine) if current < numbers(newest.tensorrt) else None
    last = last_release_for(machine.compute_capability)
    if last is None:
        return "a newer one"
    return f"{last}, the last for this GPU" if current < numbers(last) else None


def _board(machine: Machine) -> str | None:
    if machine.compute_capability in _BOARDS:
        return _BOARDS[machine.compute_capability]
    boards = machine.platform.boards.split() if machine.platform else []
    return boards[0] if len(boards) == 1 else None


def _jetpacks_for(machine: Machine) -> list[Platform]:
    board = _board(machine)
    return [each for each in platforms("jetpack") if board is None or board in each.boards.split()]


def _name(jetpack: Platform | None, machine: Machine) -> str | None:
    if jetpack is None:
        return None
    boards = "" if _board(machine) else f", for {' and '.join(jetpack.boards.title().split())}"
    return f"{jetpack.title} (TensorRT {jetpack.tensorrt}{boards})"
