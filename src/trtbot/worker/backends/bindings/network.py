"""Changes to the layers and tensors of a parsed network."""

from __future__ import annotations

from typing import Any, Callable, Iterator, Mapping, Sequence

from ...protocol import CannotApply, StageFailed
from ..layers import best_pattern, nodes_in_metadata
from . import compat

_TYPES = {"fp32": "FLOAT", "fp16": "HALF", "float32": "FLOAT", "float16": "HALF"}  # the others have TensorRT's names


def tensors_of(network: Any, side: str) -> list[Any]:
    """Return the network's inputs or outputs."""
    return [getattr(network, f"get_{side}")(index) for index in range(getattr(network, f"num_{side}s"))]


def float_layers_of(network: Any, node_names: Sequence[str]) -> Iterator[Any]:
    """Yield the FP32 layers that these nodes became. One has its node's name, and from 8.6 all have it as metadata."""
    names, float32 = set(node_names), compat.tensorrt().float32
    for layer in network if names else ():
        is_named = not names.isdisjoint([layer.name, *nodes_in_metadata(getattr(layer, "metadata", ""))])
        if is_named and all(tensor.dtype == float32 for tensor in tensors_of(layer, "output")):
            yield layer


def change_layers(
    network: Any, values: Mapping[str, str], change: Callable[[Any, str], None], floats_only: bool = False
) -> None:
    """Change each layer that `values` names. With `floats_only`, a `*` passes over indices and shapes."""
    used = set()
    for layer in network:
        pattern = best_pattern(values, layer.name)
        used.add(pattern)
        if pattern is not None and (pattern == layer.name or not floats_only or _computes_floats(layer)):
            change(layer, values[pattern])
    if unused := [pattern for pattern in values if pattern not in used]:
        raise CannotApply(f"no layer is named {', '.join(unused)}")


def set_precision(layer: Any, name: str) -> None:
    layer.precision = _data_type(name)


def set_output_types(layer: Any, names: str) -> None:
    """Set one type for all outputs, or one each with `+` between them."""
    for index, name in zip(range(layer.num_outputs), names.split("+") * layer.num_outputs):
        layer.set_output_type(index, _data_type(name))


def set_formats(network: Any, side: str, texts: Sequence[str], may_change_types: bool) -> None:
    tensors, known, unchanged = tensors_of(network, side), compat.tensorrt().TensorFormat.__members__, []
    if len(texts) not in (1, len(tensors)):
        raise StageFailed(f"The number of {side}IOFormats must match network's {side}s or be one for broadcasting.")
    for tensor, text in zip(tensors, list(texts) * len(tensors)):
        dtype, _, layouts = text.rpartition(":")
        if dtype and _data_type(dtype) != tensor.dtype:
            if not may_change_types:
                unchanged.append(tensor.name)
                continue  # its layout may exist only for the other type
            tensor.dtype = _data_type(dtype)
        names = {"LINEAR" if layout == "chw" else layout.upper() for layout in layouts.split("+")}
        if not names <= known.keys():
            raise StageFailed(f"Invalid TensorFormat {layouts}")
        tensor.allowed_formats = sum(1 << int(known[name]) for name in names)
    if unchanged:
        raise CannotApply(f"a strongly typed network takes the type of {', '.join(unchanged)} from the graph")


def decompose_attention(network: Any) -> None:
    trt = compat.tensorrt()
    for layer in network:
        if layer.type == trt.LayerType.ATTENTION_INPUT:
            layer.__class__ = trt.IAttentionInputLayer
            layer.attention.decomposable = True


def _computes_floats(layer: Any) -> bool:
    outputs = tensors_of(layer, "output")
    return bool(outputs) and all(t.dtype.name in ("FLOAT", "HALF", "BF16") and not t.is_shape_tensor for t in outputs)


def _data_type(name: str) -> Any:
    dtype = compat.tensorrt().DataType.__members__.get(_TYPES.get(name, name.upper()))
    if dtype is None:
        raise CannotApply(f"this TensorRT release has no {name}")
    return dtype
