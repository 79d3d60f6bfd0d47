"""The geometry of the history page's charts. The template draws them as SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from trtbot.render.summary import units
from trtbot.results.timeline import Point

WIDTH, HEIGHT = 440, 190
LEFT, RIGHT, TOP, BOTTOM = 52, 428, 26, 166
_LABEL_WIDTH = 70
_SMALLEST_ERROR = 1e-8  # where an exact match goes on a logarithmic axis


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    failed: bool
    new_model: bool  # the model's file differs from the run before
    tooltip: str


@dataclass(frozen=True)
class Chart:
    title: str
    dots: list[Dot]
    line: str  # SVG points
    limit: str  # SVG points of the tolerance
    ticks: list[tuple[float, str]]
    upgrades: list[tuple[float, str, str]]  # position, short label and full description
    first_day: str
    last_day: str


@dataclass(frozen=True)
class _Axis:
    height: Callable[[float], float]  # from 0 at the bottom to 1 at the top
    ticks: list[float]

    def y(self, value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * self.height(value), 1)


def charts_of(points: Sequence[Point]) -> list[Chart]:
    """Return a chart for each of latency and accuracy that was ever measured. Runs are evenly spaced."""
    latencies, errors = [point.latency_ms for point in points], [point.error for point in points]
    charts = []
    if measured := [value for value in latencies if value is not None]:
        charts.append(_chart("Median latency, ms", points, latencies, _linear(max(measured)), []))
    if measured := [value for value in errors if value is not None]:
        tolerances = [point.tolerance for point in points]
        axis = _logarithmic([*measured, *filter(None, tolerances)])
        charts.append(_chart("Error against ONNX Runtime (dashed: tolerance)", points, errors, axis, tolerances))
    return charts


def _chart(
    title: str, points: Sequence[Point], values: list[float | None], axis: _Axis, limits: list[float | None]
) -> Chart:
    step = (RIGHT - LEFT) / len(points)
    xs = [round(LEFT + step * (index + 0.5), 1) for index in range(len(points))]
    dots = [
        Dot(
            x=xs[index],
            y=BOTTOM if value is None else axis.y(value),
            failed=point.status == "failed",
            new_model=index > 0 and point.model_digest != points[index - 1].model_digest,
            tooltip=_tooltip(point, value),
        )
        for index, (point, value) in enumerate(zip(points, values, strict=True))
        if value is not None or point.status == "failed"
    ]

    def polyline(heights: list[float | None]) -> str:
        return " ".join(f"{xs[index]},{axis.y(value)}" for index, value in enumerate(heights) if value is not None)

    ticks = [(axis.y(tick), f"{tick:g}") for tick in axis.ticks]
    days = (f"{points[0].time:%Y-%m-%d}", f"{points[-1].time:%Y-%m-%d}")
    return Chart(title, dots, polyline(values), polyline(limits), ticks, _upgrades(points, step), *days)


def _upgrades(points: Sequence[Point], step: float) -> list[tuple[float, str, str]]:
    """Mark each change of release or driver. A label that would overlap the one before it is left to its tooltip."""
    marks, labelled_at = [], -math.inf
    for index, (before, after) in enumerate(pairwise(points), 1):
        if before.machine != after.machine:
            x = round(LEFT + step * index, 1)
            label = after.release.split()[-1] if before.release != after.release else "driver"
            has_room = x - labelled_at >= _LABEL_WIDTH
            labelled_at = x if has_room else labelled_at
            marks.append((x, label if has_room else "", f"From {before.machine} to {after.machine}"))
    return marks


def _tooltip(point: Point, value: float | None) -> str:
    parts = [None if value is None else units.figure(value), point.summary, point.release]
    return " · ".join(filter(None, [*parts, f"{point.time:%Y-%m-%d %H:%M} UTC", (point.commit or "")[:7]]))


def _linear(highest: float) -> _Axis:
    """An axis from zero, so that noise looks as small as it is."""
    unit = 10.0 ** math.floor(math.log10(highest / 4))
    step = next(unit * factor for factor in (1, 2, 2.5, 5, 10, 20) if 4 * unit * factor >= highest)
    count = math.ceil(highest / step)
    return _Axis(lambda value: value / (step * count), [step * index for index in range(count + 1)])


def _logarithmic(values: Sequence[float]) -> _Axis:
    def exponent(value: float) -> float:
        return math.log10(max(value, _SMALLEST_ERROR))

    low = math.floor(exponent(min(values)))
    high = max(math.ceil(exponent(max(values))), low + 1)
    ticks = [10.0**power for power in range(low, high + 1, math.ceil((high - low) / 4))]
    return _Axis(lambda value: (exponent(value) - low) / (high - low), ticks)
