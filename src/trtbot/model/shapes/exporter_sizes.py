"""Default sizes from the metadata that Ultralytics writes into a model."""

import re

from trtbot.model.facts import ModelFacts
from trtbot.model.shapes.dimensions import Sizes, named_axes


def exporter_sizes(facts: ModelFacts) -> dict[str, Sizes]:
    """`imgsz` is the size that the model was exported at, and `stride` what any size must be a multiple of."""
    sides = [int(size) for size in re.findall(r"\d{1,5}", facts.metadata.get("imgsz", ""))]
    stride = max(map(int, re.findall(r"[1-9]\d{0,2}", facts.metadata.get("stride", "32"))), default=32)
    port = next((port for port in facts.inputs if len(port.shape or ()) == 4), None)
    if port is None or len(sides) not in (1, 2) or not all(sides):
        return {}
    axes = named_axes(port.name, port.shape or [])[2:]
    return {
        name: (min(max(side // 2 // stride, 1) * stride, side), side, side)
        for name, side in zip(axes, sides * 2, strict=False)
        if isinstance(name, str)
    }
