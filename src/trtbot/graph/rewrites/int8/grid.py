"""The values that a quantized tensor can hold."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx_ir as ir
from numpy.typing import NDArray

from trtbot.graph.rewrites.emitter import Emitter, known, require
from trtbot.graph.rewrites.shape_inference import constant_array

BYTES = (ir.DataType.INT8, ir.DataType.UINT8)
# These only move or pick values, so they give the same before and after dequantization.
MOVES_VALUES = frozenset(
    {"DepthToSpace", "Expand", "Flatten", "Gather", "Identity", "MaxPool", "Reshape", "Slice", "SpaceToDepth"}
    | {"Split", "Squeeze", "Transpose", "Unsqueeze"}
)


@dataclass(frozen=True)
class Grid:
    scale: NDArray[Any]  # one number, or one for each channel
    zero_point: NDArray[Any]
    axis: int

    @classmethod
    def of(cls, node: ir.Node) -> "Grid":
        """Read a QuantizeLinear or DequantizeLinear node whose scale and zero point are constants."""
        require(not node.attributes.get_int("block_size", 0))
        scale = known(constant_array(node.inputs[1]))
        quantized = node.outputs[0] if node.op_type == "QuantizeLinear" else known(node.inputs[0])
        has_zero_point = len(node.inputs) > 2 and node.inputs[2] is not None
        zero_point = constant_array(node.inputs[2]) if has_zero_point else np.zeros((), known(quantized.dtype).numpy())
        require(known(zero_point).dtype.kind in "iu")
        return cls(scale, known(zero_point), node.attributes.get_int("axis", 1))

    @property
    def is_symmetric_int8(self) -> bool:
        return self.zero_point.dtype == np.int8 and not self.zero_point.any()

    @property
    def bounds(self) -> tuple[float, float]:
        require(self.scale.size == 1)
        limits, zero, scale = np.iinfo(self.zero_point.dtype), int(self.zero_point.item()), float(self.scale.item())
        return (limits.min - zero) * scale, (limits.max - zero) * scale

    def along(self, parameter: NDArray[Any], rank: int) -> NDArray[Any]:
        if parameter.size == 1:
            return parameter.reshape(())
        return parameter.reshape([-1 if axis == self.axis % rank else 1 for axis in range(rank)])

    def dequantized(self, stored: NDArray[Any]) -> NDArray[Any]:
        centered = stored.astype(np.float32) - self.along(self.zero_point, stored.ndim).astype(np.float32)
        return np.asarray(centered * self.along(self.scale, stored.ndim), self.scale.dtype)


def source_of(value: ir.Value) -> tuple[ir.Value, list[tuple[ir.Node, int]]]:
    """Return where a quantized tensor was made or stored, and the nodes that moved it since, each with its output."""
    moves = []
    while (node := value.producer()) is not None and node.op_type in MOVES_VALUES and not node.domain:
        moves.append((node, known(value.index())))
        value = known(node.inputs[0])
    return value, moves[::-1]


def moved(op: Emitter, value: ir.Value, moves: list[tuple[ir.Node, int]]) -> ir.Value:
    for node, index in moves:
        value = op.emit_many(node.op_type, len(node.outputs), value, *node.inputs[1:], **node.attributes)[index]
    return value
