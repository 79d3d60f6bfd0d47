"""Writes a model in which errors cannot build up: at many places, a tensor is an output and its true value an input."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import GraphProto, helper

from trtbot.graph import walk
from trtbot.graph.cut.connections import data_tensors, reads
from trtbot.graph.cut.extract import save_piece, save_sample
from trtbot.graph.inspection.decisions import step_nodes
from trtbot.graph.load import load_graph
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.model.inputs.feeds import Feed
from trtbot.model.inputs.samples import Array
from trtbot.model.node_patterns import HEAVY_OPERATORS

_MOST_CUTS = 48
_TRUE = "trtbot/true/"


def write_segments(source: Path, destination: Path, feed: Feed, libraries: list[Path]) -> Path | None:
    """Return the sample that holds its inputs, or None if the model has no place to cut. Its shapes are the feed's."""
    model, arrays = load_graph(source), load_feed(feed)
    graph, outputs = model.graph, {value.name for value in model.graph.output}
    cuts, own_outputs = _cuts(graph), len(model.graph.output)
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in cuts if name not in outputs)
    values = Runtime(source, libraries, model).run(arrays)
    del graph.output[own_outputs:]
    cuts = [name for name in cuts if isinstance(values[name], np.ndarray) and values[name].size and values[name].ndim]
    if not cuts:
        return None
    for node in graph.node:
        node.input[:] = [_TRUE + name if name in cuts else name for name in node.input]
    arrays = fix_inputs(graph, arrays | {_TRUE + name: values[name] for name in cuts})
    graph.output.extend(described(name, values[name], is_sized=False) for name in cuts if name not in outputs)
    del graph.value_info[:]
    save_piece(model, source, destination)
    save_sample(arrays, sample := destination.with_name("inputs.npz"))
    return sample


def _cuts(graph: GraphProto) -> list[str]:
    """Cut before layers with weights, and on both sides of each step.

    Attention's own products have no weights, and stay in one piece: a fault in its fused kernel would go away if it
    were parted. Its result is cut first, since it is small beside the residual that it is added to.
    """
    data, makers = data_tensors(graph), {name: node for node in graph.node for name in node.output}

    def can_cut(name: str) -> bool:  # TensorRT cannot part a Q/DQ pair from its layer
        return name in data and name in makers and "uantizeLinear" not in makers[name].op_type

    layers, after_attention, attended = list[str](), list[str](), set[str]()
    for node in graph.node:
        is_heavy = node.op_type in HEAVY_OPERATORS
        if is_heavy and data.isdisjoint(node.input[1:2]):
            if can_cut(node.input[0]):
                (after_attention if node.input[0] in attended else layers).append(node.input[0])
        elif is_heavy or (node.op_type != "Shape" and not attended.isdisjoint(node.input)):
            attended.update(node.output)
    around_steps = [name for node in step_nodes(graph) for name in (*node.input, *node.output) if can_cut(name)]
    chosen = _spread(after_attention, _MOST_CUTS // 2)
    chosen += _spread(list(dict.fromkeys(layers)), _MOST_CUTS - len(chosen))
    return list(dict.fromkeys([*chosen, *around_steps[: 2 * _MOST_CUTS]]))


def _spread(names: list[str], most: int) -> list[str]:
    return names[:: math.ceil(len(names) / most) or 1]


def fix_inputs(graph: GraphProto, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """Make the arrays that the graph uses its inputs, at their shapes, and return them."""
    used = {name for node in graph.node for name in reads(node)} | {value.name for value in graph.output}
    kept = {name: array for name, array in arrays.items() if name in used}
    walk.remove_named(graph.input, {value.name for value in graph.input} - {each.name for each in graph.initializer})
    graph.input.extend(described(name, array) for name, array in kept.items())
    return kept


def described(name: str, array: np.ndarray, is_sized: bool = True) -> onnx.ValueInfoProto:
    shape = list(array.shape) if is_sized else [None] * array.ndim
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), shape)
