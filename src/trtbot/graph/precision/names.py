"""Two branches of an If may use one name for different tensors. The conversion needs them told apart."""

from collections import ChainMap

from onnx import GraphProto, ModelProto

from trtbot.graph import walk


def give_unique_names(model: ModelProto) -> None:
    """Rename tensors in subgraphs, in place. Nodes keep their names, which reports and `keep_fp32` use."""
    taken = set(_defined_in(model.graph))

    def rename(graph: GraphProto, names: ChainMap[str, str]) -> None:
        for name in _defined_in(graph):
            fresh = name
            while fresh in taken:
                fresh += "_"
            names[name] = fresh
            taken.add(fresh)
        for values in (graph.input, graph.output, graph.value_info, graph.initializer):
            for value in values:
                value.name = names.get(value.name, value.name)
        for node in graph.node:
            node.name = walk.node_name(node)
            node.input[:], node.output[:] = ([names.get(n, n) for n in side] for side in (node.input, node.output))
            for body in walk.subgraphs(node):
                rename(body, names.new_child())

    for outer in model.graph.node:
        for subgraph in walk.subgraphs(outer):
            rename(subgraph, ChainMap())


def _defined_in(graph: GraphProto) -> list[str]:
    made = (name for node in graph.node for name in node.output if name)
    return list(
        dict.fromkeys([*(value.name for value in graph.input), *(each.name for each in graph.initializer), *made])
    )
