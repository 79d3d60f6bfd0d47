"""The report's bar charts: each job's latency, memory and error, beside its limit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from trtbot.render.summary import units
from trtbot.results import Result

_Measure = tuple[float | None, float | None]  # a value and its limit
_FARTHEST_PAST_A_TOLERANCE = 2.0  # or one broken output would flatten every other bar


@dataclass(frozen=True)
class Bar:
    label: str
    text: str
    length: float  # in percent of the chart's width, as is the mark
    mark: float | None
    is_over: bool


@dataclass(frozen=True)
class BarChart:
    title: str
    bars: list[Bar]


def charts_against_limits(results: Sequence[Result]) -> list[BarChart]:
    def chart(title: str, key: str, value: Callable[[Result], float | None], show: Callable[[float], str]) -> BarChart:
        limits = {result.key: use.limit for result in results for use in result.budget if use.key == key}
        return _chart(title, [(_label(each), (value(each), limits.get(each.key))) for each in results], show)

    charts = [
        chart("Latency", "latency", lambda r: getattr(r.metrics.latency, "median_ms", None), units.milliseconds),
        chart("Device memory", "device_memory", lambda r: r.metrics.device_memory_bytes, units.size),
        chart("Engine size", "engine_size", lambda r: r.metrics.engine_bytes, units.size),
        BarChart("Error, as a share of its tolerance", list(filter(None, map(_error_bar, results)))),
    ]
    return [each for each in charts if each.bars]


def layer_chart(result: Result) -> BarChart:
    layers = [(units.listing(layer.nodes, 2), (layer.ms, layer.before_ms)) for layer in result.slow_layers]
    return _chart("The slowest layers", layers, units.milliseconds, limit_is="before:")


def _chart(
    title: str, measures: Sequence[tuple[str, _Measure]], show: Callable[[float], str], limit_is: str = "limit"
) -> BarChart:
    widest = max((figure or 0 for _, measure in measures for figure in measure), default=0) or 1
    bars = [
        Bar(
            label,
            show(value) + (f", {limit_is} {show(limit)}" if limit else ""),
            _percent(value / widest),
            _percent(limit / widest) if limit else None,
            bool(limit and value > limit),
        )
        for label, (value, limit) in measures
        if value is not None
    ]
    return BarChart(title, bars)


def _error_bar(result: Result) -> Bar | None:
    pairs = [(each.error, each.tolerance) for each in result.comparisons if each.error is not None and each.tolerance]
    if not pairs:
        return None
    error, tolerance = max(pairs, key=lambda pair: pair[0] / pair[1])
    length = min(1.0, error / tolerance / _FARTHEST_PAST_A_TOLERANCE)
    text = f"{units.error(error)}, limit {units.error(tolerance)}"
    return Bar(_label(result), text, _percent(length), _percent(1 / _FARTHEST_PAST_A_TOLERANCE), error > tolerance)


def _label(result: Result) -> str:
    path = PurePosixPath(result.model)
    return f"{path.parent.name + '/' if path.stem == 'model' else ''}{path.stem} · {result.precision} · {result.target}"


def _percent(share: float) -> float:
    return round(100 * share, 1)
