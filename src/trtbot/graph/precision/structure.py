"""Finds the parts of a graph that must change precision together: normalizations, residual paths and masks."""

from collections.abc import Collection, Iterable

from onnx import ModelProto

from trtbot.graph import walk
from trtbot.graph.cut.connections import reads, stored_names
from trtbot.model.outline import Outline, OutlineNode, spread

_READS_NO_VALUES = ("Shape", "Size")
_COPIES = ("Cast", "Identity")
_SUMS = ("ReduceMean", "ReduceSum")
_SUMS_OF_SQUARES = ("ReduceL2", "ReduceSumSquare")
_RESHAPES = ("Cast", "Expand", "Identity", "Reshape", "Squeeze", "Transpose", "Unsqueeze")
_AFTER_A_VARIANCE = (*_RESHAPES, "Add", "Clip", "Div", "Max", "Mul", "Pow", "Reciprocal", "Sqrt")
_CARRIES_A_MASK = (*_RESHAPES, "Add", "Concat", "Max", "Slice", "Tile", "Trilu", "Where")
_LONGEST_NORMALIZATION = 10  # nodes from the variance to the division


class Structure:
    """Covers the nodes in the bodies of If and Loop too. A node is known by its position in `outline`."""

    def __init__(self, model: ModelProto) -> None:
        self.protos = list(walk.walk_nodes(model.graph.node))
        self.outline = Outline(
            nodes=[
                OutlineNode(
                    name=walk.node_name(node),
                    op_type=node.op_type,
                    inputs=reads(node),
                    outputs=[name for name in node.output if name],
                )
                for node in self.protos
            ]
        )
        self.nodes = self.outline.nodes
        self.data = {value.name for graph in walk.all_graphs(model) for value in graph.input}
        self.data -= stored_names(model.graph)
        for node in self.nodes:
            if node.op_type not in _READS_NO_VALUES and not self.data.isdisjoint(node.inputs):
                self.data.update(node.outputs)

    def readers(self, tensors: Iterable[str]) -> list[int]:
        every = (position for name in tensors for position in self.outline.consumers.get(name, ()))
        return [position for position in every if self.nodes[position].op_type not in _READS_NO_VALUES]

    def touching(self, tensors: Collection[str]) -> set[int]:
        return {*self.outline.makers(tensors), *self.readers(tensors)}

    def normalizations(self) -> list[set[int]]:
        """Return each normalization that is spelled out, from the mean to the division."""
        found = (self._normalization_from(at) for at in range(len(self.nodes)) if self._squares(at))
        return [nodes for nodes in found if nodes]

    def residual_paths(self, positions: Collection[int]) -> set[int]:
        """Return the chains of skip connections that these nodes read or belong to, and all that read those."""

        def along(position: int) -> list[int]:
            node = self.nodes[position]
            near = [*self.outline.makers(node.inputs), *self.readers(node.outputs)]
            return [at for at in near if self._is_skip(at) or self.nodes[at].op_type in _COPIES]

        path = [at for at in spread(positions, along) if self._is_skip(at)]
        # A lone Add is a bias or a mask.
        return self.touching([name for at in path for name in self.nodes[at].outputs]) if len(path) > 1 else set()

    def softmaxes_of(self, tensor: str) -> list[int] | None:
        """Return the Softmax nodes that a tensor ends in, if it goes nowhere else. There, -inf does no harm."""

        def onward(position: int) -> list[int]:
            node = self.nodes[position]
            return self.readers(node.outputs) if node.op_type in _CARRIES_A_MASK else []

        ends = [at for at in spread(self.readers([tensor]), onward) if not onward(at)]
        return ends if ends and all(self.nodes[at].op_type == "Softmax" for at in ends) else None

    def _is_skip(self, position: int) -> bool:
        node = self.nodes[position]
        return node.op_type == "Add" and len(self.data.intersection(node.inputs)) == 2

    def _squares(self, position: int) -> bool:
        node = self.nodes[position]
        is_square = node.op_type == "Pow" or (node.op_type == "Mul" and len(node.inputs) == 1)
        is_summed = any(self.nodes[at].op_type in _SUMS for at in self.readers(node.outputs))
        return not self.data.isdisjoint(node.inputs) and (node.op_type in _SUMS_OF_SQUARES or (is_square and is_summed))

    def _normalization_from(self, square: int) -> set[int]:
        chain = [square, *(at for at in self.readers(self.nodes[square].outputs) if self.nodes[at].op_type in _SUMS)]
        for _ in range(_LONGEST_NORMALIZATION):
            following = self.readers(self.nodes[chain[-1]].outputs)
            if not following or self.nodes[following[0]].op_type not in _AFTER_A_VARIANCE:
                break
            chain.append(following[0])
            node = self.nodes[chain[-1]]
            if node.op_type in ("Div", "Mul") and len(self.data.intersection(node.inputs)) == 2:
                return {*chain, *self._centering(square)}
        return set()

    def _centering(self, square: int) -> list[int]:
        """Return the Sub and the ReduceMean of `x - mean(x)`, and the casts around them."""

        def before(position: int) -> list[int]:
            makers = self.outline.makers(name for name in self.nodes[position].inputs if name in self.data)
            return [at for at in makers if self.nodes[at].op_type in ("Cast", "ReduceMean", "Sub")]

        return spread([square], before)
