"""Reads a model's facts, and refuses one that is beyond the limits."""

import graphlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from onnx import ModelProto, NodeProto, TensorProto, TypeProto, ValueInfoProto, helper

from trtbot.config import Limits
from trtbot.graph import walk
from trtbot.graph.cut.connections import data_tensors
from trtbot.graph.inspection.decisions import after_steps, find_switches, step_nodes
from trtbot.graph.inspection.input_hints import InputHints
from trtbot.graph.load import load_graph
from trtbot.model.facts import Input, ModelFacts, Output, Ranking
from trtbot.model.problems import ModelProblem

_FLOAT_TYPES = (TensorProto.FLOAT, TensorProto.FLOAT16, TensorProto.BFLOAT16)
_USAGE_KEYS = ("imgsz", "stride", "task")  # as Ultralytics writes them
_KEEPS_ORDER = {"Cast", "Flatten", "Identity", "Reshape", "Squeeze", "Unsqueeze"}


def inspect_model(path: Path, limits: Limits) -> ModelFacts:
    model = load_graph(path)
    nodes = list(walk.all_nodes(model))
    if len(nodes) > limits.nodes:
        raise ModelProblem("limit-nodes", count=f"{len(nodes):,}", limit=f"{limits.nodes:,}")
    if (depth := _nesting(model.graph.node)) > limits.nesting:
        raise ModelProblem("limit-nesting", depth=depth, limit=limits.nesting)
    _refuse_recursion(model)
    types = walk.infer_types(model)
    stored = walk.constants(model)
    computed = {name: value for name, value in types.items() if name not in stored}
    _check_declared_sizes(computed | _hollow_tensors(model, path.stat().st_size), limits.tensor_size)

    hints = InputHints(model, types)
    producers = {name: node for node in model.graph.node for name in node.output}
    data = data_tensors(model.graph)
    inputs = [Input(**_port(value, types)) for value in model.graph.input if value.name not in stored]
    switches, stepped = (
        find_switches(model.graph, inputs, stored, data),
        after_steps(model.graph, list(step_nodes(model.graph))),
    )
    defaults = {switch.input: {"value": switch.values[:1]} for switch in reversed(switches)}
    return ModelFacts(
        inputs=[hints.applied_to(port).model_copy(update=defaults.get(port.name)) for port in inputs],
        switches=switches,
        metadata={item.key: str(item.value) for item in model.metadata_props if item.key in _USAGE_KEYS},
        outputs=[
            Output(
                **_port(value, types),
                ranking=_ranking(value.name, producers),
                is_fixed=value.name not in data,
                follows_step=value.name in stepped,
            )
            for value in model.graph.output
        ],
        external_weights=_external_weights(model),
        float_types=_float_types(model, types),
        operators=sorted({str(node.op_type) for node in nodes}),
        node_count=len(nodes),
    )


def _port(value: ValueInfoProto, types: Mapping[str, TypeProto]) -> dict[str, Any]:
    value_type = value.type if value.type.tensor_type.elem_type else types.get(value.name, value.type)
    dtype = walk.dtype_name(value_type.tensor_type.elem_type)
    return {"name": value.name, "dtype": dtype, "shape": walk.declared_shape(value_type)}


def _nesting(nodes: Iterable[NodeProto]) -> int:
    return max((1 + _nesting(graph.node) for node in nodes for graph in walk.subgraphs(node)), default=0)


def _refuse_recursion(model: ModelProto) -> None:
    calls = {
        (function.domain, function.name, function.overload): {
            (node.domain, node.op_type, node.overload) for node in walk.walk_nodes(function.node)
        }
        for function in model.functions
    }
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        raise ModelProblem("model-function-recursive", name=error.args[1][0][1]) from error


def _hollow_tensors(model: ModelProto, file_size: int) -> dict[str, TypeProto]:
    """Return the constants that declare more than the file can hold: the sparse ones, and those without their data."""
    declared = [
        (tensor, tensor.dims)
        for tensor in walk.all_tensors(model)
        if tensor.data_location != TensorProto.EXTERNAL and math.prod(tensor.dims) > 8 * file_size
    ]
    declared += [(each.values, each.dims) for graph in walk.all_graphs(model) for each in graph.sparse_initializer]
    return {tensor.name: helper.make_tensor_type_proto(tensor.data_type, dims) for tensor, dims in declared}


def _check_declared_sizes(types: Mapping[str, TypeProto], limit: int) -> None:
    for name, value_type in types.items():
        shape = walk.declared_shape(value_type) or []
        size = walk.tensor_bytes(value_type.tensor_type.elem_type, (n for n in shape if isinstance(n, int)))
        if size > limit:
            raise ModelProblem(
                "limit-tensor-size",
                name=name,
                shape=str(shape),
                size=f"{size / 2**30:,.1f}",
                limit=f"{limit / 2**30:,.1f}",
            )


def _external_weights(model: ModelProto) -> dict[str, int]:
    needed: dict[str, int] = defaultdict(int)
    for tensor in walk.all_tensors(model):
        if tensor.data_location != TensorProto.EXTERNAL:
            continue
        numbers = {entry.key: int(entry.value) for entry in tensor.external_data if entry.value.isdecimal()}
        # Readers differ on which of several locations counts, so every one is guarded.
        for location in [entry.value for entry in tensor.external_data if entry.key == "location"] or [""]:
            needed[location] = max(needed[location], numbers.get("offset", 0) + numbers.get("length", 0))
    return needed


def _float_types(model: ModelProto, types: Mapping[str, TypeProto]) -> list[str]:
    elements: Counter[int] = Counter()
    for tensor in walk.all_tensors(model):
        elements[tensor.data_type] += math.prod(tensor.dims)
    for value_type in types.values():
        elements[value_type.tensor_type.elem_type] += 1
    return [walk.dtype_name(dtype) for dtype, _ in elements.most_common() if dtype in _FLOAT_TYPES]


def _ranking(name: str, producers: Mapping[str, NodeProto]) -> Ranking | None:
    for _ in producers:  # bounded, since a broken graph may have a cycle
        node = producers.get(name)
        if node is None or not node.input:
            break
        if node.op_type in ("ArgMax", "ArgMin"):
            return Ranking(scores=node.input[0], axis=walk.attribute_value(node, "axis", 0))
        if node.op_type == "TopK" and name != node.output[0]:
            return Ranking(scores=node.input[0], axis=walk.attribute_value(node, "axis", -1))
        if node.op_type not in _KEEPS_ORDER:
            break
        name = node.input[0]
    return None
