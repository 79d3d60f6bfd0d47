"""Measures how large a model's tensors get, inside the graph, so that none of them has to be kept."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from trtbot.graph import walk
from trtbot.graph.precision.convert import widen
from trtbot.graph.precision.structure import Structure
from trtbot.graph.reference.onnx_runtime import Runtime
from trtbot.model.inputs.samples import Array

_OWN = "trtbot/"  # the prefix of the tensors that are added here
_AXES_BECAME_AN_INPUT = 18


class RangeMeter:
    """Takes over `model`, which is the graph of `path`. One that holds FP16 must have its weights loaded."""

    def __init__(self, path: Path, model: ModelProto, libraries: Sequence[Path]) -> None:
        widen(model)
        self.structure = Structure(model)
        types, data = walk.infer_types(model), self.structure.data
        floats = {name for name in data if name in types and types[name].tensor_type.elem_type == TensorProto.FLOAT}
        self.floats = floats
        self._inputs = [value.name for value in model.graph.input if value.name in floats]
        self._tensors = [name for node in model.graph.node for name in node.output if name in floats]
        softmaxes = [node for node in model.graph.node if node.op_type == "Softmax" and node.input[0] in floats]
        added = [node for name in self._tensors for node in _extremes(name)]
        added += [node for softmax in softmaxes for node in _lowest_row(model, softmax)]
        model.graph.node.extend(added)
        model.graph.output.extend(
            onnx.ValueInfoProto(name=node.output[0]) for node in added if not node.output[0].startswith(f"{_OWN}rows/")
        )
        self._runtime = Runtime(path, libraries, model)

    def peaks(self, inputs: Mapping[str, Array], above: float) -> dict[str, float]:
        """Return the largest magnitude of each tensor that goes above this. A mask's harmless depth does not count."""
        inputs = {name: a.astype(np.float32) if name in self._inputs else a for name, a in inputs.items()}
        values = self._runtime.run(inputs)
        peaks = {name: float(np.abs(inputs[name]).max(initial=0)) for name in self._inputs}
        for name in self._tensors:
            high, low = float(values[f"{_OWN}high/{name}"]), float(values[f"{_OWN}low/{name}"])
            is_mask = -low >= above and self._is_harmless_mask(name, values, above)
            peaks[name] = max((size for size in (high, 0 if is_mask else -low) if size < np.inf), default=0)
        return {name: peak for name, peak in peaks.items() if above <= peak < np.inf}

    def in_half(self, tensors: Collection[str], kept: Collection[str]) -> list[str]:
        """Return the tensors that a node outside `kept` makes or reads. A Cast computes in neither type."""
        nodes = self.structure.nodes
        return [
            name
            for name in tensors
            if any(nodes[at].name not in kept and nodes[at].op_type != "Cast" for at in self.structure.touching([name]))
        ]

    def _is_harmless_mask(self, tensor: str, values: Mapping[str, Array], above: float) -> bool:
        """A row that is masked from end to end becomes NaN, so each row must keep a score within the range."""
        softmaxes = self.structure.softmaxes_of(tensor)
        rows = (values.get(f"{_OWN}lowest-row/{self.structure.nodes[at].outputs[0]}") for at in softmaxes or ())
        return softmaxes is not None and all(row is not None and row > -above for row in rows)


def _extremes(name: str) -> list[NodeProto]:
    return [
        helper.make_node("ReduceMax", [name], [f"{_OWN}high/{name}"], keepdims=0),
        helper.make_node("ReduceMin", [name], [f"{_OWN}low/{name}"], keepdims=0),
    ]


def _lowest_row(model: ModelProto, softmax: NodeProto) -> list[NodeProto]:
    opset = next((each.version for each in model.opset_import if each.domain in walk.STANDARD_DOMAINS), 1)
    scores, name, axes = softmax.input[0], softmax.output[0], [walk.attribute_value(softmax, "axis", -1)]
    if opset < _AXES_BECAME_AN_INPUT:
        rows = helper.make_node("ReduceMax", [scores], [f"{_OWN}rows/{name}"], axes=axes)
    else:
        model.graph.initializer.append(numpy_helper.from_array(np.array(axes, np.int64), f"{_OWN}axes/{name}"))
        rows = helper.make_node("ReduceMax", [scores, f"{_OWN}axes/{name}"], [f"{_OWN}rows/{name}"])
    return [rows, helper.make_node("ReduceMin", rows.output, [f"{_OWN}lowest-row/{name}"], keepdims=0)]
