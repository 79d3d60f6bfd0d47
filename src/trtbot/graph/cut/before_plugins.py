"""Writes the part of a model that does not depend on its plugins, which ONNX Runtime can run."""

from pathlib import Path

import onnx

from trtbot.graph import walk
from trtbot.graph.cut.connections import data_tensors, reads
from trtbot.graph.cut.extract import save_piece, save_sample
from trtbot.graph.cut.segments import described, fix_inputs
from trtbot.graph.load import load_graph
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.model.inputs.feeds import Feed


def write_before_plugins(source: Path, destination: Path, feed: Feed, sample: Path) -> list[str]:
    """Return the plugin nodes that it ends at; none if there is no such part. Its shapes are the feed's."""
    model = load_graph(source)
    graph, functions = model.graph, {(function.domain, function.name) for function in model.functions}
    data, plugins, kept = data_tensors(graph), list[onnx.NodeProto](), []
    behind: set[str] = set()
    for node in graph.node:
        is_plugin = any(_is_plugin(each, functions) for each in walk.walk_nodes([node]))
        if is_plugin or not behind.isdisjoint(reads(node)):
            behind.update(filter(None, node.output))
            plugins += [node] * is_plugin
        else:
            kept.append(node)
    made = {name for node in kept for name in node.output if name in data}
    wanted = [*(name for node in plugins for name in reads(node)), *(value.name for value in graph.output)]
    ends = [name for name in dict.fromkeys(wanted) if name in made]
    if not plugins or not ends:
        return []
    names = list(map(walk.node_name, plugins))
    del graph.node[:], graph.output[:], graph.value_info[:]
    graph.node.extend(kept)
    arrays = fix_inputs(graph, load_feed(feed))
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in ends)
    try:
        values = Runtime(source, model=model).run(arrays)
    except Exception:  # ONNX Runtime's errors share no base class, and here the plugins were not its only objection
        return []
    del graph.output[:]
    graph.output.extend(described(name, values[name], is_sized=False) for name in ends)
    save_piece(model, source, destination)
    save_sample(arrays, sample)
    return names


def _is_plugin(node: onnx.NodeProto, functions: set[tuple[str, str]]) -> bool:
    is_known = (node.domain, node.op_type) in functions or node.domain == "com.microsoft"
    return not is_known and not onnx.defs.has(node.op_type, "" if node.domain == "ai.onnx" else node.domain)
