"""Passes on the phases that TensorRT's builder reports, which it does from release 10."""

from __future__ import annotations

from typing import Any

from ...channel import Channel
from . import compat


def report_phases(config: Any, channel: Channel) -> Any:
    """Return the monitor, which has to outlive the build."""
    base = getattr(compat.tensorrt(), "IProgressMonitor", None)
    if base is None:
        return None

    class Monitor(base):  # type: ignore[misc, valid-type]
        def __init__(self) -> None:
            super().__init__()
            self.outermost: str | None = None

        def phase_start(self, name: str, parent: str | None, steps: int) -> None:
            self.outermost = self.outermost or name
            if parent in (None, "", self.outermost):  # those further in come once for each layer
                channel.send(phase=name)

        def phase_finish(self, name: str) -> None:
            pass

        def step_complete(self, name: str, step: int) -> bool:
            return True

    config.progress_monitor = monitor = Monitor()
    return monitor
