"""Every difference between TensorRT 8.5, 8.6, 10, 11 and RTX. It tests for attributes, as RTX counts from 1 again."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import os
from typing import Any

from ...protocol import BuildRequest
from ...system import cuda_driver

_USE_RTX = "POLYGRAPHY_USE_TENSORRT_RTX"
PRECISION_FLAGS = ("FP16", "BF16", "INT8")


def has_bindings() -> bool:
    return _is_installed("tensorrt") or _is_installed("tensorrt_rtx")


def choose_product() -> None:
    """Tell Polygraphy which TensorRT to use, before it is imported. Only RTX builds without a GPU."""
    has_classic, has_rtx = _is_installed("tensorrt"), _is_installed("tensorrt_rtx")
    if has_rtx and (not has_classic or os.environ.get(_USE_RTX) == "1" or cuda_driver.describe_gpu() is None):
        os.environ[_USE_RTX] = "1"
    else:
        os.environ.pop(_USE_RTX, None)


def is_rtx() -> bool:
    return os.environ.get(_USE_RTX) == "1"


@functools.lru_cache(maxsize=None)
def tensorrt() -> Any:
    return importlib.import_module("tensorrt_rtx" if is_rtx() else "tensorrt")


def capabilities() -> dict[str, Any]:
    trt = tensorrt()
    return {
        # Early RTX releases have the flags, to no effect.
        "precision_flags": [flag for flag in PRECISION_FLAGS if hasattr(trt.BuilderFlag, flag) and not is_rtx()],
        "calibrators": hasattr(trt.IBuilderConfig, "int8_calibrator") and not is_rtx(),
        "strong_typing": hasattr(trt.NetworkDefinitionCreationFlag, "STRONGLY_TYPED"),
        "builds_on_gpu": not is_rtx(),
    }


def has_plugin_layers() -> bool:
    """RTX has a registry but no such layers, and its parser aborts on a node whose plugin it finds."""
    network = tensorrt().INetworkDefinition
    return hasattr(network, "add_plugin_v2") or hasattr(network, "add_plugin_v3")


def network_options(strongly_typed: bool) -> dict[str, bool]:
    flags = tensorrt().NetworkDefinitionCreationFlag
    return {
        "explicit_batch": hasattr(flags, "EXPLICIT_BATCH"),
        "strongly_typed": strongly_typed and hasattr(flags, "STRONGLY_TYPED"),
    }


def is_strongly_typed(request: BuildRequest) -> bool:
    return request["strongly_typed"] or not capabilities()["precision_flags"]


def model_name_of(tensor: str, request: BuildRequest) -> str:
    """The parser puts two underscores before an input that is also an output."""
    is_renamed = tensor not in request["input_types"] and tensor[2:] in request["input_types"]
    return tensor[2:] if is_renamed and tensor.startswith("__") else tensor


def parser_error(error: Any) -> dict[str, Any]:
    return {
        # `ErrorCode.name` is a method up to 10.3, and text after that.
        "code": next(name for name, code in type(error.code()).__members__.items() if code == error.code()),
        "description": error.desc(),
        "node_index": error.node() if error.node() >= 0 else None,
        "node_name": error.node_name() if hasattr(error, "node_name") else None,
        "node_operator": error.node_operator() if hasattr(error, "node_operator") else None,
        "file": error.file(),
        "line": error.line(),
        "function": error.func(),
    }


def device_memory(engine: Any) -> int:
    return int(engine.device_memory_size_v2 if hasattr(engine, "device_memory_size_v2") else engine.device_memory_size)


def context_options(engine: Any, generic_kernels: bool) -> list[Any]:
    """Left alone, RTX runs a slow generic kernel on a new shape, and swaps in the real one whenever it is ready."""
    strategies = getattr(tensorrt(), "DynamicShapesKernelSpecializationStrategy", None)
    if strategies is None:
        return []
    runtime_config = engine.create_runtime_config()
    runtime_config.dynamic_shapes_kernel_specialization_strategy = (
        strategies.NONE if generic_kernels else strategies.EAGER
    )
    return [runtime_config]


def _is_installed(module: str) -> bool:
    spec = importlib.util.find_spec(module)
    return spec is not None and spec.origin is not None  # a bare folder of that name is left by some uninstalls
