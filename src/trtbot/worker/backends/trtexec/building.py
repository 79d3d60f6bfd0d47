"""Has trtexec build an engine."""

from __future__ import annotations

import re
import time
from pathlib import Path

from ...channel import Channel
from ...protocol import EMPTY_ENGINE, BuildRequest, StageFailed, no_dla_core
from ..profiles import value_range
from .commands import build_command
from .process import run_trtexec
from .settings import ignored_settings
from .version import TrtexecVersion

_UNBOUNDED_INPUT = re.compile(r"Dynamic dimensions required for input: (.*), but no shapes were provided")


class _FoundShapeTensor(Exception):  # noqa: N818
    """The engine needs a range for the values of this input, and trtexec would make them all 1."""


class _Progress:
    """Follows a build by its log."""

    def __init__(self, request: BuildRequest, channel: Channel, may_be_shapes: set[str]) -> None:
        self._request, self._channel, self._may_be_shapes = request, channel, may_be_shapes
        self._is_parsed = True
        self._started = time.monotonic()
        self._ended: float | None = None

    @property
    def seconds(self) -> float:
        return (self._ended or time.monotonic()) - self._started

    def watch(self, line: str) -> None:
        if "] Start parsing network model" in line:
            self._started = time.monotonic()
            self._channel.send(stage="parse")
        elif "Failed to parse onnx file" in line:
            self._is_parsed = False
        elif self._is_parsed and re.search(r"\] Finish(ed)? parsing network model", line):
            self._channel.send(stage="build")
        elif "] Engine built in " in line:
            self._ended = time.monotonic()
        elif "] Cannot create DLA engine" in line:
            raise no_dla_core(self._request)
        elif (unbounded := _UNBOUNDED_INPUT.search(line)) and unbounded[1] in self._may_be_shapes:
            raise _FoundShapeTensor(unbounded[1])


def build_engine(
    release: TrtexecVersion, request: BuildRequest, engine: Path, scratch: Path, channel: Channel
) -> set[str]:
    """Build, and return the inputs that are shape tensors. Only TensorRT knows them, so each costs a new start."""
    channel.send(ignored_settings=ignored_settings(request["builder"], release.version))
    profile = dict(request["profile"])
    while True:
        may_be_shapes = request["input_types"].keys() - profile.keys() if request["feeds"] else set()
        progress = _Progress(request, channel, may_be_shapes)
        try:
            run_trtexec(build_command(release, request, str(engine), profile), scratch, progress.watch)
            break
        except _FoundShapeTensor as found:
            print(f"[I] The input {found} holds a shape, so trtexec starts again with the range of its values.")
            profile[str(found)] = value_range(request["feeds"], str(found))
    # Neither "Engine built" nor the exit status proves that there is an engine.
    size = engine.stat().st_size if engine.is_file() else 0
    if not size:
        raise StageFailed(EMPTY_ENGINE)
    channel.send(build_seconds=progress.seconds, engine_bytes=size)
    return profile.keys() - request["profile"].keys()
