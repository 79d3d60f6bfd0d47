"""Every rewrite by name, and the function that the graph process calls to apply one to a file."""

from collections.abc import Callable, Collection
from pathlib import Path

import onnx
import onnx_ir as ir
from onnx_ir.passes.common import NameFixPass, RemoveUnusedNodesPass, RemoveUnusedOpsetsPass

from trtbot.graph.cut.postprocessing import cut_postprocessing
from trtbot.graph.load import load_model, save_model
from trtbot.graph.reference.unsigned import INTEGER_PRODUCTS
from trtbot.graph.rewrites.batch import make_batch_dynamic
from trtbot.graph.rewrites.branches import flatten_branches
from trtbot.graph.rewrites.contrib import attention, fused, normalization
from trtbot.graph.rewrites.contrib import quantized as contrib_quantized
from trtbot.graph.rewrites.emitter import NotReplaceableError
from trtbot.graph.rewrites.fold import fold_constants
from trtbot.graph.rewrites.functions import inline_functions
from trtbot.graph.rewrites.fusions import split_fusions
from trtbot.graph.rewrites.int8.dequantize import dequantize
from trtbot.graph.rewrites.int8.symmetric import make_symmetric
from trtbot.graph.rewrites.integers import widen_integers
from trtbot.graph.rewrites.operators import (
    arithmetic,
    linear_maps,
    matrices,
    pooling,
    quantized,
    recurrent,
    sampling,
    scatter,
    sequences,
)
from trtbot.graph.rewrites.opset import lower_for_tensorrt_8, lower_opset, raise_opset
from trtbot.graph.rewrites.replace import Rule, replace_nodes
from trtbot.graph.rewrites.shape_inference import infer_model, opset_of, schema_of
from trtbot.graph.rewrites.tidy import drop_optional_outputs, sort_nodes
from trtbot.graph.walk import node_name, walk_nodes
from trtbot.model.node_patterns import HEAVY_OPERATORS
from trtbot.model.rewritten import GIVES_UP_INT8, Rewritten

# A rewrite changes the model in place, or returns None. It is told which operators the failure points at, if any.
Rewrite = Callable[[ir.Model, Collection[str]], Rewritten | None]

STANDARD_RULES = {
    op_type: rule
    for module in (arithmetic, linear_maps, matrices, pooling, quantized, recurrent, sampling, scatter, sequences)
    for op_type, rule in module.RULES.items()
}
CONTRIB_RULES = {
    op_type: rule
    for module in (attention, fused, normalization, contrib_quantized)
    for op_type, rule in module.RULES.items()
} | {"Inverse": matrices.inverse}
# TensorRT has its own, faster layers for most forms of these, so they are replaced only when they are suspected.
_USUALLY_SUPPORTED = frozenset({"DeformConv", "GridSample", "ScatterElements", "ScatterND", "STFT"})


def _replace_operators(model: ir.Model, suspects: Collection[str]) -> Rewritten | None:
    spared = _USUALLY_SUPPORTED.difference(suspects) if suspects else ()

    def rule_for(node: ir.Node) -> Rule | None:
        return None if node.domain or node.op_type in spared else STANDARD_RULES.get(node.op_type)

    return _apply_rules(model, rule_for, "replace {} with operators that compute the same")


def _decompose_contrib(model: ir.Model) -> Rewritten | None:
    def rule_for(node: ir.Node) -> Rule | None:
        # ONNX Runtime also puts some of its operators in the standard domain.
        is_contrib = node.domain == "com.microsoft" or not (node.domain or schema_of(node.op_type, opset_of(model)))
        return CONTRIB_RULES.get(node.op_type) if is_contrib else None

    return _apply_rules(model, rule_for, "replace ONNX Runtime's {} with standard operators")


def _apply_rules(model: ir.Model, rule_for: Callable[[ir.Node], Rule | None], summary: str) -> Rewritten | None:
    if not any(map(rule_for, model.graph.all_nodes())):
        return None
    raise_opset(model)
    return replace_nodes(model, rule_for).describe(summary)


