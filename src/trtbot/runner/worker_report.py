"""What a worker reports: raw facts, with no verdict."""

import statistics
from typing import Any

from trtbot.results import Latency, Metrics, Record, Stage
from trtbot.results.measurements import LayerTime
from trtbot.runner.processes.children import Exit


class Capabilities(Record):
    precision_flags: list[str] = []  # empty where TensorRT builds a graph only as it is typed
    calibrators: bool = False  # whether INT8 can be calibrated from data
    strong_typing: bool = False
    settings: list[str] = []  # the builder settings that this backend and release can apply
    builds_on_gpu: bool = True


class WorkerReport(Record):
    stage: Stage = "load"  # the last one that began
    finished: bool = False
    exit: Exit = Exit()
    trouble: str | None = None  # set where the runner is known to be at fault
    parser_errors: list[dict[str, Any]] = []
    parsing: str | None = None  # the last node that the parser began, if the request asked for that
    ignored_settings: dict[str, str] = {}  # why each builder setting could not be applied as it was given
    build_seconds: float | None = None
    engine_bytes: int | None = None
    device_memory_bytes: int | None = None
    times_ms: list[float] = []
    layers: list[LayerTime] = []
    throttled: bool | None = None
    gpu_uuid: str | None = None  # which of the target's GPUs it was
    # By feed and output: the first run's file, then those of later runs that differed from it.
    runs: dict[str, dict[str, list[str]]] = {}

    @property
    def succeeded(self) -> bool:
        return self.finished and bool(self.engine_bytes)

    @property
    def metrics(self) -> Metrics:
        return Metrics(
            build_seconds=self.build_seconds,
            engine_bytes=self.engine_bytes,
            device_memory_bytes=self.device_memory_bytes,
            latency=self._latency(),
        )

    def _latency(self) -> Latency | None:
        if len(self.times_ms) < 2:
            return None
        percentiles = statistics.quantiles(self.times_ms, n=100, method="inclusive")
        median = percentiles[49]
        spread = (percentiles[74] - percentiles[24]) / median if median else 0.0
        return Latency(
            median_ms=median, p95_ms=percentiles[94], spread=spread, runs=len(self.times_ms), throttled=self.throttled
        )
