"""Asks ONNX's own checker and ONNX Runtime whether a model is valid."""

from pathlib import Path

import onnx

from trtbot.graph.reference.onnx_runtime import Runtime


def is_valid(path: Path, libraries: list[Path]) -> bool:
    try:
        onnx.checker.check_model(path)
        Runtime(path, libraries)
    except Exception:  # ONNX Runtime's errors share no base class
        return False
    return True
