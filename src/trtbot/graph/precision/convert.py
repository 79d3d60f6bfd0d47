"""Converts a model file to FP32, FP16 or BF16."""

from pathlib import Path
from typing import Literal

import numpy as np
import onnx
import onnx.inliner
from onnx import TensorProto, numpy_helper

from trtbot.graph import walk
from trtbot.graph.load import load_model, save_model
from trtbot.graph.precision.lowering import Lowering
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
    widen(model)
    if model.functions and precision != "fp32":
        model = onnx.inliner.inline_local_functions(model)
    conversion = _kept(model, set(keep_fp32)) if keep_fp32 else Conversion()
    if precision != "fp32":
        model = _in_order(model)
        conversion.lowered_nodes = len(Lowering(model, precision, keep_fp32).run())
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


def _kept(model: onnx.ModelProto, keep: set[str]) -> Conversion:
    """Only float nodes are listed, since FP32 forced on an integer layer fails a weakly typed build."""
    maybe_float = (TensorProto.FLOAT, TensorProto.UNDEFINED)
    others = {name for name, value in walk.infer_types(model).items() if value.tensor_type.elem_type not in maybe_float}
    named = [node for node in walk.all_nodes(model) if keep & {walk.node_name(node), node.op_type}]
    return Conversion(
        kept_nodes=[walk.node_name(node) for node in named if others.isdisjoint(node.output)],
        unmatched_keeps=sorted(keep.difference(*((walk.node_name(node), node.op_type) for node in named))),
    )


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
