"""Describes the machine that the worker is on."""

from __future__ import annotations

import os
import platform
import re
import subprocess
from pathlib import Path
from typing import Any

from . import cuda_driver
from .jetson import describe_jetson
from .system_files import search


def describe_machine() -> dict[str, Any]:
    return {
        "gpu": cuda_driver.describe_gpu(),
        "cuda": cuda_driver.cuda_version(),
        "driver": search("proc/driver/nvidia/version", r"\s(\d+\.\d+(?:\.\d+)?)\s"),
        "jetson": describe_jetson(),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
    }


def loaded_tensorrt_library() -> str | None:
    return search("proc/self/maps", r"\s(/.*/lib(?:nvinfer|tensorrt_rtx)\.so\S*)")


def tensorrt_library_of(program: str, major: int) -> str | None:
    """Ask the dynamic loader which libnvinfer a program gets. The preload covers one that opens it only later."""
    tracing = {**os.environ, "LD_TRACE_LOADED_OBJECTS": "1", "LD_PRELOAD": f"libnvinfer.so.{major}"}
    listing = subprocess.run([program], env=tracing, stdin=subprocess.DEVNULL, capture_output=True).stdout
    found = re.search(rb"libnvinfer\.so\S* => (/.+) \(0x", listing)
    return str(Path(os.fsdecode(found[1])).resolve()) if found else None
