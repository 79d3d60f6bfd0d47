"""Makes an FP32 graph compute in FP16 or BF16, with its inputs and outputs unchanged.

ONNX Runtime's converter is not used, because it would raise false alarms: it casts back to FP16 between two nodes
that are kept in FP32, rounds constant Resize scales and shape arithmetic, and puts a subgraph's casts outside it.
"""

from collections import ChainMap
from collections.abc import Collection, MutableMapping, Sequence
from typing import Any, Literal

import numpy as np
import onnx
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, helper, numpy_helper

from trtbot.graph import walk

FP16_MAX = 65504.0
_FP16_SMALLEST = 2.0**-24
# These count, rank or sample, where 11 bits go wrong; or they take their type from something that must not change.
_ALWAYS_FP32 = {
    *("CumSum", "DFT", "NonMaxSuppression", "OneHot", "Range", "RoiAlign", "STFT", "TopK", "Upsample"),
    *("Bernoulli", "EyeLike", "Multinomial", "RandomNormalLike", "RandomUniformLike"),
    *("BitCast", "CastLike", "If", "Loop", "Scan"),
    # ONNX allows these in FP16, but TensorRT does not build them after a cast.
    *("Celu", "MeanVarianceNormalization", "TensorScatter"),
}
_FP32_INPUTS = {("Resize", 1), ("Dropout", 1)}
# BF16 has too few bits for the rest, so as in PyTorch's autocast only the heavy operators use it.
_BF16_OPERATORS = {"Attention", "Conv", "Einsum", "Gemm", "MatMul"}
# For each value, its name in each type that it has been cast to so far. A subgraph sees its parents' casts.
_Casts = MutableMapping[tuple[str, int], str]


