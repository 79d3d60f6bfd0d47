"""Loads an engine, runs each feed several times, and saves what came out."""

from __future__ import annotations

import functools
import os
from pathlib import Path
from typing import Any, Iterator, Sequence

import numpy as np
from polygraphy.backend import trt as polygraphy_trt
from polygraphy.datatype import DataType

from ...channel import Channel
from ...protocol import BuildRequest, FeedFiles, StageFailed
from ...system import cuda_driver, jetson
from ...system.gpu_lock import GpuClaim
from ..profiles import shapes_of
from ..repeats import repeat, save_runs
from . import compat
from .timing import time_inferences, time_layers

# Eight waiting engines of this size leave seven eighths of the GPU's memory to the one whose turn it is.
_SMALL_ENGINE_SHARE = 1 / 64


def run_engine(serialized_engine: Any, request: BuildRequest, channel: Channel, gpu: GpuClaim) -> None:
    """Small engines load side by side, because TensorRT-RTX then spends seconds compiling on the CPU.

    None loads while another is compared or timed, which has the GPU to itself.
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
    if request["builder"].get("version_compatible") and hasattr(runtime, "engine_host_code_allowed"):
        runtime.engine_host_code_allowed = True  # such an engine holds its own runtime, and it was just built here
    engine = polygraphy_trt.engine_from_bytes(serialized_engine, runtime)
    if request["builder"].get("strip_weights") and hasattr(compat.tensorrt(), "OnnxParserRefitter"):
        _put_weights_back(engine, request["model"])
    channel.send(device_memory_bytes=compat.device_memory(engine))
    if not _is_small(serialized_engine.nbytes + compat.device_memory(engine)):
        gpu.take()
    # The options are kept for as long as the context.
    options = compat.context_options(engine, bool(request["builder"].get("generic_kernels")))
    context = engine.create_execution_context(*options)
    if not context:
        raise StageFailed("Invalid Context. See error log for details.")
    runner = polygraphy_trt.TrtRunner(context)
    runner.activate()
    if options and request["profile"] and not gpu.is_alone:
        # Each new shape is compiled at its first run, which takes far longer than all the others.
        by_shape = {(feed["profile"], *shapes_of(feed).values()): feed for feed in request["feeds"]}
        for _, _, inputs in _prepared(runner, list(by_shape.values()), request):
            _infer(runner, inputs)
    gpu.take()
    timed_feed = next(feed for feed in request["feeds"] if feed["is_opt"])
    runs = {}
    for index, feed, inputs in _prepared(runner, request["feeds"], request):
        outputs = repeat(functools.partial(_infer, runner, inputs))
        if feed is timed_feed:
            with jetson.report_throttling(channel):
                channel.send(times_ms=time_inferences(runner, request["capture_graph"] and request["dla_core"] is None))
            # The timed runs are queued back to back, as under load, and they show an engine that goes wrong with use.
            outputs.append(_left_on_device(runner, outputs[-1]))
            if request["times_layers"]:
                channel.send(layers=time_layers(runner))
        runs[feed["label"]] = save_runs(outputs, Path(request["folder"]), index)
    channel.send(runs=runs)
    runner.deactivate()


def _prepared(
    runner: Any, feeds: Sequence[FeedFiles], request: BuildRequest
) -> Iterator[tuple[int, FeedFiles, dict[str, Any]]]:
    """Switch to each feed's profile. TensorRT reads a shape input from the very array, so it must outlive the runs."""
    for index, feed in enumerate(feeds):
        if feed["profile"] != runner.context.active_optimization_profile:
            runner.set_profile(feed["profile"])
        yield index, feed, _load_inputs(runner.context.engine, feed, request)


def _is_small(size: int) -> bool:
    gpu = cuda_driver.describe_gpu()
    return gpu is not None and size <= gpu["memory_bytes"] * _SMALL_ENGINE_SHARE


def _put_weights_back(engine: Any, model: str) -> None:
    trt, logger = compat.tensorrt(), polygraphy_trt.get_trt_logger()
    refitter = trt.Refitter(engine, logger)
    reader = trt.OnnxParserRefitter(refitter, logger)  # owns the weights until the refit is done
    if not reader.refit_from_file(model) or not refitter.refit_cuda_engine():
        raise StageFailed("The stripped engine could not be refitted with the model's weights.")


def _load_inputs(engine: Any, feed: FeedFiles, request: BuildRequest) -> dict[str, Any]:
    """Load the inputs in the engine's types: TensorRT 8 narrows INT64, and a converted graph may take FP32."""
    inputs = {}
    for name in map(engine.get_tensor_name, range(engine.num_io_tensors)):
        file = feed["files"].get(compat.model_name_of(name, request))
        if file and engine.get_tensor_mode(name) == compat.tensorrt().TensorIOMode.INPUT:
            dtype = DataType.from_dtype(engine.get_tensor_dtype(name), source_module="tensorrt").numpy()
            inputs[name] = np.load(file).astype(dtype, order="C")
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
