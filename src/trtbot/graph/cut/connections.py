"""Reads what a graph's nodes take and give."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from onnx import FunctionProto, GraphProto, ModelProto, NodeProto

from trtbot.graph.load import load_graph
from trtbot.graph.walk import node_name, subgraphs, walk_nodes
from trtbot.model.outline import Outline, OutlineNode


def outline_file(path: Path) -> Outline:
    return outline_of(load_graph(path))


def outline_of(model: ModelProto) -> Outline:
    def outlined(node: NodeProto) -> OutlineNode:
        bodies: list[GraphProto | FunctionProto] = [*subgraphs(node), *called_functions(model, [node])]
        return OutlineNode(
            name=node_name(node),
            op_type=node.op_type,
            inputs=reads(node),
            outputs=[name for name in node.output if name],
            inner_names=[node_name(inner) for body in bodies for inner in walk_nodes(body.node)],
        )

    return Outline(nodes=[outlined(node) for node in model.graph.node])


def reads(node: NodeProto) -> list[str]:
    """Return a node's inputs, and the values that its bodies take from the graphs around them."""
    captured = (name for body in subgraphs(node) for name in _captured(body))
    return [name for name in dict.fromkeys([*node.input, *captured]) if name]


def stored_names(graph: GraphProto) -> set[str]:
    return {tensor.name for tensor in (*graph.initializer, *(sparse.values for sparse in graph.sparse_initializer))}


def data_tensors(graph: GraphProto) -> set[str]:
    """Return the tensors that depend on the inputs' values. The rest are fixed once the inputs' shapes are."""
    data = {value.name for value in graph.input} - stored_names(graph)
    for node in graph.node:
        if node.op_type not in ("Shape", "Size") and not data.isdisjoint(reads(node)):
            data.update(node.output)
    return data


def called_functions(model: ModelProto, nodes: Iterable[NodeProto]) -> list[FunctionProto]:
    unused = {(function.domain, function.name, function.overload): function for function in model.functions}
    called, pending = [], list(nodes) if unused else []
    while pending:
        for node in walk_nodes([pending.pop()]):
            if function := unused.pop((node.domain, node.op_type, node.overload), None):
                called.append(function)
                pending += function.node
    return called


def _captured(body: GraphProto) -> Iterator[str]:
    own = {*stored_names(body), *(value.name for value in body.input), *(n for node in body.node for n in node.output)}
    wanted = [*(name for node in body.node for name in reads(node)), *(value.name for value in body.output)]
    return (name for name in wanted if name not in own)
