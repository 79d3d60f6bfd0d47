"""Spares Polygraphy's logger the messages that it would drop."""

from __future__ import annotations

import re
from typing import Any, Callable

from polygraphy.backend.trt import util

from . import compat

_PARSING = re.compile(r"(?:Parsing node: |Static check for parsing node: )(.*) \[\w+\]")


def drop_verbose_messages(on_node: Callable[[str], None] | None = None) -> None:
    """TensorRT sends about ten for each node, and Polygraphy takes a twentieth of a build's time to ignore them."""
    trt, forward = compat.tensorrt(), util.get_trt_logger().log
    least_severe = int(trt.Logger.WARNING)

    class WarningsAndErrors(trt.ILogger):  # type: ignore[name-defined,misc]
        def log(self, severity: Any, message: str) -> None:
            if int(severity) <= least_severe:
                forward(severity, message)
            elif on_node and (node := _PARSING.search(message)):
                on_node(node[1])

    util.TRT_LOGGER = WarningsAndErrors()
