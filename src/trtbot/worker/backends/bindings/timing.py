"""Times inferences on the device, with CUDA events."""

from __future__ import annotations

import collections
import ctypes
import statistics
import time
from typing import Any, Callable

from ...protocol import StageFailed
from ...system.cuda_driver import CudaError, call, fetch
from ..layers import metadata_by_layer, nodes_in_metadata
from . import compat

_WARM_UP_SECONDS = 0.05
_TIMED_SECONDS = 0.1
_FEWEST_RUNS, _MOST_RUNS = 20, 200
_CAPTURE_MODE_RELAXED = 2


def time_inferences(runner: Any, capture_graph: bool) -> list[float]:
    """Return milliseconds per inference, on the inputs that the runner ran last."""
    stream = ctypes.c_void_p(runner.stream.ptr)

    def enqueue() -> None:
        if not runner.context.execute_async_v3(runner.stream.ptr):
            raise StageFailed("`execute_async_v3()` failed during the timed runs.")

    # Replaying a graph takes the CPU out of the figure, so that other builds on the machine do not disturb it.
    launch = (_captured(enqueue, stream) if capture_graph else None) or enqueue
    started, warm_up_runs = time.monotonic(), 0
    while warm_up_runs < 2 or time.monotonic() - started < _WARM_UP_SECONDS:
        launch()
        runner.stream.synchronize()
        warm_up_runs += 1
    runs = round(_TIMED_SECONDS * warm_up_runs / (time.monotonic() - started))
    events = [fetch("cuEventCreate", ctypes.c_void_p, 0) for _ in range(min(max(runs, _FEWEST_RUNS), _MOST_RUNS) + 1)]
    launch()  # keeps the device busy while the first timed run is queued
    call("cuEventRecord", events[0], stream)
    for event in events[1:]:
        launch()
        call("cuEventRecord", event, stream)
    runner.stream.synchronize()
    return [fetch("cuEventElapsedTime", ctypes.c_float, start, end).value for start, end in zip(events, events[1:])]


def time_layers(runner: Any) -> list[dict[str, Any]]:
    """Return each layer's median time, on the inputs that the runner ran last."""
    trt, times = compat.tensorrt(), collections.defaultdict(list)

    class Profiler(trt.IProfiler):  # type: ignore[name-defined,misc]
        def report_layer_time(self, name: str, milliseconds: float) -> None:
            times[name].append(milliseconds)

    runner.context.profiler = runner.trtbot_profiler = Profiler()  # the context does not keep it alive
    for _ in range(_FEWEST_RUNS):
        runner.context.execute_async_v3(runner.stream.ptr)
        runner.stream.synchronize()
    inspector = runner.context.engine.create_engine_inspector()
    metadata = metadata_by_layer(inspector.get_engine_information(trt.LayerInformationFormat.JSON))
    return [
        {"name": name, "nodes": nodes_in_metadata(metadata.get(name, "")), "ms": statistics.median(each)}
        for name, each in times.items()
    ]


def _captured(enqueue: Callable[[], None], stream: ctypes.c_void_p) -> Callable[[], None] | None:
    graph = ctypes.c_void_p()
    try:
        call("cuStreamBeginCapture_v2", stream, _CAPTURE_MODE_RELAXED)
        try:
            enqueue()
        finally:
            call("cuStreamEndCapture", stream, ctypes.byref(graph))
        executable = fetch("cuGraphInstantiateWithFlags", ctypes.c_void_p, graph, ctypes.c_ulonglong(0))
    except (CudaError, StageFailed):
        print("[I] This engine cannot be captured as a CUDA graph, so it is timed without one.")
        return None
    return lambda: call("cuGraphLaunch", executable, stream)
