"""Has trtexec load an engine and run each feed."""

from __future__ import annotations

import contextlib
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ...channel import Channel
from ...protocol import BuildRequest, FeedFiles, StageFailed
from ...system import jetson
from ..repeats import save_runs
from . import formats
from .commands import LAYERS_FILE, OUTPUTS_FILE, PROFILE_FILE, TIMES_FILE, run_command
from .process import run_trtexec
from .version import TrtexecVersion

_DEVICE_MEMORY = re.compile(r"Created execution context with device memory size: (\S+) MiB")


class EngineRunner:
    def __init__(
        self, release: TrtexecVersion, request: BuildRequest, engine: Path, shape_tensors: set[str], channel: Channel
    ) -> None:
        self._release, self._request, self._channel = release, request, channel
        self._engine, self._shape_tensors = engine, shape_tensors
        # Raw files are exact and quick, but text serves every release and model.
        self._raw = request["capture_graph"] and formats.can_dump_raw(request["output_types"], release)

    def run_feeds(self, scratch: Path) -> None:
        """Keep the first run of one process and the last of another, to catch an engine that goes wrong with use."""
        feeds, runs = self._request["feeds"], {}
        timed_feed = next(feed for feed in feeds if feed["is_opt"])
        for index, feed in enumerate(feeds):
            outputs = [self._run(feed, scratch, timed) for timed in (False, feed is timed_feed)]
            runs[feed["label"]] = save_runs(outputs, Path(self._request["folder"]), index)
        self._channel.send(runs=runs)

    def _run(self, feed: FeedFiles, scratch: Path, timed: bool) -> dict[str, Any]:
        outputs = self._launch(feed, scratch, timed)
        if self._raw and outputs.keys() != self._request["output_types"].keys():
            self._raw = False
            return self._launch(feed, scratch, timed)
        return outputs

    def _launch(self, feed: FeedFiles, scratch: Path, timed: bool) -> dict[str, Any]:
        # A folder of its own, so that no file of an earlier run can pass for this one's.
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            folder = Path(name)
            log: list[str] = []
            shapes, files = self._write_inputs(feed, folder)
            command = run_command(
                self._release,
                self._request,
                str(self._engine),
                shapes,
                files,
                timed=timed,
                raw=self._raw,
                profile=feed["profile"],
            )
            with jetson.report_throttling(self._channel) if timed else contextlib.nullcontext():
                run_trtexec(command, folder, log.append)
            if memory := _DEVICE_MEMORY.search("\n".join(log)):
                self._channel.send(device_memory_bytes=round(float(memory[1]) * 2**20))
            try:
                if timed:
                    self._channel.send(times_ms=formats.read_times(folder / TIMES_FILE))
                if timed and self._request["times_layers"]:
                    self._channel.send(layers=formats.read_layer_times(folder / PROFILE_FILE, folder / LAYERS_FILE))
                if self._raw:
                    return formats.read_raw_outputs(log, folder)
                return formats.read_exported_outputs(
                    folder / OUTPUTS_FILE, self._request["output_types"], self._release
                )
            except (FileNotFoundError, ValueError) as error:
                raise StageFailed(f"trtexec ended without writing its results in full: {error}") from error

    def _write_inputs(self, feed: FeedFiles, folder: Path) -> tuple[dict[str, list[int]], dict[str, str]]:
        """Return the values of `--shapes` and of `--loadInputs`."""
        shapes, files = {}, {}
        for position, (name, declared) in enumerate(self._request["input_types"].items()):
            values = np.load(feed["files"][name]).astype(formats.engine_type(declared, self._release))
            if name in self._shape_tensors:
                shapes[name] = formats.shape_tensor_values(values, self._release)
                continue
            if name in self._request["profile"]:
                shapes[name] = list(values.shape)
            files[name] = f"input-{position}.bin"
            values.tofile(folder / files[name])
        return shapes, files
