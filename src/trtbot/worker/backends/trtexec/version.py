"""Finds trtexec, and knows what each release of it can do. Releases after 11.1 are taken to be like 11.1."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
from typing import Any, NamedTuple

from ...protocol import MachineError, StageFailed
from .settings import available_settings

_JETSON_PLACES = ("/usr/src/tensorrt/bin/trtexec", "/usr/bin/trtexec")
_BANNER = re.compile(r"TensorRT\.trtexec \[TensorRT v(\d{4,6})\](?: \[b(\d+)\])?")
_OLDEST = (8, 5)


class TrtexecVersion(NamedTuple):
    path: str
    version: tuple[int, ...]

    @property
    def name(self) -> str:
        return ".".join(map(str, self.version))

    def since(self, major: int, minor: int = 0) -> bool:
        return self.version >= (major, minor)

    def capabilities(self) -> dict[str, Any]:
        flags = ["FP16", "BF16", "INT8"] if self.since(10) else ["FP16", "INT8"]
        return {
            "precision_flags": [] if self.since(11) else flags,
            "calibrators": False,  # its own calibrator is fed random numbers
            "strong_typing": self.since(10),
            "settings": available_settings(self.version),
            "builds_on_gpu": True,
        }


def find_trtexec(named: str | None = None) -> str | None:
    places = [os.path.expanduser(named)] if named else ["trtexec", *_JETSON_PLACES]  # noqa: PTH111
    return next(filter(None, map(shutil.which, places)), None)


@functools.lru_cache(maxsize=None)
def detect_release(named: str | None) -> TrtexecVersion:
    path = find_trtexec(named)
    if path is None:
        where = f"{named} is not a program" if named else f"It is not on PATH, nor at {' or '.join(_JETSON_PLACES)}"
        raise MachineError(f"trtexec was not found. {where}. Give its path as the target's `trtexec` in trtbot.yml.")
    try:
        # It prints its banner and its help without touching the GPU.
        ran = subprocess.run([path, "--help"], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        raise MachineError(f"Cannot start {path}: {error.strerror}.") from error
    said = (ran.stdout + ran.stderr).decode(errors="replace")
    version = read_version(said)
    if version is None:
        print(said[-2000:])  # most likely the loader's complaint, which the diagnosis knows
        raise StageFailed(f"{path} --help did not print trtexec's banner.")
    release = TrtexecVersion(path, version)
    if not release.since(*_OLDEST):
        raise MachineError(f"{path} is of TensorRT {release.name}, and trtbot needs 8.5 or later.")
    return release


def read_version(text: str) -> tuple[int, ...] | None:
    """Read `v8602` as 8.6.2, and `v100700] [b23` as 10.7.0.23."""
    banner = _BANNER.search(text)
    if banner is None:
        return None
    major, rest = divmod(int(banner[1]), 1000 if len(banner[1]) == 4 else 10000)
    return (major, *divmod(rest, 100), *([int(banner[2])] if banner[2] else []))
