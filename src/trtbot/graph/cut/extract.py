"""Makes a model of any set of another model's nodes."""

import functools
import zipfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import ModelProto, TensorProto, TypeProto, helper, numpy_helper

from trtbot.graph import walk
from trtbot.graph.cut import connections
from trtbot.graph.load import load_model, save_model
from trtbot.model.inputs.samples import Array

_Values = Mapping[str, Array]


class Cutter:
    def __init__(self, model: ModelProto) -> None:
        self.model = model
        self.outline = connections.outline_of(model)
        self._data = connections.data_tensors(model.graph)
        self._weights = {tensor.name: tensor for tensor in model.graph.initializer}
        for node in model.graph.node:
            if node.op_type == "Constant" and node.output and node.attribute and node.attribute[0].HasField("t"):
                self._weights[node.output[0]] = node.attribute[0].t
        self._stored = {*self._weights, *connections.stored_names(model.graph)}

    def edge(self, kept: Collection[int]) -> list[str]:
        """Return the tensors that these nodes need from outside, other than weights."""
        return [name for name in self._needs(kept) if name not in self._stored]

    def is_described(self, name: str) -> bool:
        """Tell whether a tensor can become an input with no need to see its value."""
        return name in self._data and walk.declared_shape(self._types.get(name)) is not None

    def cut(self, kept: Collection[int], watched: Sequence[str] = (), values: Sequence[_Values] = ()) -> ModelProto:
        """Return a model of these nodes. Its outputs are what the rest of the graph took from them, and the watched.

        `values` holds the edge's tensors in one or more runs. They give the new inputs their shapes, dynamic where
        the runs differ, and what follows from weights and shapes alone becomes a constant.
        """
        piece = self._without_outputs(kept, values)
        known = walk.infer_types(piece)
        for name in self._results(kept, watched):
            is_typed = name in known and (known[name].tensor_type.elem_type or not known[name].HasField("tensor_type"))
            piece.graph.output.add(name=name, type=known[name] if is_typed else self._likely_type(name))
        return piece

    def upstream(self, tensors: Sequence[str]) -> ModelProto:
        """Return a model that computes just these tensors from the original inputs, for ONNX Runtime to type."""
        piece = self._without_outputs(self.outline.ancestors(tensors), ())
        piece.graph.output.extend(onnx.ValueInfoProto(name=name) for name in tensors)
        return piece

    @functools.cached_property
    def _types(self) -> dict[str, TypeProto]:
        return walk.infer_types(self.model)

    def _needs(self, kept: Collection[int]) -> list[str]:
        nodes = [self.outline.nodes[position] for position in sorted(kept)]
        made = {name for node in nodes for name in node.outputs}
        return [name for name in dict.fromkeys(name for node in nodes for name in node.inputs) if name not in made]

    def _results(self, kept: Collection[int], watched: Sequence[str]) -> list[str]:
        inside, wanted = set(kept), {*watched, *(value.name for value in self.model.graph.output)}
        made = [name for position in sorted(kept) for name in self.outline.nodes[position].outputs]
        results = [n for n in made if n in wanted or not inside.issuperset(self.outline.consumers.get(n, ()))]
        return results or made[-1:]

    def _without_outputs(self, kept: Collection[int], values: Sequence[_Values]) -> ModelProto:
        source, needs = self.model, self._needs(kept)
        # Before IR version 4, every initializer had to be an input.
        piece = ModelProto(ir_version=max(source.ir_version, 4), opset_import=source.opset_import)
        graph = piece.graph
        graph.name = source.graph.name or "piece"
        graph.node.extend(source.graph.node[position] for position in sorted(kept))
        piece.functions.extend(reversed(connections.called_functions(source, graph.node)))
        graph.sparse_initializer.extend(each for each in source.graph.sparse_initializer if each.values.name in needs)
        for name in needs:
            seen = [run[name] for run in values if name in run]
            if name in self._weights:
                graph.initializer.append(self._weights[name])
                graph.initializer[-1].name = name
            elif seen and name not in self._data and all(np.array_equal(seen[0], other) for other in seen[1:]):
                graph.initializer.append(numpy_helper.from_array(seen[0], name))
            elif name not in self._stored and self._exists(name):
                graph.input.add(name=name, type=_type_of(seen) if seen else self._likely_type(name))
        return piece

    def _exists(self, name: str) -> bool:
        """A tensor that nothing makes may be the very fault, so it stays missing."""
        return name in self.outline.producers or name in self._data

    def _likely_type(self, name: str) -> TypeProto:
        """Return a tensor's type or, behind an operator that onnx does not know, that of the nearest one upstream."""
        upstream = (each for at in self.outline.ancestors([name]) for each in self.outline.nodes[at].inputs[:1])
        known = self._types.get(name, TypeProto())
        if known.WhichOneof("value") not in (None, "tensor_type") or known.tensor_type.elem_type:
            return known
        typed = (self._types[each] for each in upstream if each in self._types)
        return next(
            (t for t in typed if t.tensor_type.elem_type), helper.make_tensor_type_proto(TensorProto.FLOAT, [1])
        )


def save_piece(piece: ModelProto, source: Path, destination: Path) -> None:
    """Save a piece with the external weights that it uses. The source's other weights are never read."""
    for tensor in walk.all_tensors(piece):
        if tensor.data_location == TensorProto.EXTERNAL:
            onnx.external_data_helper.load_external_data_for_tensor(tensor, str(source.parent))
            tensor.ClearField("data_location")
            tensor.ClearField("external_data")
    save_model(piece, destination)


def copy_model(source: Path, destination: Path) -> None:
    """Copy a model that has external weights, which are tied to its file's name."""
    save_model(load_model(source), destination)


def save_sample(arrays: _Values, path: Path) -> None:
    """Write an .npz file. `numpy.savez` would take an input called "file" for its own argument."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def _type_of(arrays: Sequence[Array]) -> TypeProto:
    """Dimensions that vary alike get one name, which tells TensorRT that they are equal."""
    shape = [
        sizes[0] if len(set(sizes)) == 1 else "size_" + "_".join(map(str, sizes))
        for sizes in zip(*(array.shape for array in arrays), strict=False)
    ]
    return helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(arrays[0].dtype), shape)
