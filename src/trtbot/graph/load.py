"""Loads and saves ONNX files, whatever their size."""

from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError

from trtbot.catalogue import diagnosis_for
from trtbot.graph.walk import all_graphs, all_nodes, all_tensors, tensor_bytes
from trtbot.model.files import PROTOBUF_LIMIT, check_file_type
from trtbot.model.problems import ModelProblem

_LARGEST_SINGLE_FILE = 2**30


def load_graph(path: Path) -> onnx.ModelProto:
    """Load a model without its external weights."""
    check_file_type(path)
    if path.stat().st_size > PROTOBUF_LIMIT:
        raise ModelProblem("model-over-protobuf-limit")
    try:
        model = onnx.load_model_from_string(path.read_bytes())
    except DecodeError as error:
        raise ModelProblem(diagnosis_for("model-corrupt").model_copy(update={"evidence": [str(error)]})) from error
    if not model.graph.output:
        raise ModelProblem("model-has-no-outputs")
    _decode_names(model)
    return model


def load_model(path: Path) -> onnx.ModelProto:
    """Load a model with its weights."""
    model = load_graph(path)
    for tensor in all_tensors(model):
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            onnx.external_data_helper.load_external_data_for_tensor(tensor, str(path.parent))
            tensor.ClearField("data_location")
            tensor.ClearField("external_data")
    return model


def save_model(model: onnx.ModelProto, path: Path) -> None:
    """Save a model. A large one's weights go to `<path>.data`, and leave `model`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if sum(_stored_bytes(tensor) for tensor in all_tensors(model)) <= _LARGEST_SINGLE_FILE:
        path.write_bytes(model.SerializeToString())
        return
    location = f"{path.name}.data"
    (path.parent / location).unlink(missing_ok=True)  # onnx would append to it
    onnx.save_model(model, path, format="protobuf", save_as_external_data=True, location=location)


def _decode_names(model: onnx.ModelProto) -> None:
    """Turn names in a legacy encoding into text. Protobuf hands them over as bytes, and will not take them back."""
    if names := [_text(port.name) for port in (*model.graph.input, *model.graph.output) if _is_bytes(port.name)]:
        raise ModelProblem("model-name-not-utf8", name=names[0])
    for graph in all_graphs(model):
        parts: list[Any] = [*graph.node, *graph.initializer, *graph.input, *graph.output, *graph.value_info]
        for part in parts:
            if _is_bytes(part.name):
                part.name = _text(part.name)
    for node in all_nodes(model):
        for values in (node.input, node.output):
            if any(map(_is_bytes, values)):
                values[:] = [_text(name) for name in values]


def _is_bytes(name: str | bytes) -> bool:
    return isinstance(name, bytes)


def _text(name: str | bytes) -> str:
    return name.decode(errors="backslashreplace") if isinstance(name, bytes) else name


def _stored_bytes(tensor: onnx.TensorProto) -> int:
    # Counted from the shape, since asking protobuf copies the data.
    return 0 if tensor.data_location == onnx.TensorProto.EXTERNAL else tensor_bytes(tensor.data_type, tensor.dims)
