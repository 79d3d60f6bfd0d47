"""Works out which values of an input are valid, from how the graph uses it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from onnx import ModelProto, NodeProto, TensorProto, TypeProto, numpy_helper

from trtbot.graph import walk
from trtbot.model.facts import Input

_MOVES_FIRST_INPUT = {
    *("Cast", "Expand", "Flatten", "Gather", "Identity", "Pad", "Reshape"),
    *("Slice", "Split", "Squeeze", "Tile", "Transpose", "Unsqueeze"),
}
_MOVES_ANY_INPUT = {"Concat", "Where"}
_INDEXES_AN_AXIS = {"Gather", "GatherElements", "Scatter", "ScatterElements"}
# For ONNX Runtime's fused embedding: the position of each index input, and of the table that it indexes.
_EMBEDDING_TABLES = {0: 2, 1: 4, 8: 3}
_NEEDS_POSITIVE = {
    *(("Log", 0), ("Sqrt", 0), ("Reciprocal", 0), ("Pow", 0)),
    *(("Div", 1), ("Mod", 1), ("BatchNormalization", 4), ("QuantizeLinear", 1), ("DequantizeLinear", 1)),
}
_DOMAINS = {"Acos": (-0.9, 0.9), "Asin": (-0.9, 0.9), "Atanh": (-0.9, 0.9), "Acosh": (1.1, 4.0)}
_IS_OUTPUT_SHAPE = {("ConstantOfShape", 0), ("Expand", 1), ("Reshape", 1), ("Resize", 3), ("AffineGrid", 1)}
# Parameters for which one number, repeated, is valid whatever the data.
_NEUTRAL_VALUES = {
    **dict.fromkeys([("Slice", 1), ("Pad", 1), ("Range", 0), ("CumSum", 1), ("Trilu", 1), ("Dropout", 1)], 0),
    **dict.fromkeys([("Slice", 2), ("Slice", 4), ("Tile", 1), ("TopK", 1), ("Range", 2)], 1),
    **dict.fromkeys([("Resize", 2), ("Upsample", 1)], 1),
    ("Range", 1): 4,
}
_TAKES_A_SIGNAL = {("Conv", 0), ("STFT", 0), ("DFT", 0)}
_KEEPS_A_SIZE = {*_MOVES_FIRST_INPUT, "Add", "Ceil", "Concat", "Div", "Floor", "Max", "Min", "Mul", "ReduceMax", "Sub"}
_LONGEST_SIZE_ARITHMETIC = 40  # tensors
_TAKES_AXES = {("Slice", 3), ("Pad", 3), ("Squeeze", 1), ("Unsqueeze", 1)}


class InputHints:
    def __init__(self, model: ModelProto, types: Mapping[str, TypeProto]) -> None:
        self._types = types
        self._inputs = {value.name for value in model.graph.input}
        self._results = {value.name for graph in walk.all_graphs(model) for value in graph.output}
        self._constants = walk.constants(model)
        self._consumers: dict[str, list[tuple[NodeProto, int]]] = defaultdict(list)
        for node in walk.walk_nodes(model.graph.node):
            for position, name in enumerate(node.input):
                self._consumers[name].append((node, position))

    def applied_to(self, port: Input) -> Input:
        direct_uses = self._consumers[port.name]
        value = next(filter(None, (self._parameter(port, node, position) for node, position in direct_uses)), None)
        uses = {(node.op_type, position) for node, position, _ in self._uses(port.name)}
        hints = {
            "value": value,
            "range": self._range(port),
            "is_size": not value and self._is_size(port),
            "appended_axis": self._appended_axis(port),
            "is_signal": "float" in port.dtype and len(port.shape or ()) == 2 and not uses.isdisjoint(_TAKES_A_SIGNAL),
        }
        return port.model_copy(update=hints)

    def _is_size(self, port: Input) -> bool:
        """Tell whether a few numbers, after any arithmetic, become the shape of a tensor."""
        if port.shape is None or len(port.shape) > 2 or port.shape[-1:] not in ([], [1], [2], [3], [4]):
            return False
        if re.search(r"(?i)(im(g|age)?|orig(inal)?|target|out(put)?)_?(size|shape|hw)|^(height|width)$", port.name):
            return True
        reached = [port.name]
        for name in reached:
            for node, position in self._consumers[name]:
                if (node.op_type, position) in _IS_OUTPUT_SHAPE - {("Reshape", 1)}:
                    return True
                if node.op_type in _KEEPS_A_SIZE and len(reached) < _LONGEST_SIZE_ARITHMETIC:
                    reached += [output for output in node.output if output not in reached]
        return False

    def _appended_axis(self, port: Input) -> int | None:
        """The new values are computed, and the joined tensor is handed back for the next step."""
        for node, position in self._consumers[port.name]:
            if node.op_type == "Concat" and position == 0 and len(node.input) == 2 and port.shape:
                axis = walk.attribute_value(node, "axis", 0) % len(port.shape)
                is_cache = len(port.shape) > 2 and node.input[1] not in self._inputs and node.output[0] in self._results
                if is_cache or re.search("(?i)past|cache", port.name):
                    return axis
        return None

    def _range(self, port: Input) -> tuple[float, float] | None:
        is_float = "float" in port.dtype
        ranges: list[tuple[float, float]] = []
        for node, position, offset in self._uses(port.name):
            if (size := self._indexed_size(node, position)) is not None:
                ranges.append((max(0, -offset), size - 1 - offset))
            elif (node.op_type, position) in _NEEDS_POSITIVE and not self._is_whole_power(node):
                ranges.append((0.5, 2.0) if is_float else (1, 9))
            elif node.op_type in _DOMAINS:
                ranges.append(_DOMAINS[node.op_type])
        if not ranges:
            return None
        low, high = max(low for low, _ in ranges), min(high for _, high in ranges)
        return (low, high) if low <= high else None

    def _uses(self, name: str) -> Iterator[tuple[NodeProto, int, int]]:
        """Yield each node that the input's values reach, with the input position and the constant added on the way."""
        pending, seen = [(name, 0)], {name}
        while pending:
            name, offset = pending.pop()
            for node, position in self._consumers[name]:
                yield node, position, offset
                step = self._offset_through(node, position)
                if step is not None:
                    pending += [(output, offset + step) for output in node.output if output and output not in seen]
                    seen.update(node.output)

    def _offset_through(self, node: NodeProto, position: int) -> int | None:
        if node.op_type in _MOVES_ANY_INPUT or (node.op_type in _MOVES_FIRST_INPUT and position == 0):
            return 0
        if len(node.input) == 2 and (node.op_type == "Add" or (node.op_type, position) == ("Sub", 0)):
            other = self._scalar(node.input[1 - position])
            if other is not None and other.is_integer():
                return int(other if node.op_type == "Add" else -other)
        return None

    def _indexed_size(self, node: NodeProto, position: int) -> int | None:
        if node.op_type in _INDEXES_AN_AXIS and position == 1:
            return self._size(node.input[0], walk.attribute_value(node, "axis", 0))
        if node.op_type in ("GatherND", "ScatterND") and position == 1:
            depth, first = self._size(node.input[1], -1) or 1, walk.attribute_value(node, "batch_dims", 0)
            return min(self._size(node.input[0], first + axis) or 1 for axis in range(min(depth, 8)))
        if node.op_type == "OneHot" and position == 0 and len(node.input) > 1:
            return int(self._scalar(node.input[1]) or 1)
        if node.op_type == "EmbedLayerNormalization" and position in _EMBEDDING_TABLES and len(node.input) > 4:
            return self._size(node.input[_EMBEDDING_TABLES[position]], 0)
        if node.op_type in ("GRU", "LSTM", "RNN") and position == 4:  # the sequences' lengths
            return self._size(node.input[0], walk.attribute_value(node, "layout", 0)) + 1
        if node.op_type == "RoiAlign" and position == 2:
            return self._size(node.input[0], 0)
        return None

    def _size(self, name: str, axis: int) -> int:
        """Return the size of an axis. A dynamic one counts as 1, since only index 0 is sure to exist."""
        shape = walk.declared_shape(self._types.get(name))
        size = shape[axis] if shape and -len(shape) <= axis < len(shape) else None
        return size if isinstance(size, int) else 1

    def _is_whole_power(self, node: NodeProto) -> bool:
        exponent = self._scalar(node.input[-1]) if node.op_type == "Pow" else None
        return exponent is not None and exponent >= 0 and exponent.is_integer()

    def _scalar(self, name: str) -> float | None:
        tensor = self._constants.get(name)
        if tensor is None or any(size != 1 for size in tensor.dims) or tensor.data_location == TensorProto.EXTERNAL:
            return None
        try:
            return float(numpy_helper.to_array(tensor).item())
        except (ValueError, TypeError, KeyError):  # a malformed constant is TensorRT's to judge
            return None

    def _parameter(self, port: Input, node: NodeProto, position: int) -> list[float] | None:
        use = (node.op_type, position)
        if use in _NEUTRAL_VALUES:
            return [_NEUTRAL_VALUES[use]]
        length = port.shape[0] if port.shape else 1
        if not isinstance(length, int) or length > 16 or not node.output:
            return None
        if use in _TAKES_AXES or (node.op_type.startswith("Reduce") and position == 1):
            return list(range(length))
        if use == ("Split", 1):
            return [self._size(output, walk.attribute_value(node, "axis", 0)) for output in node.output]
        if use in _IS_OUTPUT_SHAPE:
            shape = walk.declared_shape(self._types.get(node.output[0])) or []
            if len(shape) == length and all(isinstance(size, int) for size in shape):
                return [size for size in shape if isinstance(size, int)]
            return [*[1] * (length - 1), -1] if node.op_type == "Reshape" else [1]
        return None
