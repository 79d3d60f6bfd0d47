"""The stored form of a run, as docs/history.md describes it. What old readers would misread needs a new version."""

import math
import secrets
from datetime import datetime, timezone
from typing import Literal

from pydantic import AwareDatetime, ConfigDict, Field

from trtbot.resources import VERSION
from trtbot.results import Environment, JobKey, Precision, Record, Report, Result, Stage

RECORD_VERSION = 1
_LONGEST_SUMMARY = 200

Content = tuple[str | None, str | None]  # the digests of a model and of its settings


class MachineRecord(Record):
    """The part of an environment that results depend on. Only results from equal machines are like for like."""

    model_config = ConfigDict(frozen=True)

    product: str = "tensorrt"
    tensorrt: str | None = None
    backend: str = "polygraphy"
    gpu: str | None = None
    power_mode: str | None = None
    driver: str | None = None

    @classmethod
    def of(cls, environment: Environment) -> "MachineRecord":
        board, gpu = environment.jetson, environment.gpu
        return cls(
            product=environment.product,
            tensorrt=environment.tensorrt,
            backend=environment.backend,
            gpu=(board and board.model) or (gpu.name if gpu else None),
            power_mode=board.power_mode if board else None,
            driver=environment.driver or (board.l4t if board else None),
        )

    def __str__(self) -> str:
        return ", ".join(text for name, text in self._parts().items() if text and name != "backend")

    @property
    def release(self) -> str:
        return f"{'TensorRT-RTX' if self.product == 'tensorrt-rtx' else 'TensorRT'} {self.tensorrt}"

    def same_device(self, other: "MachineRecord") -> bool:
        """Tell whether timings and sizes can be compared, whatever the software."""
        return (self.gpu, self.power_mode, self.backend) == (other.gpu, other.power_mode, other.backend)

    def differences(self, other: "MachineRecord") -> str:
        """Name what this machine has that the other does not."""
        theirs = other._parts()
        different = {name: text for name, text in self._parts().items() if text != theirs[name]}
        if "gpu" in different:
            different.pop("driver", None)
        return ", ".join(text or f"no known {name.replace('_', ' ')}" for name, text in different.items())

    def _parts(self) -> dict[str, str | None]:
        return {
            "release": self.release,
            "backend": f"the {self.backend} backend",
            "gpu": self.gpu or "no GPU",
            "power_mode": self.power_mode and f"power mode {self.power_mode}",
            "driver": self.driver and f"driver {self.driver}",
        }


class Entry(Record):
    """What is kept of one result."""

    model_config = ConfigDict(allow_inf_nan=False)

    model: str
    target: str
    precision: Precision
    model_digest: str | None = None
    settings_digest: str | None = None
    machine: MachineRecord
    status: Literal["passed", "built", "failed"]
    stage: Stage
    signature: str | None = None  # of the root cause
    summary: str | None = None
    other_signatures: list[str] | None = None  # of the further causes; None where they were not recorded
    shapes: dict[str, list[list[int]]] = Field(default_factory=dict)
    latency_ms: float | None = Field(None, gt=0)
    latency_spread: float | None = None
    throttled: bool | None = None
    error: float | None = None  # of the output that came closest to its tolerance
    tolerance: float | None = None
    engine_bytes: int | None = None
    device_memory_bytes: int | None = None

    @classmethod
    def of(cls, result: Result) -> "Entry | None":
        """Return None for a runner's error, which says nothing about the model."""
        if result.status == "error":
            return None
        cause = result.diagnoses[0] if result.status == "failed" and result.diagnoses else None
        timing = result.metrics.latency
        worst = max(
            (item for item in result.comparisons if _measured(item.error) is not None),
            key=lambda item: (item.error or 0.0) / (item.tolerance or 1.0),
            default=None,
        )
        return cls(
            other_signatures=[other.signature for other in result.diagnoses[1:]] if cause else None,
            model=result.model,
            target=result.target,
            precision=result.precision,
            model_digest=result.model_digest,
            settings_digest=result.settings_digest,
            machine=MachineRecord.of(result.environment or Environment(tensorrt=result.tensorrt)),
            status=result.status,
            stage=result.stage,
            signature=cause.signature if cause else None,
            summary=cause.summary[:_LONGEST_SUMMARY] if cause else None,
            shapes=result.shapes,
            latency_ms=(_measured(timing.median_ms) or None) if timing else None,
            latency_spread=_measured(timing.spread) if timing else None,
            throttled=timing.throttled if timing else None,
            error=worst.error if worst else None,
            tolerance=_measured(worst.tolerance) if worst else None,
            engine_bytes=result.metrics.engine_bytes,
            device_memory_bytes=result.metrics.device_memory_bytes,
        )

    @property
    def job(self) -> JobKey:
        return self.model, self.target, self.precision

    @property
    def content(self) -> Content:
        return self.model_digest, self.settings_digest


class Run(Record):
    """One record."""

    version: int
    id: str  # sorts by time
    time: AwareDatetime
    trtbot: str
    commit: str | None = None
    entries: list[Entry]

    @classmethod
    def of(cls, report: Report, commit: str | None = None, time: datetime | None = None) -> "Run":
        time = (time or datetime.now()).astimezone(timezone.utc)
        return cls(
            version=RECORD_VERSION,
            id=f"{time:%Y%m%dT%H%M%S%f}-{secrets.token_hex(4)}",
            time=time,
            trtbot=VERSION,
            commit=commit,
            entries=[entry for result in report.results if (entry := Entry.of(result))],
        )


def _measured(value: float | None) -> float | None:
    """JSON has no NaN or Inf."""
    return value if value is not None and 0 <= value < math.inf else None
