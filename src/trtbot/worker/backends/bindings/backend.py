"""Drives TensorRT's Python bindings through Polygraphy."""

from __future__ import annotations

import threading
import time
from pathlib import Path

import polygraphy
from polygraphy.logger import G_LOGGER

from ...channel import Channel
from ...protocol import BuildRequest, Probe, Setup
from ...system import cuda_driver, cuda_runtime, environment
from ...system.gpu_lock import claim_gpu
from . import compat
from .settings import available_settings

G_LOGGER.colors = False


def probe(setup: Setup) -> Probe:
    versions = {
        "tensorrt": compat.tensorrt().__version__,
        "product": "tensorrt-rtx" if compat.is_rtx() else "tensorrt",
        "library": environment.loaded_tensorrt_library(),
        "polygraphy": polygraphy.__version__,
    }
    capabilities = {**compat.capabilities(), "settings": available_settings()}
    return {"environment": {**environment.describe_machine(), **versions}, "capabilities": capabilities}


def get_ready() -> None:
    """Import NumPy and the bulk of Polygraphy. A probe goes without, as it is all that a fully cached run waits for."""
    from . import building, inference, trt_logger  # noqa: F401


def execute(request: BuildRequest, channel: Channel) -> None:
    from .building import build_engine, parse_network, register_plugins
    from .inference import run_engine
    from .trt_logger import drop_verbose_messages

    drop_verbose_messages((lambda node: channel.send(parsing=node)) if request["traces_parser"] else None)
    with claim_gpu(request["gpu_uuid"], channel) as gpu:
        # Classic TensorRT times kernels on the GPU as it builds. RTX builds on the CPU alone.
        if compat.capabilities()["builds_on_gpu"]:
            gpu.take()
        elif request["run"]:  # its builder would stop to do this, and its parser does not need it
            threading.Thread(target=cuda_driver.create_context).start()
        if request["calibration"]:  # Polygraphy's calibrator copies to the GPU itself
            cuda_runtime.make_findable()
        register_plugins(request)  # before the first stage, so that a library that crashes is not blamed on the model
        started = time.monotonic()
        channel.send(stage="parse")
        parsed = parse_network(request, channel)
        channel.send(stage="build")
        engine = build_engine(parsed, request, channel)
        channel.send(build_seconds=time.monotonic() - started, engine_bytes=engine.nbytes)
        del parsed  # the parser holds a copy of the weights
        if request["engine_file"]:
            Path(request["engine_file"]).write_bytes(engine)
        if request["run"]:
            cuda_runtime.make_findable()
            channel.send(stage="run")
            run_engine(engine, request, channel, gpu)
