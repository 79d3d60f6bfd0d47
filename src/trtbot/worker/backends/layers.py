"""Names of TensorRT's layers."""

from __future__ import annotations

import json
import re
from typing import Iterable

_NODE_IN_METADATA = re.compile(r"\[ONNX Layer: (.*?)(?: \| .*?)?\](?=$|[\x1e\x1f\[])")


def nodes_in_metadata(metadata: str) -> list[str]:
    """From 8.6, the parser notes each layer's ONNX node in its metadata, and fused layers keep all the notes."""
    return list(dict.fromkeys(_NODE_IN_METADATA.findall(metadata)))


def metadata_by_layer(description: str) -> dict[str, str]:
    """Read an engine inspector's JSON. It has only names, unless the engine was built to record details."""
    try:
        layers = json.loads(description, strict=False)["Layers"]
    except ValueError:  # it does not escape names
        return {}
    return {layer["Name"]: layer.get("Metadata", "") for layer in layers if isinstance(layer, dict)}


def best_pattern(patterns: Iterable[str], name: str) -> str | None:
    """Match as trtexec does: a name wins over a pattern with one `*`, and that over `*` alone."""
    matching = [p for p in patterns if re.fullmatch(".*".join(map(re.escape, p.split("*", 1))), name, re.DOTALL)]
    return min(matching, key=lambda pattern: (pattern != name, -len(pattern)), default=None)
