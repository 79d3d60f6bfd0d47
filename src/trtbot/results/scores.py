"""How an engine fares against the team's own gates: task metrics and budgets."""

from typing import Literal

from trtbot.results.base import Record

BudgetKey = Literal["latency", "device_memory", "engine_size"]


def is_budget_signature(signature: str | None) -> bool:
    """A budget is broken by an engine that works, so the stage of such a failure says nothing."""
    return signature == "over-budget"


class SampleScore(Record):
    """A sample on which the engine and the reference disagree."""

    sample: str
    value: float
    detail: str
    # The input as a base64 JPEG, if it is an image. Boxes and masks are drawn on it once for each side.
    image: str | None = None
    engine_image: str | None = None


class Score(Record):
    """One output, judged by the metric that `outputs` sets for it."""

    output: str
    metric: str
    value: float
    at_least: float
    summary: str  # such as "top-1 agrees on 198 of 200 samples"
    worst: list[SampleScore] = []

    @property
    def is_met(self) -> bool:
        return self.value >= self.at_least - 1e-9  # equal vectors have a cosine of 1 only up to rounding


class BudgetUse(Record):
    """One limit of `budget`, in milliseconds or bytes."""

    key: BudgetKey
    limit: float
    measured: float | None = None

    @property
    def is_met(self) -> bool:
        return self.measured is not None and self.measured <= self.limit


class SlowLayer(Record):
    """The time of the layers that TensorRT made from some ONNX nodes."""

    nodes: list[str]  # those that the earlier model lacks come first; a layer's own name, where it has no nodes
    new_nodes: list[str] = []
    ms: float
    before_ms: float | None = None  # None where there was no earlier engine to profile
