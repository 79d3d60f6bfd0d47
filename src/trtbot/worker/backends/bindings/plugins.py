"""Loads plugin libraries. One registers its plugins as it is opened, or else it exports a list of them."""

from __future__ import annotations

import ctypes
import mmap
from pathlib import Path
from typing import Any, Sequence

from ...protocol import MachineError

# Every library that TensorRT's registry can load has this function, beside `getCreators` or `getPluginCreators`.
_ENTRY_POINT = "setLoggerFinder"


def load_plugins(libraries: Sequence[str], registry: Any) -> None:
    for path in libraries:
        print(f"[I] Loading plugin library: {path}")
        known = _count_creators(registry)
        try:
            library = ctypes.CDLL(path)
        except OSError as error:
            raise _unloadable(path, str(error)) from error
        # The registry refuses a library whose plugins it has already.
        is_pending = _count_creators(registry) == known and hasattr(library, _ENTRY_POINT)
        if is_pending and hasattr(registry, "load_library"):
            registry.load_library(path)


def exports_creators(path: str) -> bool:
    return _has_string(path, _ENTRY_POINT)


def refuse_plugin_nodes(libraries: Sequence[str], parser_errors: Sequence[dict[str, Any]]) -> None:
    """For a TensorRT without plugin layers: a node that one of the libraries provides is no fault of the model."""
    for error in parser_errors:
        operator = error["node_operator"]
        if operator and "plugin" in error["description"].lower() and any(_has_string(p, operator) for p in libraries):
            raise MachineError(
                f"This model needs the plugin {operator}, and this TensorRT-RTX release cannot build plugins. "
                "Check it on a target that has TensorRT."
            )


def _has_string(path: str, text: str) -> bool:
    """Look into a library without opening it, which would load the TensorRT that it was built for."""
    try:
        with Path(path).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content.find(f"{text}\0".encode()) >= 0
    except (OSError, ValueError) as error:
        raise _unloadable(path, str(error)) from error


def _count_creators(registry: Any) -> int:
    return len(registry.all_creators if hasattr(registry, "all_creators") else registry.plugin_creator_list)


def _unloadable(path: str, reason: str) -> MachineError:
    return MachineError(
        f"The plugin library {Path(path).name} cannot be loaded ({reason}). "
        "It must be built for this machine and this TensorRT release."
    )
