"""Reads the facts about a graph that diagnoses use."""

import ast
import contextlib
import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import onnx
import onnx.parser

from trtbot.errors import UsageError
from trtbot.graph.load import load_graph
from trtbot.graph.walk import STANDARD_DOMAINS, all_graphs, all_nodes, declared_shape, infer_types, node_name
from trtbot.model.graph_facts import GraphFacts, NodeFacts, TensorFacts

_LONGEST_LIST = 8
_LONGEST_TEXT = 80
_STACK_FRAME = re.compile(r'File "([^"]+)", line (\d+)|^(\S+\.py)\((\d+)\):', re.MULTILINE)


def describe_graph(path: Path) -> GraphFacts:
    return describe_model(load_graph(path))


def describe_text(model_text: str) -> GraphFacts:
    """Describe the model of a signature's example."""
    try:
        return describe_model(onnx.parser.parse_model(model_text))
    except onnx.parser.ParseError as error:
        raise UsageError(f"An example's model is not in ONNX's text syntax: {error}") from error


def describe_model(model: onnx.ModelProto) -> GraphFacts:
    stored = {tensor.name for graph in all_graphs(model) for tensor in graph.initializer}
    stored.update(name for node in all_nodes(model) if node.op_type == "Constant" for name in node.output)
    types = infer_types(model)
    from_data = {value.name for value in model.graph.input} - stored
    for node in all_nodes(model):
        if node.op_type not in ("Shape", "Size") and not from_data.isdisjoint(node.input):
            from_data.update(filter(None, node.output))

    @functools.cache
    def describe_tensor(name: str) -> TensorFacts:
        shape = declared_shape(types.get(name))
        rank = None if shape is None else len(shape)
        return TensorFacts(
            name=name, type=_type_name(types.get(name)), rank=rank, constant=name in stored, from_data=name in from_data
        )

    graphs: list[onnx.GraphProto | onnx.FunctionProto] = [*all_graphs(model), *model.functions]
    return GraphFacts(
        opset=next((opset.version for opset in model.opset_import if opset.domain in STANDARD_DOMAINS), None),
        nodes=[_describe_node(node, describe_tensor) for graph in graphs for node in graph.node],
    )


def _type_name(value_type: onnx.TypeProto | None) -> str | None:
    if value_type is None:
        return None
    kind = value_type.WhichOneof("value")
    if kind != "tensor_type":
        return str(kind).removesuffix("_type") if kind else None
    element = value_type.tensor_type.elem_type
    is_known = element and element in onnx.TensorProto.DataType.values()
    return str(onnx.TensorProto.DataType.Name(element)).lower() if is_known else None


def _describe_node(node: onnx.NodeProto, describe_tensor: Callable[[str], TensorFacts]) -> NodeFacts:
    metadata = {entry.key: entry.value for entry in node.metadata_props}
    return NodeFacts(
        name=node_name(node),
        op_type=node.op_type,
        domain="" if node.domain == "ai.onnx" else node.domain,
        inputs=[describe_tensor(name) for name in node.input],
        outputs=[describe_tensor(name) for name in node.output],
        attributes={item.name: text for item in node.attribute if (text := _attribute_text(item)) is not None},
        module=module_of(node),
        source=_source_line(metadata.get("pkg.torch.onnx.stack_trace") or node.doc_string),
    )


def _attribute_text(attribute: onnx.AttributeProto) -> str | None:
    by_type: dict[int, Sequence[object]] = {
        attribute.INT: [attribute.i],
        attribute.FLOAT: [f"{attribute.f:g}"],
        attribute.STRING: [attribute.s],
        attribute.INTS: attribute.ints,
        attribute.STRINGS: attribute.strings,
    }
    values = by_type.get(attribute.type, ())
    if not 0 < len(values) <= _LONGEST_LIST:
        return None
    texts = (value.decode(errors="replace") if isinstance(value, bytes) else str(value) for value in values)
    return ",".join(texts)[:_LONGEST_TEXT]


def module_of(node: onnx.NodeProto) -> str | None:
    """The dynamo exporter lists the scopes and then the node. The TorchScript exporter puts them in the name."""
    name = node.name
    name_scopes = next((each.value for each in node.metadata_props if each.key == "pkg.torch.onnx.name_scopes"), "")
    with contextlib.suppress(SyntaxError, ValueError, TypeError, LookupError, RecursionError, MemoryError):
        return str(ast.literal_eval(name_scopes)[-2]) or None
    scopes = name.split("/")[1:-1] if name.startswith("/") else []
    # A child of a Sequential repeats its parent's name, as in /layer1/layer1.0/conv1/Conv.
    own = [scope for scope, inner in zip(scopes, [*scopes[1:], ""], strict=False) if not inner.startswith(f"{scope}.")]
    return ".".join(own) or None


def _source_line(stack_trace: str) -> str | None:
    """Return the innermost frame outside PyTorch. TorchScript lists frames from the inside, dynamo from the outside."""
    frames = _STACK_FRAME.findall(stack_trace)
    places = [(file, line) for file, line, _, _ in reversed(frames) if file]
    places += [(file, line) for _, _, file, line in frames if file]
    own = [(file, line) for file, line in places if "/torch/" not in file.replace("\\", "/")]
    return next((re.split(r"[/\\]", file)[-1] + f":{line}" for file, line in own or places), None)
