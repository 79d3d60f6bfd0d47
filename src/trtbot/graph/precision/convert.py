"""Converts a model file to FP32, FP16 or BF16."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import numpy as np
import onnx
import onnx.inliner
from onnx import TensorProto, numpy_helper

from trtbot.graph import walk
from trtbot.graph.load import load_graph, load_model, save_model
from trtbot.graph.precision.keep import kept_by
from trtbot.graph.precision.lowering import Lowering
from trtbot.graph.precision.names import give_unique_names
from trtbot.model.conversion import Conversion
from trtbot.model.problems import ModelProblem

_HALF_TYPES = (TensorProto.FLOAT16, TensorProto.BFLOAT16)
_TYPE_ATTRIBUTES = ("to", "dtype", "output_dtype")


def convert_model(
    source: Path, destination: Path, precision: Literal["fp32", "fp16", "bf16"], keep_fp32: list[str]
) -> Conversion:
    try:
        return _convert(source, destination, precision, keep_fp32)
    except (ValueError, onnx.checker.ValidationError):
        _refuse_invalid(source)  # if the model is valid, the fault is trtbot's
        raise


def _refuse_invalid(path: Path) -> None:
    try:
        onnx.checker.check_model(path)
    except onnx.checker.ValidationError as error:
        raise ModelProblem("model-malformed/conversion", reason=str(error).splitlines()[0].rstrip(".")) from error


def _convert(
    source: Path, destination: Path, precision: Literal["fp32", "fp16", "bf16"], keep_fp32: list[str]
) -> Conversion:
    model = load_model(source)
    give_unique_names(model)
    own_fp32 = _behind_own_casts(model)
    widen(model)
    if model.functions and precision != "fp32":
        model = onnx.inliner.inline_local_functions(model)
    matched = kept_by(model, keep_fp32)
    conversion = _kept(model, matched) if keep_fp32 else Conversion()
    if precision != "fp32":
        model = _in_order(model)
        kept = own_fp32.union(*matched.values())
        conversion.lowered_nodes = len(Lowering(model, precision, kept).run())
        _validate(model, source)
    save_model(model, destination)
    return conversion


def _in_order(model: onnx.ModelProto) -> onnx.ModelProto:
    """Sort a graph that was edited by hand. TensorRT accepts any order, but lowering follows the nodes as listed."""
    nodes = list(walk.walk_nodes(model.graph.node))
    made_at = {name: position for position, node in reversed(list(enumerate(nodes))) for name in node.output if name}
    if all(made_at.get(name, -1) < position for position, node in enumerate(nodes) for name in node.input):
        return model
    import onnx_ir as ir

    editable = ir.from_proto(model)
    try:
        editable.graph.sort()
    except ValueError:  # a cycle, which is TensorRT's to report
        return model
    return ir.serde.serialize_model(editable)


def _kept(model: onnx.ModelProto, matched: Mapping[str, list[str]]) -> Conversion:
    """Only float nodes are listed, since FP32 forced on an integer layer fails a weakly typed build."""
    maybe_float = (TensorProto.FLOAT, TensorProto.UNDEFINED)
    others = {name for name, value in walk.infer_types(model).items() if value.tensor_type.elem_type not in maybe_float}
    names = {name for found in matched.values() for name in found}
    named = [node for node in walk.all_nodes(model) if walk.node_name(node) in names]
    return Conversion(
        kept_nodes=[walk.node_name(node) for node in named if others.isdisjoint(node.output)],
        unmatched_keeps=sorted(pattern for pattern, found in matched.items() if not found),
    )


def _behind_own_casts(model: onnx.ModelProto) -> set[str]:
    """Return the nodes that a mixed-precision model computes in FP32, having cast its values up for them."""
    casts = (node for node in walk.all_nodes(model) if node.op_type == "Cast")
    if not any(walk.attribute_value(node, "to", 0) in _HALF_TYPES for node in casts) and not any(
        value.type.tensor_type.elem_type in _HALF_TYPES for value in model.graph.input
    ):
        return set()
    types = {name: value.tensor_type.elem_type for name, value in walk.infer_types(model).items()}
    stored, raised, nodes = walk.constants(model), set[str](), set()
    for node in walk.all_nodes(model):
        source = next(iter(node.input), "")
        is_cast_up = node.op_type == "Cast" and types.get(source) in _HALF_TYPES and source not in stored
        if is_cast_up or not raised.isdisjoint(node.input):
            raised.update(name for name in node.output if types.get(name) == TensorProto.FLOAT)
            nodes.add(walk.node_name(node))
    return nodes


def _validate(converted: onnx.ModelProto, source: Path) -> None:
    """A graph whose types no longer fit would be blamed on its author, so it is stopped here as trtbot's fault."""
    if (fault := walk.type_error(converted)) and not walk.type_error(load_graph(source)):
        raise RuntimeError(f"its own conversion of the graph is not valid ({fault[:300]})")


def widen(model: onnx.ModelProto) -> None:
    """Turn every FP16 and BF16 tensor into FP32, in place."""
    for tensor in walk.all_tensors(model):
        if tensor.data_type in _HALF_TYPES:
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float32), tensor.name))
    for graph in walk.all_graphs(model):
        for value in (*graph.input, *graph.output, *graph.value_info):
            for tensor_type in (value.type.tensor_type, value.type.sequence_type.elem_type.tensor_type):
                if tensor_type.elem_type in _HALF_TYPES:
                    tensor_type.elem_type = TensorProto.FLOAT
    for node in walk.all_nodes(model):
        for attribute in node.attribute:
            if attribute.name in _TYPE_ATTRIBUTES and attribute.i in _HALF_TYPES:
                attribute.i = TensorProto.FLOAT
