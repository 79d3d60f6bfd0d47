"""Loads an engine, runs each feed several times, and saves what came out."""

from __future__ import annotations

import functools
import os
from pathlib import Path
from typing import Any

import numpy as np
from polygraphy.backend import trt as polygraphy_trt
from polygraphy.datatype import DataType

from ...channel import Channel
from ...protocol import BuildRequest, FeedFiles, StageFailed
from ...system import cuda_driver, jetson
from ...system.gpu_lock import GpuClaim
from ..repeats import repeat, save_runs
from . import compat
from .timing import time_inferences

# Eight waiting engines of this size leave seven eighths of the GPU's memory to the one whose turn it is.
_SMALL_ENGINE_SHARE = 1 / 64


def run_engine(serialized_engine: Any, request: BuildRequest, channel: Channel, gpu: GpuClaim) -> None:
    """Small engines load side by side, because TensorRT-RTX then spends seconds compiling on the CPU.

    None loads while another runs, which has the GPU to itself.
    """
    os.chdir("/")  # CUDA's cache of compiled kernels is found again only from the same working directory
    if _is_small(serialized_engine.nbytes):
        gpu.share()
    else:
        gpu.take()
    # The runtime must outlive its engine.
    runtime = compat.tensorrt().Runtime(polygraphy_trt.get_trt_logger())
    if request["dla_core"] is not None:
        runtime.DLA_core = request["dla_core"]
    engine = polygraphy_trt.engine_from_bytes(serialized_engine, runtime)
    channel.send(device_memory_bytes=compat.device_memory(engine))
    if not _is_small(serialized_engine.nbytes + compat.device_memory(engine)):
        gpu.take()
    options = compat.context_options(engine)  # kept for as long as the context
    context = engine.create_execution_context(*options)
    if not context:
        raise StageFailed("Invalid Context. See error log for details.")
    gpu.take()
    runner = polygraphy_trt.TrtRunner(context)
    runner.activate()
    timed_feed = next(feed for feed in request["feeds"] if feed["is_opt"])
    runs = {}
    for index, feed in enumerate(request["feeds"]):
        outputs = repeat(functools.partial(_infer, runner, _load_inputs(engine, feed)))
        if feed is timed_feed:
            with jetson.report_throttling(channel):
                channel.send(times_ms=time_inferences(runner, request["capture_graph"]))
            # The timed runs are queued back to back, as under load, and they show an engine that goes wrong with use.
            outputs.append(_left_on_device(runner, outputs[-1]))
        runs[feed["label"]] = save_runs(outputs, Path(request["folder"]), index)
    channel.send(runs=runs)
    runner.deactivate()


def _is_small(size: int) -> bool:
    gpu = cuda_driver.describe_gpu()
    return gpu is not None and size <= gpu["memory_bytes"] * _SMALL_ENGINE_SHARE


def _load_inputs(engine: Any, feed: FeedFiles) -> dict[str, Any]:
    """Load the inputs in the engine's types: TensorRT 8 narrows INT64, and a converted graph may take FP32."""
    inputs = {}
    for name in map(engine.get_tensor_name, range(engine.num_io_tensors)):
        if name in feed["files"]:
            dtype = DataType.from_dtype(engine.get_tensor_dtype(name), source_module="tensorrt").numpy()
            inputs[name] = np.load(feed["files"][name]).astype(dtype, order="C")
    return inputs


def _infer(runner: Any, inputs: dict[str, Any]) -> dict[str, Any]:
    # The runner reuses its buffers.
    return {name: np.array(output) for name, output in runner.infer(inputs, check_inputs=False).items()}


def _left_on_device(runner: Any, earlier: dict[str, Any]) -> dict[str, Any]:
    """Read the outputs of a run that was launched past the runner. An earlier run gives their types."""
    allocator, outputs = runner.output_allocator, dict(earlier)
    for name in earlier.keys() & allocator.buffers.keys():  # an output that overwrites an input has no buffer
        shape, dtype = allocator.shapes[name], earlier[name].dtype
        outputs[name] = np.ndarray(shape, dtype, buffer=allocator.buffers[name].numpy())
    return outputs
