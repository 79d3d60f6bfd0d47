"""Which interpreter a worker gets when its target names none, and what it inherits. Also used on an attached board."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
import sys
from typing import Callable

_MODULES = ("tensorrt", "tensorrt_rtx")
# Exits with 0 where there are bindings. It does not import them, which takes long and may crash.
_HAS_BINDINGS = f"import importlib.util as u, sys; del sys.path[0]; sys.exit(not any(map(u.find_spec, {_MODULES})))"
_SYSTEM_PYTHON = "/usr/bin/python3"  # the one that JetPack and NVIDIA's Debian packages install for
_STEERS_NVIDIA_LIBRARIES = re.compile(r"LD_PRELOAD|(CUDA|CUDNN|CUBLAS|NVIDIA|TRT)_\w+")
_INHERITED = re.compile(
    r"PATH|HOME|USER|LOGNAME|LANG|TZ|TMPDIR|LD_LIBRARY_PATH|PYTHONHOME|PYTHONUSERBASE|PYTHONNOUSERSITE"
    r"|PYTHONDONTWRITEBYTECODE|POLYGRAPHY_USE_TENSORRT_RTX|GLIBC_TUNABLES|(LC|OMP|OPENBLAS|MKL|PYENV)_\w+"
    f"|{_STEERS_NVIDIA_LIBRARIES.pattern}"
)
_FOR_SPEED = {
    # Starting a BLAS thread for each core is much of NumPy's import time, and no child multiplies matrices with it.
    "OPENBLAS_NUM_THREADS": "1",
    # Weights are copied many times, and huge pages spare most of the page faults. glibc before 2.35 ignores this.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
_SECRET = re.compile(r"TOKEN|SECRET|PASSW|KEY|CREDENTIAL|AUTH")


def default_interpreter(succeeds: Callable[[list[str]], bool]) -> str:
    """Return the first interpreter that has TensorRT's bindings. Failing that, this one, which can drive trtexec."""
    if any(map(importlib.util.find_spec, _MODULES)):
        return sys.executable
    others = dict.fromkeys(filter(None, map(shutil.which, ("python3", _SYSTEM_PYTHON))))
    return next((python for python in others if succeeds([python, "-c", _HAS_BINDINGS])), sys.executable)


def inherited_environment() -> dict[str, str]:
    """Return the variables that TensorRT needs. A model is input to native parsers, so no secret goes near it."""
    kept = {
        name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name) and not _SECRET.search(name)
    }
    return {**_FOR_SPEED, **kept, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


def steering_variables() -> dict[str, str]:
    """Return the variables that may change what an engine computes, as NVIDIA_TF32_OVERRIDE does."""
    return {name: value for name, value in os.environ.items() if _STEERS_NVIDIA_LIBRARIES.fullmatch(name)}
