"""Spares Polygraphy's logger the messages that it would drop."""

from __future__ import annotations

from typing import Any

from polygraphy.backend.trt import util

from . import compat


def drop_verbose_messages() -> None:
    """TensorRT sends about ten for each node, and Polygraphy takes a twentieth of a build's time to ignore them."""
    trt, forward = compat.tensorrt(), util.get_trt_logger().log
    least_severe = int(trt.Logger.WARNING)

    class WarningsAndErrors(trt.ILogger):  # type: ignore[name-defined,misc]
        def log(self, severity: Any, message: str) -> None:
            if int(severity) <= least_severe:
                forward(severity, message)

    util.TRT_LOGGER = WarningsAndErrors()
