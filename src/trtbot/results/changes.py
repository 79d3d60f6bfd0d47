"""How a result differs from its baseline, and what an upgrade of TensorRT would change."""

from typing import Literal

from trtbot.results.base import Record

ChangeKind = Literal["regression", "improvement"]
Aspect = Literal["build", "run", "accuracy", "latency", "memory", "budget"]
Quantity = Literal["latency_ms", "error", "engine_bytes", "device_memory_bytes"]
Origin = Literal["new", "existing", "fixed", "environment", "unchanged", "unknown"]


class Change(Record):
    """A difference that is too large to be noise."""

    kind: ChangeKind
    what: Aspect
    summary: str
    warning: bool = False  # a regression that is reported, but does not fail the run


class Delta(Record):
    """One figure, in the baseline and now, however little it moved."""

    quantity: Quantity
    before: float
    after: float


class Attribution(Record):
    """Who is behind a result: the pull request, the base branch or the environment."""

    origin: Origin
    summary: str
    baseline: str  # names what the result was compared with
    changes: list[Change] = []
    deltas: list[Delta] = []
    same_failure: bool | None = None  # for a failure: whether the baseline fails in the same way, if that is known

    @property
    def regressions(self) -> list[Change]:
        return [change for change in self.changes if change.kind == "regression"]

    @property
    def fails(self) -> bool:
        return any(not change.warning for change in self.regressions)
