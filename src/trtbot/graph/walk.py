"""Walks over an ONNX model's nested parts."""

import math
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import onnx
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, TypeProto

STANDARD_DOMAINS = ("", "ai.onnx")
# Shape inference reads the values of shapes, axes and scales, which are all far smaller than this.
_LARGEST_PARAMETER = 1024


def subgraphs(node: NodeProto) -> Iterator[GraphProto]:
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.g
        yield from attribute.graphs


def walk_nodes(nodes: Iterable[NodeProto]) -> Iterator[NodeProto]:
    for node in nodes:
        yield node
        for graph in subgraphs(node):
            yield from walk_nodes(graph.node)


def all_nodes(model: ModelProto) -> Iterator[NodeProto]:
    yield from walk_nodes(model.graph.node)
    for function in model.functions:
        yield from walk_nodes(function.node)


def all_graphs(model: ModelProto) -> Iterator[GraphProto]:
    yield model.graph
    for node in all_nodes(model):
        yield from subgraphs(node)


def all_tensors(model: ModelProto) -> Iterator[TensorProto]:
    """Yield every stored tensor: initializers, attributes, and the parts of sparse ones."""
    sparse: list[onnx.SparseTensorProto] = []
    for graph in all_graphs(model):
        yield from graph.initializer
        sparse += graph.sparse_initializer
    attributes = [attribute for node in all_nodes(model) for attribute in node.attribute]
    for attribute in [*attributes, *(default for function in model.functions for default in function.attribute_proto)]:
        if attribute.HasField("t"):
            yield attribute.t
        if attribute.HasField("sparse_tensor"):
            sparse.append(attribute.sparse_tensor)
        yield from attribute.tensors
        sparse += attribute.sparse_tensors
    for tensor in sparse:
        yield from (tensor.values, tensor.indices)


def constants(model: ModelProto) -> dict[str, TensorProto]:
    """Return the initializers and the tensors of Constant nodes, by the name that nodes use for them."""
    found = {tensor.name: tensor for graph in all_graphs(model) for tensor in graph.initializer}
    for node in walk_nodes(model.graph.node):
        if node.op_type == "Constant" and node.output and node.attribute and node.attribute[0].HasField("t"):
            found[node.output[0]] = node.attribute[0].t
    return found


def attribute_value(node: NodeProto, name: str, default: int) -> int:
    return next((attribute.i for attribute in node.attribute if attribute.name == name), default)


def node_name(node: NodeProto) -> str:
    """Return a node's name, or for one that has none, what TensorRT calls it."""
    return node.name or f"node_of_{next(iter(node.output), node.op_type)}"


def infer_types(model: ModelProto) -> dict[str, TypeProto]:
    """Return the type and shape of every value that has one, without copying weights or changing the model."""
    try:
        outline = onnx.shape_inference.infer_shapes(_without_weights(model))
    except Exception:  # an invalid graph is TensorRT's to judge; the declared types will do
        outline = model
    types: dict[str, TypeProto] = {}
    for graph in all_graphs(outline):
        types |= {value.name: value.type for value in (*graph.value_info, *graph.output, *graph.input)}
        types |= {
            tensor.name: onnx.helper.make_tensor_type_proto(tensor.data_type, tensor.dims)
            for tensor in graph.initializer
        }
    return types


def type_error(model: ModelProto) -> str | None:
    try:
        onnx.shape_inference.infer_shapes(_without_weights(model), check_type=True, strict_mode=True)
    except Exception as error:
        return " ".join(str(error).split())
    return None


def _without_weights(model: ModelProto) -> ModelProto:
    outline = ModelProto(ir_version=model.ir_version, opset_import=model.opset_import, functions=model.functions)
    for field in ("node", "input", "output", "value_info"):
        getattr(outline.graph, field).extend(getattr(model.graph, field))
    for tensor in model.graph.initializer:
        if math.prod(tensor.dims) <= _LARGEST_PARAMETER and tensor.data_location != TensorProto.EXTERNAL:
            outline.graph.initializer.append(tensor)
        else:
            outline.graph.input.append(onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims))
    return outline


def declared_shape(value_type: TypeProto | None) -> list[int | str | None] | None:
    """Return sizes, names of dynamic dimensions and None for unnamed ones; or None if even the rank is unknown."""
    if value_type is None or not value_type.tensor_type.HasField("shape"):
        return None
    return [
        dimension.dim_value
        if dimension.HasField("dim_value") and dimension.dim_value >= 0
        else dimension.dim_param or None
        for dimension in value_type.tensor_type.shape.dim
    ]


def dtype_name(element_type: int) -> str:
    """Return NumPy's name for an element type, such as "float32"."""
    if element_type == TensorProto.STRING:
        return "string"
    try:
        return str(onnx.helper.tensor_dtype_to_np_dtype(element_type).name)
    except KeyError:
        return "unknown"


def tensor_bytes(element_type: int, dimensions: Iterable[int]) -> int:
    try:
        return int(onnx.helper.tensor_dtype_to_np_dtype(element_type).itemsize) * math.prod(dimensions)
    except KeyError:
        return math.prod(dimensions)


def remove_named(values: Any, names: Collection[str]) -> None:
    """Delete these from a graph's inputs or initializers, in place."""
    for index in reversed([index for index, value in enumerate(values) if value.name in names]):
        del values[index]
