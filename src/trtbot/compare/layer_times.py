"""Sets two engines' layer times side by side. TensorRT fuses layers differently in each, so they meet by ONNX node."""

from collections.abc import Collection, Sequence

from trtbot.results.measurements import LayerTime
from trtbot.results.scores import SlowLayer

_MOST_SHOWN = 8
_SMALLEST_SHARE = 0.05  # of the largest slowdown; less is the noise of profiling


def slowest(layers: Sequence[LayerTime]) -> list[SlowLayer]:
    times = [SlowLayer(nodes=nodes, ms=_time(layers, nodes)) for nodes in _groups(layers)]
    return sorted(times, key=lambda time: -time.ms)[:_MOST_SHOWN]


def slowed(before: Sequence[LayerTime], after: Sequence[LayerTime], old_nodes: Collection[str]) -> list[SlowLayer]:
    """Return the groups of nodes that take longer now, the largest slowdown first."""
    onnx_nodes = {node for layer in after for node in layer.nodes}
    present = {key for layer in after for key in _keys(layer)}
    times = []
    for group in _groups([*after, *before]):
        new = [node for node in group if node in onnx_nodes and node not in old_nodes]
        nodes = [*new, *(node for node in group if node in present and node not in new)]
        times.append(SlowLayer(nodes=nodes, new_nodes=new, ms=_time(after, group), before_ms=_time(before, group)))
    least = _SMALLEST_SHARE * max(map(_slowdown, times), default=0)
    return sorted((time for time in times if _slowdown(time) > max(least, 0)), key=_slowdown, reverse=True)[
        :_MOST_SHOWN
    ]


def _slowdown(time: SlowLayer) -> float:
    return time.ms - (time.before_ms or 0)


def _groups(layers: Sequence[LayerTime]) -> list[list[str]]:
    """Join the nodes that share a layer in either engine."""
    group_of: dict[str, list[str]] = {}
    for layer in layers:
        joined = list(dict.fromkeys(node for key in _keys(layer) for node in group_of.get(key, [key])))
        group_of |= dict.fromkeys(joined, joined)
    return list({id(group): group for group in group_of.values()}.values())


def _time(layers: Sequence[LayerTime], group: Sequence[str]) -> float:
    members = set(group)
    return sum(layer.ms for layer in layers if _keys(layer)[0] in members)


def _keys(layer: LayerTime) -> Sequence[str]:
    return layer.nodes or [layer.name]
