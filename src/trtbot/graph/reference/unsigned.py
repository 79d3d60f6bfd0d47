"""Keeps ONNX Runtime's integer products exact.

On x86 processors without VNNI, it sums products of uint8 and int8 in 16 bits, which saturate. It has no such trouble
with two unsigned operands, and adding 128 to both a weight and its zero point leaves the product as it was.
"""

import itertools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from onnx import ModelProto, NodeProto, TensorProto, TypeProto, helper

from trtbot.graph import walk


class _Positions(NamedTuple):
    weights: dict[int, int]  # each weight's input, and its zero point's
    data: tuple[int, ...] = ()  # the inputs that have the data's type, unless the node quantizes the data itself


INTEGER_PRODUCTS = {
    "MatMulInteger": _Positions({1: 3}, (0, 2)),
    "QLinearMatMul": _Positions({3: 5}, (0, 2)),
    "QLinearConv": _Positions({3: 5}, (0, 2)),
    "QGemm": _Positions({3: 5}, (0, 2)),
    "QAttention": _Positions({1: 7}, (0, 6)),
    "MatMulIntegerToFloat": _Positions({1: 5}, (0, 4)),
    "DynamicQuantizeMatMul": _Positions({1: 3}),
    "DynamicQuantizeLSTM": _Positions({1: 9, 2: 11}),
}


def make_weights_unsigned(model: ModelProto) -> None:
    """Add the nodes that shift the weights, in place. ONNX Runtime folds them as it loads the model."""
    types, names = walk.infer_types(model), (f"trtbot.unsigned.{number}" for number in itertools.count())
    for graph in list(walk.all_graphs(model)):
        for index, node in reversed(list(enumerate(graph.node))):
            for added in reversed(list(_shift_weights(node, types, names))):
                graph.node.insert(index, added)


def _shift_weights(node: NodeProto, types: Mapping[str, TypeProto], names: Iterator[str]) -> Iterator[NodeProto]:
    def is_signed(position: int) -> bool:
        name = node.input[position] if position < len(node.input) else ""
        return name in types and types[name].tensor_type.elem_type == TensorProto.INT8

    positions = INTEGER_PRODUCTS.get(node.op_type)
    if not positions or node.domain not in (*walk.STANDARD_DOMAINS, "com.microsoft"):
        return
    if any(map(is_signed, positions.data)):  # two signed operands are exact too
        return
    for weight, zero_point in positions.weights.items():
        if is_signed(weight):
            node.input.extend([""] * (zero_point + 1 - len(node.input)))
            for position in (weight, zero_point):
                nodes = _plus_128(node.input[position], names)
                node.input[position] = nodes[-1].output[0]
                yield from nodes


def _plus_128(source: str, names: Iterator[str]) -> list[NodeProto]:
    """A zero point that is left out is 0."""
    shift, wide, shifted, narrow = itertools.islice(names, 4)
    nodes = [helper.make_node("Constant", [], [shift], value=helper.make_tensor("", TensorProto.INT32, [], [128]))]
    if source:
        nodes.append(helper.make_node("Cast", [source], [wide], to=TensorProto.INT32))
        nodes.append(helper.make_node("Add", [wide, shift], [shifted]))
    return [*nodes, helper.make_node("Cast", nodes[-1].output, [narrow], to=TensorProto.UINT8)]
