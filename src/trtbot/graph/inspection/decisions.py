"""Finds where a graph decides: the Ifs that an input steers, and the steps that rank or select values."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from onnx import GraphProto, NodeProto, TensorProto, numpy_helper

from trtbot.graph import walk
from trtbot.graph.cut.connections import reads
from trtbot.model.facts import Input, Switch
from trtbot.model.node_patterns import HEAVY_OPERATORS

STEPS = frozenset({"ArgMax", "ArgMin", "Compress", "Hardmax", "NonMaxSuppression", "NonZero", "TopK", "Unique"})
_THRESHOLDS = frozenset({"Greater", "GreaterOrEqual", "Less", "LessOrEqual", "Ceil", "Floor", "Round", "Sign"})
_LONGEST_CONDITION = 12  # nodes


def find_switches(
    graph: GraphProto, inputs: Sequence[Input], constants: Mapping[str, TensorProto], data: Collection[str]
) -> list[Switch]:
    small = {port.name: port for port in inputs if port.shape in ([], [1]) and port.is_plain}
    producers = {name: node for node in graph.node for name in node.output}
    switches = []
    for node in (node for node in graph.node if node.op_type == "If" and node.input and node.input[0] in data):
        tensors = list(node.input[:1])
        for name in tensors:
            if name in producers and name in data and len(tensors) < _LONGEST_CONDITION:
                tensors += producers[name].input
        numbers = [number for name in tensors if name in constants for number in _numbers(constants[name])]
        for port in (small[name] for name in dict.fromkeys(tensors) if name in small):
            near = (value for number in numbers if number for value in (number, number // 2, 2 * number))
            values = [1.0, 0.0] if port.dtype == "bool" else list(dict.fromkeys([*near, 1.0, 0.0]))
            switches.append(Switch(node=walk.node_name(node), condition=node.input[0], input=port.name, values=values))
    return switches


def step_nodes(graph: GraphProto) -> Iterator[NodeProto]:
    """Yield the nodes whose outputs jump when a computed value moves a little. A test of a mask is exact."""
    rounded: set[str] = set()
    for node in graph.node:
        if node.op_type in ("Shape", "Size"):
            continue
        if not rounded.isdisjoint(reads(node)):
            rounded.update(node.output)
            if not (STEPS | _THRESHOLDS).isdisjoint(inner.op_type for inner in walk.walk_nodes([node])):
                yield node
        elif node.op_type in HEAVY_OPERATORS:
            rounded.update(node.output)


def after_steps(graph: GraphProto, steps: Sequence[NodeProto]) -> set[str]:
    after = {name for node in steps for name in node.output}
    for node in graph.node if after else ():
        if node.op_type not in ("Shape", "Size") and not after.isdisjoint(reads(node)):
            after.update(node.output)
    return after


def _numbers(tensor: TensorProto) -> list[float]:
    is_one_number = all(size == 1 for size in tensor.dims) and tensor.data_location != TensorProto.EXTERNAL
    is_numeric = walk.dtype_name(tensor.data_type).startswith(("int", "uint", "float"))
    return [float(numpy_helper.to_array(tensor).item())] if is_one_number and is_numeric else []
