"""Takes what is private out of a model: its weights, its names and its metadata."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from google.protobuf.message import Message
from onnx import AttributeProto, ModelProto, NodeProto, TensorProto, numpy_helper

from trtbot.graph import walk
from trtbot.graph.cut.extract import save_sample
from trtbot.graph.load import load_model, save_model
from trtbot.model.inputs.samples import Array

_TEXT_FIELDS = (
    *("doc_string", "metadata_props", "denotation", "quantization_annotation", "training_info"),
    *("producer_name", "producer_version", "model_version", "device_configurations", "configuration"),
)
_LONGEST_PARAMETER = 16  # a shape, axes or pads; anything longer is data
_TAKES_FLOAT_PARAMETERS = ("Resize", "Upsample", "OneHot")


def strip_file(source: Path, samples: list[Path], folder: Path) -> dict[str, str]:
    """Write the model and its samples to `folder`, stripped. Return the new name of each node, tensor and dimension."""
    model, random = load_model(source), np.random.default_rng(0)
    _replace_weights(model, random)
    names = _Renamer()
    for part in _parts(model):
        names.rename_in(part)
        for field in _TEXT_FIELDS:
            if field in part.DESCRIPTOR.fields_by_name:
                part.ClearField(field)
    model.ClearField("domain")
    _rename_functions(model)
    save_model(model, folder / source.name)
    for sample in samples:
        with np.load(sample) as arrays:
            save_sample({names.of(name): _lookalike(a, random) for name, a in arrays.items()}, folder / sample.name)
    return names.table


class _Renamer:
    def __init__(self) -> None:
        self.table: dict[str, str] = {}

    def of(self, name: str) -> str:
        """An empty name stands for an optional input that is left out, and stays empty."""
        return name and self.table.setdefault(name, f"n{len(self.table)}")

    def rename_in(self, part: Message) -> None:
        kind = part.DESCRIPTOR.name
        if isinstance(part, NodeProto):
            part.name = walk.node_name(part)
        if kind in ("NodeProto", "FunctionProto"):
            for ports in (part.input, part.output):  # type: ignore[attr-defined]
                ports[:] = map(self.of, list(ports))
        field = "dim_param" if kind == "Dimension" else "name"
        if kind in ("NodeProto", "GraphProto", "ValueInfoProto", "TensorProto", "Dimension") and getattr(part, field):
            setattr(part, field, self.of(getattr(part, field)))


def _parts(message: Message) -> Iterator[Message]:
    """Yield a message and all those inside it, so that no corner of the format is forgotten."""
    yield message
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name) if field.message_type else ()
        for child in [value] * message.HasField(field.name) if isinstance(value, Message) else value:
            yield from _parts(child)


def _rename_functions(model: ModelProto) -> None:
    """A function is named after the user's class. Any other operator's name is what TensorRT goes by."""
    numbers = {(function.domain, function.name): number for number, function in enumerate(model.functions)}
    domains = {domain: f"local{number}" for (domain, _), number in numbers.items()}
    nodes = list(walk.all_nodes(model))
    for node in nodes:
        if (node.domain, node.op_type) not in numbers:
            domains.pop(node.domain, None)
    for node in nodes:
        if (number := numbers.get((node.domain, node.op_type))) is not None:
            node.domain, node.op_type = domains.get(node.domain, node.domain), f"Function{number}"
    for function in model.functions:
        function.name = f"Function{numbers[function.domain, function.name]}"
        function.domain = domains.get(function.domain, function.domain)
    used = {*walk.STANDARD_DOMAINS, *(node.domain for node in nodes)}
    for imports in (model.opset_import, *(function.opset_import for function in model.functions)):
        for opset in list(imports):
            opset.domain = domains.get(opset.domain, opset.domain)
            if opset.domain not in used:
                imports.remove(opset)


def _replace_weights(model: ModelProto, random: np.random.Generator) -> None:
    nodes, stored = list(walk.all_nodes(model)), walk.constants(model)
    parameters = [name for node in nodes if node.op_type in _TAKES_FLOAT_PARAMETERS for name in node.input[1:]]
    spared = [stored[name] for name in parameters if name in stored]
    spared += [sparse.indices for graph in walk.all_graphs(model) for sparse in graph.sparse_initializer]
    for tensor in walk.all_tensors(model):
        if tensor.data_type == TensorProto.STRING:
            tensor.string_data[:] = [b"%d" % number for number in range(len(tensor.string_data))]
        elif not any(tensor is other for other in spared):
            tensor.CopyFrom(numpy_helper.from_array(_lookalike(numpy_helper.to_array(tensor), random), tensor.name))
    for node in nodes:
        holds_data = node.op_type == "Constant" or node.domain not in walk.STANDARD_DOMAINS
        for attribute in node.attribute if holds_data else ():
            _replace_list(attribute, random)


def _replace_list(attribute: AttributeProto, random: np.random.Generator) -> None:
    if attribute.name == "value_floats" or len(attribute.floats) > _LONGEST_PARAMETER:
        attribute.floats[:] = _lookalike(np.array(attribute.floats), random).tolist()
    if len(attribute.ints) > _LONGEST_PARAMETER:
        attribute.ints[:] = _lookalike(np.array(attribute.ints), random).tolist()
    if len(attribute.strings) > _LONGEST_PARAMETER:
        attribute.strings[:] = [b"%d" % number for number in range(len(attribute.strings))]


def _lookalike(array: Array, random: np.random.Generator) -> Array:
    """Return random values with the same sign and order of magnitude. Scalars and shapes are settings, and stay."""
    is_index = array.dtype in (np.int32, np.int64, np.bool_)
    if array.size <= (_LONGEST_PARAMETER if is_index else 1):
        return array
    if array.dtype.kind in "biu" or "int" in array.dtype.name:
        values = array.astype(np.int64)
        return np.asarray(random.integers(values.min(), values.max(), array.shape, endpoint=True), array.dtype)
    finite = np.abs(np.nan_to_num(array.real.astype(np.float32), posinf=0, neginf=0))
    if not finite.any():
        return array
    size = 2.0 ** math.floor(math.log2(finite.mean(dtype=np.float64)))
    lowest = size / 2 if (array.real >= 0).all() else -1.9 * size
    return np.asarray(random.uniform(lowest, 1.9 * size, array.shape), array.dtype)