class Lowering:
    def __init__(self, model: ModelProto, precision: Literal["fp16", "bf16"], keep_fp32: Collection[str]) -> None:
        """`keep_fp32` holds names of nodes."""
        self._model = model
        self._precision = precision
        self._half = TensorProto.FLOAT16 if precision == "fp16" else TensorProto.BFLOAT16
        self._keep = set(keep_fp32)
        self._opset = next((i.version for i in model.opset_import if i.domain in walk.STANDARD_DOMAINS), 1)
        self._dtypes = {name: value.tensor_type.elem_type for name, value in walk.infer_types(model).items()}
        self._constants = walk.constants(model)
        self._names = {*self._dtypes, *(name for node in walk.all_nodes(model) for name in node.output)}
        self._half_values: dict[str, str] = {}  # the original name of each lowered value, and its new one
        # Casts in the body of a Scan crash TensorRT's compiler.
        scans = (node for node in walk.all_nodes(model) if node.op_type == "Scan")
        self._keep.update(map(walk.node_name, walk.walk_nodes(scans)))
        self._data: set[str] = set()  # depend on the inputs' values, and not just on their shapes
        self._huge: set[str] = set()  # computed from a constant beyond FP16's range, such as an attention mask's
        self._lowered: list[NodeProto] = []

    def run(self) -> list[NodeProto]:
        """Convert the model in place, and return the nodes that now compute in the lower precision."""
        self._convert_graph(self._model.graph, ChainMap())
        self._drop_unused_weights()
        return self._lowered

    def _convert_graph(self, graph: GraphProto, casts: ChainMap[tuple[str, int], str]) -> None:
        self._data.update(value.name for value in graph.input if value.name not in self._constants)
        nodes: list[NodeProto] = []
        for node in graph.node:
            for subgraph in walk.subgraphs(node):
                self._convert_graph(subgraph, casts.new_child())
            self._convert_node(node, graph, nodes, casts)
        for output in graph.output:
            output.name = self._as_type(output.name, TensorProto.FLOAT, graph, nodes, casts)
        del graph.node[:]
        graph.node.extend(nodes)
        del graph.value_info[:]

    def _convert_node(self, node: NodeProto, graph: GraphProto, nodes: list[NodeProto], casts: _Casts) -> None:
        reads_shape = node.op_type in ("Shape", "Size")
        has_body = any(walk.subgraphs(node))
        uses_data = not reads_shape and (has_body or not self._data.isdisjoint(node.input))
        if uses_data:
            self._data.update(filter(None, node.output))
        elif not reads_shape and self._makes_huge_values(node):
            self._huge.update(node.output)

        # What depends on no data is folded at build time, or is shape arithmetic, which must stay exact.
        half_inputs, half_outputs = self._positions_to_lower(node) if uses_data else ((), ())
        for position, name in enumerate(node.input):
            if reads_shape or node.op_type == "Cast":
                node.input[position] = self._half_values.get(name, name)
            else:
                wanted = self._half if position in half_inputs else TensorProto.FLOAT
                node.input[position] = self._as_type(name, wanted, graph, nodes, casts)
        if half_inputs:
            node.name = walk.node_name(node)  # an unnamed node is known by its output, which changes below
            self._lowered.append(node)
        for position in half_outputs:
            name = node.output[position]
            self._dtypes[name] = TensorProto.FLOAT
            node.output[position] = self._half_values[name] = self._fresh_name(f"{name}_{self._precision}")
        nodes.append(node)

    def _positions_to_lower(self, node: NodeProto) -> tuple[Sequence[int], Sequence[int]]:
        """Return the inputs and outputs that are FP32 and that the operator's schema allows to be FP16."""
        if (
            node.domain not in walk.STANDARD_DOMAINS
            or node.op_type in _ALWAYS_FP32
            or node.op_type == "Cast"
            or "Sequence" in node.op_type.removeprefix("ReverseSequence")
            or "Optional" in node.op_type
            or walk.node_name(node) in self._keep
            or (self._precision == "bf16" and node.op_type not in _BF16_OPERATORS)
            or not onnx.defs.has(node.op_type, self._opset)
        ):
            return (), ()
        schema = onnx.defs.get_schema(node.op_type, self._opset)
        inputs, outputs = _type_variables(node.input, schema.inputs), _type_variables(node.output, schema.outputs)
        lowered = {
            variable
            for position, variable in inputs.items()
            if self._dtypes.get(node.input[position]) == TensorProto.FLOAT
            and (node.op_type, position) not in _FP32_INPUTS
        }
        return (
            [position for position, variable in inputs.items() if variable in lowered],
            [position for position, variable in outputs.items() if variable in lowered],
        )

    def _as_type(self, name: str, dtype: int, graph: GraphProto, nodes: list[NodeProto], casts: _Casts) -> str:
        """Return the name of a value in the given type, adding a Cast or a converted constant if there is none."""
        if (name in self._half_values) == (dtype == self._half):
            return self._half_values.get(name, name)
        if (name, dtype) in casts:
            return casts[name, dtype]
        if dtype == TensorProto.FLOAT:
            # Under its original name where it can be, so that the graph's outputs keep theirs.
            is_local = any(self._half_values[name] in node.output for node in reversed(nodes))
            source, result = self._half_values[name], name if is_local else self._fresh_name(f"{name}_fp32")
        else:
            source, result = name, self._fresh_name(f"{name}_{self._precision}")
        casts[name, dtype] = result
        if dtype == self._half and name in self._constants:
            graph.initializer.append(numpy_helper.from_array(self._narrowed(self._constants[name]), result))
            return result
        if dtype == TensorProto.FLOAT16 and name in self._huge:
            source = self._clamped(source, graph, nodes)
        nodes.append(helper.make_node("Cast", [source], [result], name=f"{result}_cast", to=dtype))
        return result

    def _narrowed(self, tensor: TensorProto) -> np.ndarray[Any, Any]:
        values = numpy_helper.to_array(tensor)
        if self._half == TensorProto.BFLOAT16:
            return values.astype(helper.tensor_dtype_to_np_dtype(self._half))
        if _is_huge(values):
            values = np.where(np.isfinite(values), np.clip(values, -FP16_MAX, FP16_MAX), values)
        if values.size == 1 and 0 < abs(values.item()) < _FP16_SMALLEST:  # an epsilon must not become zero
            values = np.sign(values) * _FP16_SMALLEST
        return np.asarray(values, np.float16)

    def _clamped(self, name: str, graph: GraphProto, nodes: list[NodeProto]) -> str:
        for operator, bound in (("Max", -FP16_MAX), ("Min", FP16_MAX)):
            limit, result = self._fresh_name(f"{name}_limit"), self._fresh_name(f"{name}_clamped")
            graph.initializer.append(numpy_helper.from_array(np.array(bound, np.float32), limit))
            nodes.append(helper.make_node(operator, [name, limit], [result], name=result))
            name = result
        return name

    def _makes_huge_values(self, node: NodeProto) -> bool:
        stored = [self._constants[name] for name in node.input if name in self._constants]
        stored += [attribute.t for attribute in node.attribute if attribute.HasField("t")]
        return (
            not self._huge.isdisjoint(node.input)
            or any(abs(attribute.f) > FP16_MAX for attribute in node.attribute)
            or any(t.data_type == TensorProto.FLOAT and _is_huge(numpy_helper.to_array(t)) for t in stored)
        )

    def _fresh_name(self, name: str) -> str:
        while name in self._names:
            name += "_"
        self._names.add(name)
        return name

    def _drop_unused_weights(self) -> None:
        used = {name for node in walk.all_nodes(self._model) for name in node.input}
        used.update(value.name for graph in walk.all_graphs(self._model) for value in graph.output)
        unused = self._constants.keys() - used
        for graph in list(walk.all_graphs(self._model)):
            walk.remove_named(graph.initializer, unused)
        walk.remove_named(self._model.graph.input, unused)  # old exporters list initializers as inputs too
        self._model.ir_version = max(self._model.ir_version, 4)  # before 4, every initializer had to be an input


def _type_variables(names: Sequence[str], parameters: Sequence[onnx.defs.OpSchema.FormalParameter]) -> dict[int, str]:
    """Return the type variable at each used position that may be FP16. The last parameter may be variadic."""
    formal = {
        position: parameters[min(position, len(parameters) - 1)]
        for position, name in enumerate(names)
        if name and parameters
    }
    return {
        position: parameter.type_str for position, parameter in formal.items() if "tensor(float16)" in parameter.types
    }


def _is_huge(values: np.ndarray[Any, Any]) -> bool:
    return bool(values.size and (values.max() > FP16_MAX or values.min() < -FP16_MAX))
