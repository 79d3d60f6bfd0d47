"""Cuts a model in two before the steps whose sizes depend on the data, such as a detector's thresholds and NMS."""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Hashable
from pathlib import Path

from onnx import ModelProto, TensorProto, TypeProto

from trtbot.graph import walk
from trtbot.graph.cut import connections
from trtbot.graph.cut.extract import Cutter, save_piece
from trtbot.graph.load import load_graph
from trtbot.model.node_patterns import HEAVY_OPERATORS
from trtbot.model.outline import Outline, spread
from trtbot.model.rewritten import DATA_DEPENDENT_OPERATORS, POSTPROCESSING_NAME, Rewritten

# A rounding error reorders what these return, so the engine's outputs are easier to compare before them.
_RANKINGS = ("ArgMax", "ArgMin", "TopK")
_QUANTIZED_PRODUCTS = ("ConvInteger", "MatMulInteger", "MatMulNBits", "QGemm", "QLinearConv", "QLinearMatMul")
_MOST_NAMED = 3
_SOURCE, _SINK = "source", "sink"


def cut_postprocessing(source: Path, destination: Path) -> Rewritten | None:
    """Write the first half to `destination`, and the second beside it. None if the engine would get too little."""
    model = load_graph(source)
    cutter, data = Cutter(model), connections.data_tensors(model.graph)
    outline, types = cutter.outline, walk.infer_types(model)
    steps = {
        position: operators
        for position, node in enumerate(model.graph.node)
        if not data.isdisjoint(outline.nodes[position].inputs)
        and (operators := DATA_DEPENDENT_OPERATORS & {inner.op_type for inner in walk.walk_nodes([node])})
    }
    after = _descendants(outline, steps)
    heavy = {at for at, node in enumerate(outline.nodes) if node.op_type in (*HEAVY_OPERATORS, *_QUANTIZED_PRODUCTS)}
    if not steps or len(heavy - after) < max(len(heavy) / 2, 1):
        return None
    needed = set(outline.ancestors(name for at in heavy - after for name in outline.nodes[at].outputs))
    rankings = [at for at, node in enumerate(outline.nodes) if node.op_type in _RANKINGS and at not in needed]
    second = _second_half(outline, types, data, needed, after | _descendants(outline, rankings))
    # What follows from constants alone is computed in both halves, and not passed.
    varying = _descendants(outline, [at for value in model.graph.input for at in outline.consumers.get(value.name, ())])
    passed = [name for name in cutter.edge(second) if outline.producers.get(name) in varying]
    results = [value.name for value in model.graph.output]
    late = [name for name in results if outline.producers.get(name) in second]
    outputs = list(dict.fromkeys([*(name for name in results if name not in late), *passed]))
    if not late or not outputs:
        return None
    first_half = _half(model, cutter, types, outputs, known=())
    del first_half.graph.input[:]
    weights = connections.stored_names(model.graph)
    first_half.graph.input.extend(value for value in model.graph.input if value.name not in weights)
    second_half = _half(model, cutter, types, late, known=passed)
    summary = _describe(set().union(*steps.values()), first_half, model, passed)
    save_piece(first_half, source, destination)
    save_piece(second_half, source, destination.with_name(POSTPROCESSING_NAME))
    return Rewritten(summary=summary, gives_up="the post-processing in the engine, which a second model then does")


def _describe(operators: Collection[str], half: ModelProto, whole: ModelProto, passed: list[str]) -> str:
    names = ", ".join(f"'{name}'" for name in passed) if len(passed) <= _MOST_NAMED else f"{len(passed)} tensors"
    return (
        f"cut the graph before its {' and '.join(sorted(operators))}, so that the engine has "
        f"{len(half.graph.node):,} of its {len(whole.graph.node):,} nodes and returns {names}"
    )


def _half(
    model: ModelProto, cutter: Cutter, types: dict[str, TypeProto], outputs: list[str], known: Collection[str]
) -> ModelProto:
    half = cutter.cut(cutter.outline.ancestors(outputs, known), outputs)
    typed = {value.name: value.type for value in half.graph.output} | {v.name: v.type for v in model.graph.output}
    del half.graph.output[:]
    for name in outputs:
        half.graph.output.add(name=name, type=typed.get(name) or types[name])
    half.metadata_props.extend(model.metadata_props)
    return half


def _descendants(outline: Outline, positions: Collection[int]) -> set[int]:
    def readers(position: int) -> list[int]:
        return [at for name in outline.nodes[position].outputs for at in outline.consumers.get(name, ())]

    return set(spread(positions, readers))


def _second_half(
    outline: Outline, types: dict[str, TypeProto], data: Collection[str], first: Collection[int], second: set[int]
) -> set[int]:
    """Add nodes to the second half so that the fewest tensors cross: a minimum cut, as late as it can be.

    A detector thresholds each of its classes apart, and hundreds of tensors would cross right before that.
    """
    room: dict[Hashable, dict[Hashable, float]] = defaultdict(lambda: defaultdict(float))
    for position, node in enumerate(outline.nodes):
        room[_SOURCE][position] = math.inf if position in first else 0
        room[position][_SINK] = math.inf if position in second else 0
        for name in node.outputs:
            room[position][name,] = _cost(types.get(name), name in data) if node.op_type != "Constant" else 0
            for reader in outline.consumers.get(name, ()):
                room[name,][reader] = math.inf
                room[reader][position] = math.inf  # a node of the first half needs its inputs there
    while path := _path(room):
        flow = min(room[start][end] for start, end in path)
        if flow == math.inf:
            return second
        for start, end in path:
            room[start][end] -= flow
            room[end][start] += flow
    feeders = defaultdict(list)
    for start, ends in room.items():
        for end in (end for end, left in ends.items() if left > 0):
            feeders[end].append(start)
    reached = _reach(_SINK, feeders)
    return {position for position in range(len(outline.nodes)) if position in reached}


def _cost(value_type: TypeProto | None, is_data: bool) -> float:
    if value_type is not None and value_type.WhichOneof("value") not in (None, "tensor_type"):
        return math.inf
    is_float = value_type is not None and value_type.tensor_type.elem_type in (TensorProto.FLOAT, TensorProto.FLOAT16)
    return 2 if is_float and is_data else 3


def _path(room: dict[Hashable, dict[Hashable, float]]) -> list[tuple[Hashable, Hashable]]:
    came_from = _reach(_SOURCE, {start: [end for end in ends if ends[end] > 0] for start, ends in room.items()})
    if _SINK not in came_from:
        return []
    stops: list[Hashable] = [_SINK]
    while stops[-1] != _SOURCE:
        stops.append(came_from[stops[-1]])
    return list(itertools.pairwise(reversed(stops)))


def _reach(start: Hashable, steps: dict[Hashable, list[Hashable]]) -> dict[Hashable, Hashable]:
    """Return each place that can be reached, with the one before it on a shortest way."""
    came_from, queue = {start: start}, [start]
    for place in queue:
        for following in steps.get(place, ()):
            if following not in came_from:
                came_from[following] = place
                queue.append(following)
    return came_from
