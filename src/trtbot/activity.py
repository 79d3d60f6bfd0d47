"""What is going on right now, for whoever shows progress."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(eq=False)
class Activity:
    title: str
    stage: str = ""
    done: float = 0
    total: float | None = None  # with this, it has a bar
    deadline: float | None = None
    started: float = field(default_factory=time.monotonic)


running: list[Activity] = []
when_idle: list[Callable[[], None]] = []  # called before the main thread goes on to print its results
_current: ContextVar[Activity | None] = ContextVar("activity", default=None)


@contextlib.contextmanager
def doing(title: str, total: float | None = None, deadline: float | None = None) -> Iterator[Activity]:
    running.append(activity := Activity(title, total=total, deadline=deadline))
    token = _current.set(activity)
    try:
        yield activity
    finally:
        _current.reset(token)
        with contextlib.suppress(ValueError):
            running.remove(activity)
        if _current.get() is None and threading.current_thread() is threading.main_thread():
            running.clear()  # after Ctrl-C, other threads may still be winding down
            for listener in when_idle:
                listener()


def set_stage(stage: str) -> None:
    """Say what this thread's activity has come to."""
    if activity := _current.get():
        activity.stage = stage
