"""What `trtbot doctor` asks of a machine. It loads no TensorRT, so it works where that is broken."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from .environment import describe_machine

_LIBRARY = re.compile(r"lib(nvinfer|tensorrt_rtx)\.so[.\d]*")


def survey() -> dict[str, Any]:
    return {"environment": describe_machine(), "interpreter": sys.executable, "libraries": tensorrt_libraries()}


def tensorrt_libraries() -> list[str]:
    """Return every TensorRT library that the dynamic loader or this interpreter can reach."""
    folders = [
        *(Path(entry) for entry in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep) if entry),
        *(folder for entry in sys.path for folder in Path(entry).glob("tensorrt*")),
    ]
    files = [*(file for folder in folders for file in folder.glob("lib*.so*")), *_in_loader_cache()]
    return sorted({str(file.resolve()) for file in files if _LIBRARY.fullmatch(file.name) and file.exists()})


def _in_loader_cache() -> list[Path]:
    try:
        listing = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True, errors="replace").stdout
    except OSError:
        return []
    return [Path(path) for path in re.findall(r"=> (/.+)", listing)]
