"""The few CUDA driver calls that Polygraphy does not wrap. The driver is the one library that every GPU host has."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import uuid
from typing import Any

_COMPUTE_CAPABILITY_MAJOR, _COMPUTE_CAPABILITY_MINOR = 75, 76


class CudaError(Exception):
    pass


@functools.lru_cache(maxsize=None)
def _library() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def call(function: str, *arguments: Any) -> None:
    status = getattr(_library(), function)(*arguments)
    if status:
        raise CudaError(f"{function} returned CUDA error {status}")


def fetch(function: str, kind: Any, *arguments: Any) -> Any:
    """Call a function whose first parameter receives the result."""
    result = kind()
    call(function, ctypes.byref(result), *arguments)
    return result


@functools.lru_cache(maxsize=None)
def describe_gpu() -> dict[str, Any] | None:
    """Describe the first visible GPU, which is the one that TensorRT will use."""
    try:
        call("cuInit", 0)
        device = fetch("cuDeviceGet", ctypes.c_int, 0)
        major, minor = (
            fetch("cuDeviceGetAttribute", ctypes.c_int, attribute, device).value
            for attribute in (_COMPUTE_CAPABILITY_MAJOR, _COMPUTE_CAPABILITY_MINOR)
        )
        return {
            "name": fetch("cuDeviceGetName", ctypes.c_char * 256, 256, device).value.decode(),
            "uuid": f"GPU-{uuid.UUID(bytes=bytes(fetch('cuDeviceGetUuid', ctypes.c_ubyte * 16, device)))}",
            "compute_capability": f"{major}.{minor}",
            "memory_bytes": fetch("cuDeviceTotalMem_v2", ctypes.c_size_t, device).value,
        }
    except (OSError, CudaError):
        return None


def create_context() -> None:
    """Create the GPU's primary context, which TensorRT then finds ready. If this fails, TensorRT will say why."""
    with contextlib.suppress(OSError, CudaError):
        call("cuInit", 0)
        fetch("cuDevicePrimaryCtxRetain", ctypes.c_void_p, fetch("cuDeviceGet", ctypes.c_int, 0))


def cuda_version() -> str | None:
    """Return the newest CUDA release that the driver supports."""
    try:
        version = fetch("cuDriverGetVersion", ctypes.c_int).value
    except (OSError, CudaError):
        return None
    return f"{version // 1000}.{version % 1000 // 10}"
