"""Empties the bodies of branches and loops, for a failure that needs the control flow itself."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count
from pathlib import Path

from onnx import GraphProto, ModelProto, TypeProto, helper

from trtbot.graph import walk
from trtbot.graph.cut.connections import reads
from trtbot.graph.load import load_model, save_model


def empty_bodies_in_file(source: Path, destination: Path, kept: list[int]) -> None:
    model = load_model(source)
    empty_bodies(model, kept)
    save_model(model, destination)


def empty_bodies(model: ModelProto, kept: Collection[int]) -> None:
    """Keep only these of the nodes in bodies, counted in walking order. What the others made becomes an input."""
    types, numbers = walk.infer_types(model), count()
    for body in [body for node in model.graph.node for body in walk.subgraphs(node)]:
        _hollow_body(model.graph, body, kept, numbers, types)
    for graph in walk.all_graphs(model):
        used = {*(name for node in graph.node for name in reads(node)), *(value.name for value in graph.output)}
        # A body's inputs are positional, so only the main graph's can go.
        for values in (graph.initializer, graph.input) if graph is model.graph else (graph.initializer,):
            walk.remove_named(values, {value.name for value in values} - used)


def _hollow_body(
    main: GraphProto, body: GraphProto, kept: Collection[int], numbers: Iterator[int], types: Mapping[str, TypeProto]
) -> None:
    nodes, results = [], {value.name for value in body.output}
    for node in body.node:
        is_kept = next(numbers) in kept or node.op_type == "Constant"
        for inner in walk.subgraphs(node):
            _hollow_body(main, inner, kept, numbers, types)
        if is_kept or not all(name in types for name in node.output if name):
            nodes.append(node)
            continue
        for name in filter(None, node.output):
            if name in results:  # a body must make its own results
                nodes.append(helper.make_node("Identity", [f"{name}_input"], [name]))
            supplied = f"{name}_input" if name in results else name
            if all(value.name != supplied for value in main.input):
                main.input.add(name=supplied, type=types[name])
    read = {*results, *(name for node in nodes for name in reads(node))}
    nodes = [node for node in nodes if node.op_type != "Constant" or node.output[0] in read]
    del body.node[:]
    body.node.extend(nodes)
    del body.value_info[:]
