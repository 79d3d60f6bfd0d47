"""Drives trtexec: one process builds the engine, and others load and run it."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from ...channel import Channel
from ...protocol import BuildRequest, Probe, Setup
from ...system import environment
from ...system.gpu_lock import hold_gpu
from .building import build_engine
from .inference import EngineRunner
from .version import detect_release


def probe(setup: Setup) -> Probe:
    release = detect_release(setup["trtexec"])
    versions = {
        "tensorrt": release.name,
        "backend": "trtexec",
        "library": environment.tensorrt_library_of(release.path, release.version[0]),
    }
    return {"environment": {**environment.describe_machine(), **versions}, "capabilities": release.capabilities()}


def get_ready() -> None:
    """Nothing here is slow to import."""


def execute(request: BuildRequest, channel: Channel) -> None:
    release = detect_release(request["setup"]["trtexec"])
    with hold_gpu(request["gpu_uuid"], channel), tempfile.TemporaryDirectory(dir=request["folder"]) as name:
        scratch = Path(name)
        engine = scratch / "model.engine"
        shape_tensors = build_engine(release, request, engine, scratch, channel)
        if request["engine_file"]:
            shutil.copyfile(engine, request["engine_file"])
        if request["run"]:
            channel.send(stage="run")
            EngineRunner(release, request, engine, shape_tensors, channel).run_feeds(scratch)
