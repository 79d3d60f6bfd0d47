"""What was measured on an engine."""

from typing import Literal

from trtbot.results.base import Record


class Latency(Record):
    """Device time of one inference at the profile's opt shape, after a warm-up."""

    median_ms: float
    p95_ms: float
    spread: float  # interquartile range over the median
    runs: int
    throttled: bool | None = None  # None where the device does not say


class Metrics(Record):
    build_seconds: float | None = None
    engine_bytes: int | None = None
    device_memory_bytes: int | None = None  # for activations; the weights are in `engine_bytes`
    latency: Latency | None = None


class OutputComparison(Record):
    """One output of the engine against ONNX Runtime, on one set of inputs."""

    output: str
    inputs: str  # "min", "opt", "max" or a sample's name
    outcome: Literal["match", "values", "non-finite", "shape", "missing", "unstable", "inconclusive"]
    error: float | None = None  # relative L2; for integers, the share of elements that differ
    tolerance: float | None = None
    noise_floor: float | None = None
    detail: str = ""
    vacuous: bool = False  # both sides are empty or constant, so their agreeing shows nothing

    @property
    def failed(self) -> bool:
        return self.outcome not in ("match", "inconclusive")

    def as_evidence(self) -> str:
        measured = self.error is not None and self.tolerance is not None
        figures = f"error {self.error:.3g}, tolerance {self.tolerance:.3g}" if measured else ""
        return f"Output {self.output} on the {self.inputs} inputs: {self.detail or figures or self.outcome}"


class LayerTime(Record):
    """One layer of an engine, and the ONNX nodes that TensorRT made it from."""

    name: str
    nodes: list[str] = []
    ms: float
