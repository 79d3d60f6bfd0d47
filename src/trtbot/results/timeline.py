"""A history laid out for reading: each job's results over time, and by release."""

from datetime import datetime

from trtbot.results.base import Precision, Record, Stage, Status
from trtbot.results.report import SCHEMA_VERSION


class Point(Record):
    """One recorded result."""

    time: datetime
    commit: str | None = None
    release: str
    machine: str  # the release, the GPU, its power mode and its driver
    model_digest: str | None = None
    status: Status
    stage: Stage
    signature: str | None = None
    summary: str | None = None
    latency_ms: float | None = None
    error: float | None = None
    tolerance: float | None = None


class Series(Record):
    """One job on one kind of device."""

    model: str
    target: str
    precision: Precision
    device: str | None = None
    by_release: dict[str, Point] = {}  # the newest result on each
    points: list[Point] = []  # oldest first


class Timeline(Record):
    schema_version: int = SCHEMA_VERSION
    runs: int = 0
    releases: list[str] = []  # oldest first
    series: list[Series] = []
    warnings: list[str] = []
