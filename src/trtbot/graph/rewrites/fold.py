"""Computes in advance what no input can change. TensorRT needs many parameters, such as axes, to be constants."""

import math
from collections.abc import Sequence

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, known, require
from trtbot.graph.rewrites.evaluate import evaluate
from trtbot.graph.rewrites.replace import Names, Rule, replace_nodes
from trtbot.graph.rewrites.shape_inference import constant_array, constant_tensor, fixed_sizes, subgraphs_of
from trtbot.model.rewritten import Rewritten

# Folding DequantizeLinear would turn a quantized layer into a float one.
_NEVER_FOLDED = frozenset(
    {"Constant", "QuantizeLinear", "DequantizeLinear", "Dropout", "Bernoulli", "Multinomial"}
    | {"RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}
)
_LARGEST_GROWTH = 2**20  # elements that a folded node may add to the file


def fold_constants(model: ir.Model) -> Rewritten | None:
    steps = ["make its empty inputs constants"] if _fold_empty_inputs(model) else []
    folded = replace_nodes(model, folding_rule).operators
    while branches := _inline_settled_branches(model):
        folded += replace_nodes(model, folding_rule).operators
        folded["If"] += branches
    if folded:
        steps.append(f"fold {folded.total()} constant node{'s' * (folded.total() > 1)}")
    return Rewritten(summary=" and ".join(steps)) if steps else None


def folding_rule(node: ir.Node) -> Rule | None:
    if node.domain or node.op_type in _NEVER_FOLDED or subgraphs_of(node):
        return None
    if all(value is None or constant_tensor(value) is not None for value in node.inputs):
        return _compute
    if node.op_type == "CastLike":
        return _cast_like
    return {"Shape": _shape, "Size": _size, "Gather": _part_of_shape, "Slice": _part_of_shape}.get(node.op_type)


def _compute(op: Emitter) -> Sequence[ir.Value]:
    arrays = [constant_array(value) for value in op.node.inputs]
    largest = sum(array.size for array in arrays if array is not None) + _LARGEST_GROWTH
    require(all(math.prod(size or 1 for size in fixed_sizes(value) or ()) <= largest for value in op.node.outputs))
    results = evaluate(op.node, arrays, op.opset)
    # ONNX Runtime hands back some narrow types as plain bytes.
    require(all(ir.DataType.from_numpy(a.dtype) == v.dtype for a, v in zip(results, op.node.outputs, strict=True)))
    return [op.constant(result) for result in results]


def _cast_like(op: Emitter) -> ir.Value:
    require(op.input(1).dtype in (ir.DataType.FLOAT, ir.DataType.FLOAT16, ir.DataType.INT32, ir.DataType.INT64))
    return op.constant(op.constant_input(0), op.input(1).dtype)


def _sizes_read_by(shape: ir.Node) -> list[int | None]:
    sizes = known(fixed_sizes(known(shape.inputs[0])))
    return sizes[shape.attributes.get_int("start", 0) : shape.attributes.get_int("end", len(sizes))]


def _shape(op: Emitter) -> ir.Value:
    return op.constant([known(size) for size in _sizes_read_by(op.node)], ir.DataType.INT64)


def _size(op: Emitter) -> ir.Value:
    return op.constant(math.prod(known(size) for size in known(fixed_sizes(op.input(0)))), ir.DataType.INT64)


def _part_of_shape(op: Emitter) -> ir.Value:
    """Fold the fixed dimensions of a tensor that also has dynamic ones."""
    shape = known(op.input(0).producer())
    require(shape.op_type == "Shape")
    sizes = np.array([-1 if size is None else size for size in _sizes_read_by(shape)], np.int64)
    parameters = [None if value is None else known(constant_array(value)) for value in op.node.inputs[1:]]
    (part,) = evaluate(op.node, [sizes, *parameters], op.opset)
    require((part >= 0).all())
    return op.constant(part)


def _fold_empty_inputs(model: ir.Model) -> bool:
    """An input that is declared with no elements has only one value."""
    empty = [value for value in model.graph.inputs if fixed_sizes(value) == [0] and value.uses() and value.dtype]
    names = Names(model)
    for value in empty:
        tensor = ir.tensor(np.zeros(0, known(value.dtype).numpy()), name=names.unique(f"{value.name}/empty"))
        constant = ir.val(tensor.name, value.dtype, value.shape, const_value=tensor)
        model.graph.register_initializer(constant)
        for node, index in list(value.uses()):
            node.replace_input_with(index, constant)
    return bool(empty)


def _inline_settled_branches(model: ir.Model) -> int:
    """TensorRT builds both branches of an If, and refuses the ones whose shapes differ."""
    settled = [n for n in model.graph.all_nodes() if n.op_type == "If" and constant_tensor(n.inputs[0]) is not None]
    names = Names(model)
    for node in reversed(settled):  # inner ones first
        condition = known(constant_array(node.inputs[0])).item()
        _inline_branch(node, node.attributes["then_branch" if condition else "else_branch"].as_graph(), names)
    return len(settled)


def _inline_branch(node: ir.Node, branch: ir.Graph, names: Names) -> None:
    graph, results, body = known(node.graph), list(branch.outputs), list(branch)
    branch.outputs.clear()
    branch.remove(body)
    # Sibling branches may use the same names, which would clash in the outer graph.
    for weight in [branch.initializers.pop(name) for name in list(branch.initializers)]:
        weight.name = names.unique(weight.name or "")
        graph.register_initializer(weight)
    for inner in body:
        inner.name = names.unique(inner.name or inner.op_type)
        for value in inner.outputs:
            value.name = value.name and names.unique(value.name)
    copies = [ir.node("Identity", [result], name=names.unique(f"{node.name or 'If'}/Identity")) for result in results]
    outputs = [copy.outputs[0] for copy in copies]
    ir.convenience.replace_nodes_and_values(graph, node, [node], body + copies, node.outputs, outputs)
