"""Writes the nodes that stand in for one node."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import onnx_ir as ir
from numpy.typing import NDArray

from trtbot.graph.rewrites.shape_inference import constant_array, fixed_sizes, infer_node

_Known = TypeVar("_Known")
Operand = ir.Value | NDArray[Any] | Sequence[int] | float | None
END = 2**31 - 1  # "to the end" in a Slice; TensorRT 8 narrows larger numbers


class NotReplaceableError(Exception):
    """The rule has no exact replacement for this form of the node."""


def require(condition: object) -> None:
    if not condition:
        raise NotReplaceableError


def known(fact: _Known | None) -> _Known:
    if fact is None:
        raise NotReplaceableError
    return fact


def rank_of(value: ir.Value) -> int:
    return len(known(value.shape))


def size_of(value: ir.Value, axis: int) -> int:
    require(-rank_of(value) <= axis < rank_of(value))
    return known(known(fixed_sizes(value))[axis])


class Emitter:
    """`op.Add(x, 1)` adds a node. A number takes the type of the last tensor operand, and a list is int64.

    Rules are written for opset 13 and later.
    """

    def __init__(self, node: ir.Node, opset: int, unique_name: Callable[[str], str]) -> None:
        self.node = node
        self.opset = opset
        self.nodes: list[ir.Node] = []
        self.constants: list[ir.Value] = []
        self.needs_fp32 = False
        self._unique_name = unique_name
        self._prefix = node.name or node.outputs[0].name or node.op_type

    def input(self, index: int) -> ir.Value:
        return known(self.optional_input(index))

    def optional_input(self, index: int) -> ir.Value | None:
        return self.node.inputs[index] if index < len(self.node.inputs) else None

    def constant_input(self, index: int) -> NDArray[Any]:
        return known(constant_array(self.input(index)))

    def attribute(self, name: str, default: Any = None) -> Any:
        return self.node.attributes[name].value if name in self.node.attributes else default

    def is_used(self, output: int) -> bool:
        return any(value.uses() or value.is_graph_output() for value in self.node.outputs[output : output + 1])

    def __getattr__(self, op_type: str) -> Callable[..., ir.Value]:
        if not op_type[0].isupper():
            raise AttributeError(op_type)
        return functools.partial(self.emit, op_type)

    def emit(self, op_type: str, *operands: Operand, **attributes: Any) -> ir.Value:
        return self.emit_many(op_type, 1, *operands, **attributes)[0]

    def emit_many(self, op_type: str, outputs: int, *operands: Operand, **attributes: Any) -> list[ir.Value]:
        like = next((operand for operand in reversed(operands) if isinstance(operand, ir.Value)), None)
        inputs = [self._as_value(operand, like) for operand in operands]
        name = self._unique_name(f"{self._prefix}/{op_type}")
        values = [ir.Value(name=self._unique_name(f"{name}_output")) for _ in range(outputs)]
        given = {key: value for key, value in attributes.items() if value is not None}
        self.nodes.append(ir.node(op_type, inputs, given, outputs=values, name=name))
        infer_node(self.nodes[-1], self.opset)
        return values

    def constant(self, data: Any, dtype: ir.DataType | None = None) -> ir.Value:
        array = np.asarray(data) if dtype is None else np.asarray(data).astype(dtype.numpy())
        tensor = ir.tensor(array, name=self._unique_name(f"{self._prefix}/constant"))
        self.constants.append(ir.val(tensor.name, tensor.dtype, ir.Shape(array.shape), const_value=tensor))
        return self.constants[-1]

    def cast(self, value: ir.Value, dtype: ir.DataType | None) -> ir.Value:
        """Constants are converted here, since TensorRT refuses weights of some types."""
        if value.dtype == known(dtype):
            return value
        array = constant_array(value)
        return self.Cast(value, to=int(known(dtype))) if array is None else self.constant(array, dtype)

    def reduce(self, op_type: str, value: ir.Value, axes: Sequence[int] | None, keepdims: int = 1) -> ir.Value:
        if axes is not None and (self.opset >= 18 or op_type == "ReduceSum"):
            return self.emit(op_type, value, axes, keepdims=keepdims)
        return self.emit(op_type, value, axes=axes, keepdims=keepdims)

    def size(self, value: ir.Value, axis: int) -> ir.Value:
        """Return one dimension as a vector of one int64."""
        sizes = fixed_sizes(value)
        if sizes is not None and sizes[axis] is not None:
            return self.constant([sizes[axis]], ir.DataType.INT64)
        return self.Gather(self.Shape(value), [axis])

    def finish(self, main_graph: ir.Graph) -> list[ir.Node]:
        """Store the constants in the model, and return the nodes for the caller to place."""
        for constant in self.constants:
            main_graph.register_initializer(constant)
        return self.nodes

    def _as_value(self, operand: Operand, like: ir.Value | None) -> ir.Value | None:
        if operand is None or isinstance(operand, ir.Value):
            return operand
        if isinstance(operand, np.ndarray):
            return self.constant(operand)
        if isinstance(operand, Sequence):
            return self.constant(operand, ir.DataType.INT64)
        return self.constant(operand, known(known(like).dtype))