REWRITES: dict[str, Rewrite] = {
    "sort-nodes": lambda model, _: sort_nodes(model),
    "drop-optional-outputs": lambda model, _: drop_optional_outputs(model),
    "fold-constants": lambda model, _: fold_constants(model),
    "decompose-contrib": lambda model, _: _decompose_contrib(model),
    "inline-functions": inline_functions,
    "replace-operator": _replace_operators,
    "cast-types": lambda model, _: widen_integers(model),
    "dynamic-batch": lambda model, _: make_batch_dynamic(model),
    "symmetric-int8": lambda model, _: make_symmetric(model),
    "dequantize": lambda model, _: dequantize(model),
    "flatten-branches": lambda model, _: flatten_branches(model),
    "split-fusions": split_fusions,
    "raise-opset": lambda model, _: raise_opset(model),
    "opset-19": lambda model, _: lower_opset(model, 19),  # the last before GridSample's modes were renamed
    "opset-17": lambda model, _: lower_for_tensorrt_8(model),
}


def rewrite_file(source: Path, destination: Path, rewrite: str, suspects: list[str]) -> Rewritten | None:
    """Write the rewritten model. If the rewrite would change nothing, write nothing and return None."""
    if rewrite == "cut-postprocessing":
        return cut_postprocessing(source, destination)
    if rewrite == "convert-opset":
        rewrite = {"17": "opset-17", "13": "raise-opset"}.get("".join(suspects), "opset-19")
    result = rewrite_model(load_model(source), rewrite, suspects)
    if result is None:
        return None
    save_model(result[0], destination)
    return result[1]


def rewrite_model(
    proto: onnx.ModelProto, rewrite: str, suspects: Collection[str] = ()
) -> tuple[onnx.ModelProto, Rewritten] | None:
    for node in walk_nodes(proto.graph.node):
        node.name = node_name(node)  # so that later diagnoses and `keep_fp32` mean the same nodes
    model = ir.from_proto(proto)
    was_int8 = _computes_in_int8(model)
    declared_shapes = [output.shape for output in model.graph.outputs]
    _separate_weights_from_inputs(model)
    if rewrite not in ("sort-nodes", "flatten-branches"):  # inference would wipe the declared shapes
        model.graph.sort()
        infer_model(model)
    try:
        outcome = REWRITES[rewrite](model, suspects)
    except NotReplaceableError:
        return None
    if outcome is None:
        return None
    _clean_up(model)
    own_outputs = model.graph.outputs[: len(declared_shapes)]  # any that a rewrite adds come after them
    for output, shape in zip(own_outputs, declared_shapes, strict=True):
        output.shape = output.shape if shape is None or rewrite == "dynamic-batch" else shape
    if was_int8 and not _computes_in_int8(model):
        outcome.gives_up = GIVES_UP_INT8
    return ir.to_proto(model), outcome


def _computes_in_int8(model: ir.Model) -> bool:
    """Whether a layer with weights reads quantized values. Elsewhere, quantizing makes nothing faster."""
    for node in model.graph.all_nodes():
        feeders = (value.producer() for value in node.inputs if value is not None)
        is_fed = node.op_type in HEAVY_OPERATORS and any(
            each and each.op_type == "DequantizeLinear" for each in feeders
        )
        if is_fed or node.op_type in INTEGER_PRODUCTS or node.op_type == "ConvInteger":
            return True
    return False


def _separate_weights_from_inputs(model: ir.Model) -> None:
    """Before IR version 4 every weight had to be listed as an input, although none could be fed."""
    if model.ir_version < 4:
        for weight in [value for value in model.graph.inputs if value.is_initializer()]:
            model.graph.inputs.remove(weight)
        model.ir_version = 4


def _clean_up(model: ir.Model) -> None:
    for step in (RemoveUnusedNodesPass(), RemoveUnusedOpsetsPass(), NameFixPass()):
        step(model)
