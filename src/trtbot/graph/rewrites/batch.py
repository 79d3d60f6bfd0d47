"""Makes a batch dynamic again where tracing froze the example's batch of 1 into a Reshape, a Resize or a Concat."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, NotReplaceableError, known, require
from trtbot.graph.rewrites.fold import folding_rule
from trtbot.graph.rewrites.replace import Rule, count_nodes, replace_nodes
from trtbot.graph.rewrites.shape_inference import constant_array, fixed_sizes, infer_model, infer_node, opset_of
from trtbot.model.rewritten import Rewritten

# Shapes are inferred at this batch size. It is a prime that no real layer has, so its multiples hold the batch.
_MARKER = 103
_OTHER_SIZE = 224
_SIZES_INPUT = {"Reshape": 1, "Resize": 3}


def make_batch_dynamic(model: ir.Model) -> Rewritten | None:
    ports = [value for value in model.graph.inputs if not value.is_initializer()]
    batched = next((value for value in ports if (fixed_sizes(value) or [0])[0] is None), None)
    if batched is None:
        return None
    frozen, outputs = _trace(model, known(batched.shape)[0])
    nodes = {node.name: node for node in model.graph}
    counts = Counter(nodes[name].op_type for name in frozen)

    def rule_for(node: ir.Node) -> Rule | None:
        return (lambda op: _thaw(op, batched, *frozen[op.node.name])) if node.name in frozen else None

    if not replace_nodes(model, rule_for).operators:
        return None
    infer_model(model)
    for value, sizes in zip(model.graph.outputs, outputs, strict=True):
        if value.shape is not None and sizes is not None and len(sizes) == len(value.shape):
            marked = zip(sizes, value.shape, strict=True)
            value.shape = ir.Shape(known(batched.shape)[0] if size == _MARKER else own for size, own in marked)
    return Rewritten(summary=f"make the batch dynamic again in {count_nodes(counts)}", nodes=[n for n in frozen if n])


def _trace(
    model: ir.Model, batch: int | ir.SymbolicDim
) -> tuple[dict[str | None, tuple[int, list[int]]], list[list[int | None] | None]]:
    """Infer shapes through a copy, mending it on the way. Return each frozen node's batch axis and frozen inputs."""
    copy, frozen = model.clone(), {}
    for value in copy.graph.inputs:
        if value.shape is not None and not value.is_initializer():
            value.shape = ir.Shape(
                size if isinstance(size, int) else _MARKER if _is_batch(size, axis, batch) else _OTHER_SIZE
                for axis, size in enumerate(value.shape)
            )
    for node in copy.graph:
        for value in node.outputs:
            value.shape = None

    def rule_for(node: ir.Node) -> Rule | None:
        try:
            axis, inputs = _frozen_at(node)
        except NotReplaceableError:
            return folding_rule(node)
        frozen[node.name] = axis, inputs
        _mend_copy(node, axis, inputs)
        infer_node(node, opset_of(copy))
        return None

    replace_nodes(copy, rule_for)
    return frozen, [fixed_sizes(value) for value in copy.graph.outputs]


def _is_batch(size: ir.SymbolicDim, axis: int, batch: int | ir.SymbolicDim) -> bool:
    return size == batch if size.value else axis == 0


def _sizes(value: ir.Value | None) -> list[int]:
    return [known(size) for size in known(fixed_sizes(known(value)))]


def _batch_axis(sizes: Sequence[int]) -> int | None:
    return next((axis for axis, size in enumerate(sizes) if size > 0 and size % _MARKER == 0), None)


def _frozen_at(node: ir.Node) -> tuple[int, list[int]]:
    require(node.op_type in (*_SIZES_INPUT, "Concat") and not node.domain and node.graph and node.name)
    if node.op_type == "Concat":  # such as a class token that was expanded to the example's batch
        shapes = [_sizes(value) for value in node.inputs]
        axis = known(next((at for at in map(_batch_axis, shapes) if at is not None), None))
        require(axis != node.attributes.get_int("axis", 0) % len(shapes[0]) and len(set(map(len, shapes))) == 1)
        inputs = [index for index, shape in enumerate(shapes) if shape[axis] == 1]
        require(inputs)
        return axis, inputs
    index = _SIZES_INPUT[node.op_type]
    require(index < len(node.inputs))
    sizes, target = _sizes(node.inputs[0]), known(constant_array(node.inputs[index])).tolist()
    source = known(_batch_axis(sizes))
    target = [sizes[axis] if size == 0 and axis < len(sizes) else size for axis, size in enumerate(target)]
    require(target and _batch_axis(target) is None)
    if node.op_type == "Resize":
        require(len(target) == len(sizes) and target[source] == 1)
        return source, [index]
    axis = _place_of_batch(sizes, source, target)
    require(target[axis] != -1)
    return axis, [index]


def _place_of_batch(sizes: Sequence[int], source: int, target: Sequence[int]) -> int:
    """Return the axis of a Reshape's target that holds the batch, judged by the elements that lie before it."""
    single = [size // _MARKER if axis == source else size for axis, size in enumerate(sizes)]
    given = math.prod(size for size in target if size != -1)
    require(given > 0 and (math.prod(single) % given == 0 if -1 in target else math.prod(single) == given))
    whole = [math.prod(single) // given if size == -1 else size for size in target]
    before = math.prod(single[:source])
    within = [axis for axis in range(len(whole)) if before <= math.prod(whole[:axis]) <= before * single[source]]
    if ones := [axis for axis in within if whole[axis] == 1]:
        return ones[0]
    require(within)
    # [tokens, 1, heads, width] -> [tokens, heads * width] joins the batch to the tokens.
    return within[0] - 1 if 0 < within[0] == len(whole) - 1 else within[0]


def _mend_copy(node: ir.Node, axis: int, inputs: Sequence[int]) -> None:
    for index in inputs:
        old = known(node.inputs[index])
        if node.op_type == "Concat":
            sizes = [_MARKER if at == axis else size for at, size in enumerate(_sizes(old))]
            node.replace_input_with(index, ir.val(f"{old.name}/batched", old.dtype, ir.Shape(sizes)))
        else:
            target = known(constant_array(old)).copy()
            target[axis] *= _MARKER
            tensor = ir.tensor(target, name=f"{node.name}/batched")
            node.replace_input_with(index, ir.val(tensor.name, old.dtype, ir.Shape(target.shape), const_value=tensor))
    node.outputs[0].shape = None


def _thaw(op: Emitter, batched: ir.Value, axis: int, inputs: Sequence[int]) -> ir.Value:
    """Reshape(x, [1, 8, 16]) -> Reshape(x, [-1, 8, 16]). Other sizes are multiplied by the input's batch size."""
    node, operands = op.node, list(op.node.inputs)
    for index in inputs:
        target = constant_array(op.input(index))
        if node.op_type == "Reshape" and target is not None and -1 not in target:
            operands[index] = op.constant(np.where(np.arange(len(target)) == axis, -1, target), ir.DataType.INT64)
            continue
        shape = known(op.input(index).shape)
        rank = len(shape) if node.op_type == "Concat" else known(known(fixed_sizes(op.input(index)))[0])
        parts = [op.size(batched, 0) if at == axis else [1] for at in range(rank)]
        operands[index] = op.emit(
            "Expand" if node.op_type == "Concat" else "Mul", op.input(index), op.Concat(*parts, axis=0)
        )
    result = op.emit(node.op_type, *operands, **node.attributes)
    node.outputs[0].shape = None
    known(result.producer()).name = node.name
    return result
