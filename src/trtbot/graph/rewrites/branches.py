"""Passes an If's outputs through it as vectors, and gives them their shapes back outside.

TensorRT-RTX cannot build an output that has one dynamic axis which the branches share and another in which they differ.
That is the form of the cache in Optimum's merged decoders. A vector has only the second.
"""

from collections.abc import Mapping

import onnx_ir as ir

from trtbot.catalogue.wording import plural
from trtbot.graph.rewrites.emitter import Emitter, known
from trtbot.graph.rewrites.replace import Names
from trtbot.graph.rewrites.shape_inference import constant_tensor, opset_of, subgraphs_of
from trtbot.model.rewritten import Rewritten

_Size = int | tuple[ir.Value, int]  # a number, or an axis of one of the model's inputs
_REST = -1


def flatten_branches(model: ir.Model) -> Rewritten | None:
    """This goes by declared shapes, since inference cannot tell which axes the branches share."""
    names, axes, count = Names(model), _input_axes(model.graph), 0
    for node in [node for node in model.graph if node.op_type == "If"]:
        branches = subgraphs_of(node)
        for position, value in enumerate(node.outputs):
            # A constant, such as the empty stand-in for an encoder's cache, shares no dynamic axis.
            is_computed = all(constant_tensor(branch.outputs[position]) is None for branch in branches)
            if not is_computed or not (sizes := _target_shape(value, axes)):
                continue
            for branch in branches:
                op = Emitter(node, opset_of(model), names.unique)
                branch.outputs[position] = _as_vector(op, branch.outputs[position], value)
                branch.extend(op.finish(model.graph))
            _restore(op := Emitter(node, opset_of(model), names.unique), value, sizes, names)
            model.graph.insert_after(node, op.finish(model.graph))
            count += 1
    summary = f"return {plural(count, 'output')} of its If as vectors, and reshape them after it"
    return Rewritten(summary=summary) if count else None


def _input_axes(graph: ir.Graph) -> dict[str, tuple[ir.Value, int]]:
    return {
        name: (value, axis)
        for value in reversed(graph.inputs)
        for axis, size in enumerate(value.shape or ())
        if isinstance(size, ir.SymbolicDim) and (name := size.value)
    }


def _target_shape(value: ir.Value, axes: Mapping[str, tuple[ir.Value, int]]) -> list[_Size] | None:
    """Reshape works out one axis: that which no input has, or else the last dynamic one, as a batch comes first."""
    sizes: list[_Size] = [
        max(size, _REST) if isinstance(size, int) else axes.get(size.value or "", _REST) for size in value.shape or ()
    ]
    dynamic = [axis for axis, size in enumerate(sizes) if size == _REST or isinstance(size, tuple)]
    if len(dynamic) < 2 or sizes.count(_REST) > 1:
        return None
    if _REST not in sizes:
        sizes[dynamic[-1]] = _REST
    return sizes


def _as_vector(op: Emitter, result: ir.Value, output: ir.Value) -> ir.Value:
    vector = op.Reshape(result, [_REST])
    vector.type, vector.shape = output.type, ir.Shape([None])
    return vector


def _restore(op: Emitter, value: ir.Value, sizes: list[_Size], names: Names) -> None:
    parts = [op.constant([size], ir.DataType.INT64) if isinstance(size, int) else op.size(*size) for size in sizes]
    restored = op.Reshape(value, op.Concat(*parts, axis=0))
    value.replace_all_uses_with(restored, replace_graph_outputs=True)
    known(restored.producer()).replace_input_with(0, value)
    restored.type, restored.shape, value.shape = value.type, value.shape, ir.Shape([None])
    restored.name, value.name = value.name, names.unique(f"{value.name}/vector")
