"""Finds the CUDA runtime, through which Polygraphy runs engines."""

from __future__ import annotations

import os
import sys
from pathlib import Path


def wheel_folders() -> list[str]:
    """CUDA 13's wheel puts libcudart in `nvidia/cu13/lib`, where Polygraphy does not look."""
    found = (file.parent for entry in sys.path if entry for file in Path(entry).glob("nvidia/*/lib/libcudart.so*"))
    return sorted({str(folder) for folder in found})


def make_findable() -> None:
    """Polygraphy searches LD_LIBRARY_PATH itself, so this works after the process has started."""
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, [os.environ.get("LD_LIBRARY_PATH"), *wheel_folders()]))
