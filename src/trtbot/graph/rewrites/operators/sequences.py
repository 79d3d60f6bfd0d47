"""Python lists of tensors, which exporters turn into sequences, where their length is known."""

import itertools

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, known, require, size_of
from trtbot.graph.rewrites.replace import Rules
from trtbot.graph.rewrites.shape_inference import constant_array


def _items(op: Emitter, sequence: ir.Value | None) -> list[ir.Value]:
    source = known(known(sequence).producer())
    if source.op_type in ("SequenceConstruct", "SequenceEmpty"):
        return [known(value) for value in source.inputs]
    if source.op_type == "SplitToSequence":
        return _pieces(op, source)
    require(source.op_type == "SequenceInsert")
    items, position = _items(op, source.inputs[0]), (*source.inputs, None)[2]
    items.insert(len(items) if position is None else known(constant_array(position)).item(), known(source.inputs[1]))
    return items


def _pieces(op: Emitter, split: ir.Node) -> list[ir.Value]:
    value, given, axis = known(split.inputs[0]), (*split.inputs, None)[1], split.attributes.get_int("axis", 0)
    lengths = np.array(1) if given is None else known(constant_array(given))
    if lengths.ndim:
        bounds = [0, *np.cumsum(lengths).tolist()]
    else:
        bounds = [*range(0, size_of(value, axis), lengths.item()), size_of(value, axis)]
    pieces = [op.Slice(value, [start], [end], [axis]) for start, end in itertools.pairwise(bounds)]
    drops_axis = given is None and not split.attributes.get_int("keepdims", 1)
    return [op.Squeeze(piece, [axis]) for piece in pieces] if drops_axis else pieces


def sequence_at(op: Emitter) -> ir.Value:
    items, position = _items(op, op.input(0)), int(op.constant_input(1).item())
    require(-len(items) <= position < len(items))
    return items[position]


def concat_from_sequence(op: Emitter) -> ir.Value:
    items, axis = _items(op, op.input(0)), op.attribute("axis")
    return op.Concat(*(op.Unsqueeze(item, [axis]) if op.attribute("new_axis") else item for item in items), axis=axis)


RULES: Rules = {"SequenceAt": sequence_at, "ConcatFromSequence": concat_from_sequence}
