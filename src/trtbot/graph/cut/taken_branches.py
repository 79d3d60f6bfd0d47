"""Puts the branch that some inputs take in place of an If, so that the tensors inside it can be measured."""

from pathlib import Path

import onnx
from onnx import NodeProto, helper

from trtbot.graph import walk
from trtbot.graph.cut.extract import save_piece
from trtbot.graph.load import load_graph
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.model.inputs.feeds import Feed
from trtbot.model.node_patterns import HEAVY_OPERATORS


def write_taken_branches(source: Path, folder: Path, feeds: list[Feed], libraries: list[Path]) -> list[Path]:
    """Return the model for each feed. Feeds that go the same way share one, and with no such If it is the source."""
    model = load_graph(source)
    conditions = list(dict.fromkeys(node.input[0] for node in model.graph.node if _holds_layers(node)))
    if not conditions:
        return [source] * len(feeds)
    outputs = {value.name for value in model.graph.output}
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in conditions if name not in outputs)
    runtime, paths = Runtime(source, libraries, model), []
    for values in (runtime.run(load_feed(feed)) for feed in feeds):
        taken = {name: bool(values[name].item()) for name in conditions}
        paths.append(path := folder / f"{''.join(str(int(way)) for way in taken.values())}.onnx")
        if not path.exists():
            _write(source, path, taken)
    return paths


def _holds_layers(node: NodeProto) -> bool:
    """Exporters also write many small Ifs that only choose a shape."""
    return node.op_type == "If" and any(inner.op_type in HEAVY_OPERATORS for inner in walk.walk_nodes([node]))


def _write(source: Path, destination: Path, taken: dict[str, bool]) -> None:
    model = load_graph(source)
    nodes: list[NodeProto] = []
    for node in model.graph.node:
        if not _holds_layers(node):
            nodes.append(node)
            continue
        branch = helper.get_node_attr_value(node, "then_branch" if taken[node.input[0]] else "else_branch")
        model.graph.initializer.extend(branch.initializer)
        results = [value.name for value in branch.output]
        renamed = [(inner, outer) for inner, outer in zip(results, node.output, strict=True) if inner != outer]
        nodes += [*branch.node, *(helper.make_node("Identity", [inner], [outer]) for inner, outer in renamed)]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    save_piece(model, source, destination)
