"""Recurrent layers with the batch first. TensorRT ignores `layout=1`, and ONNX Runtime refuses it."""

from collections.abc import Sequence

import onnx
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, require
from trtbot.graph.rewrites.replace import Rules, replace_nodes

_BATCH_FIRST_INPUTS = (0, 5, 6)  # the sequence and the initial states


def time_first(op: Emitter) -> Sequence[ir.Value]:
    require(op.attribute("layout"))
    inputs = [
        op.Transpose(value, perm=[1, 0, 2]) if value is not None and index in _BATCH_FIRST_INPUTS else value
        for index, value in enumerate(op.node.inputs)
    ]
    attributes = {name: attribute for name, attribute in op.node.attributes.items() if name != "layout"}
    sequence, *states = op.emit_many(op.node.op_type, len(op.node.outputs), *inputs, **attributes)
    return [op.Transpose(sequence, perm=[2, 0, 1, 3]), *(op.Transpose(state, perm=[1, 0, 2]) for state in states)]


RULES: Rules = {"LSTM": time_first, "GRU": time_first, "RNN": time_first}


def with_time_first(proto: onnx.ModelProto) -> onnx.ModelProto:
    """Return the model in a form that ONNX Runtime runs; the same object if it has no batch-first layer."""
    model = ir.from_proto(proto)
    if not any(node.op_type in RULES and node.attributes.get_int("layout") for node in model.graph.all_nodes()):
        return proto
    replace_nodes(model, lambda node: RULES.get(node.op_type))
    return ir.to_proto(model)
