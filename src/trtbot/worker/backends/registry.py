"""The list of backends, with what trtbot must know of each before a worker has started.

What depends on the TensorRT release comes from the backend's probe, as `Capabilities`.
"""

from __future__ import annotations

from typing import NamedTuple


class BackendEntry(NamedTuple):
    package: str  # beside this file, with a `backend.py` and a `settings.py`
    tool: str
    # Such a backend needs an interpreter that has TensorRT's bindings, and pip can bring it another release.
    uses_bindings: bool


BACKENDS = {
    "polygraphy": BackendEntry("bindings", "Polygraphy", uses_bindings=True),
    "trtexec": BackendEntry("trtexec", "trtexec", uses_bindings=False),
}


def backend_entry(name: str) -> BackendEntry:
    """`auto` looks for the bindings first."""
    return BACKENDS["polygraphy" if name == "auto" else name]
