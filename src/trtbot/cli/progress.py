"""Shows on stderr what is running: live lines on a terminal, and elsewhere a heartbeat."""

import contextlib
import logging
import sys
import threading
import time
from typing import TYPE_CHECKING

from trtbot import activity
from trtbot.render.formats.escape import one_line, printable, shorten

if TYPE_CHECKING:
    from rich.live import Live
    from rich.table import Table

HEARTBEAT_SECONDS = 30.0
# rich is slow to import, so a run that is over by then goes without.
_REDRAW_SECONDS = 0.5
_log = logging.getLogger("trtbot")


def show_progress() -> None:
    _log.addHandler(_Lines())
    _log.setLevel(logging.INFO)
    threading.Thread(target=_LiveLines().run if sys.stderr.isatty() else _beat, daemon=True).start()


class _Lines(logging.Handler):
    """Looks up sys.stderr for each line, since the live display replaces it to keep lines above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        line = one_line(record.getMessage())
        trace = f"\n{printable(logging.Formatter().formatException(record.exc_info))}" if record.exc_info else ""
        with contextlib.suppress(OSError):  # a closed stderr must not cost the results
            print(f"{line}{trace}\n", end="", file=sys.stderr, flush=True)


def _beat() -> None:
    while True:
        time.sleep(HEARTBEAT_SECONDS)
        if lines := [", ".join(filter(None, [each.title, *_state(each)])) for each in activity.running]:
            _log.info("Still working: %s", "; ".join(lines))


def _state(each: activity.Activity) -> tuple[str, str]:
    now = time.monotonic()
    left = "" if each.deadline is None else f", {_clock(each.deadline - now)} left"
    return each.stage, f"{_clock(now - each.started)}{left}"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(max(int(seconds), 0), 60)
    return f"{minutes}:{rest:02}"


class _LiveLines:
    def __init__(self) -> None:
        self._live: Live | None = None
        self._lock = threading.Lock()
        activity.when_idle.append(self._stop)

    def run(self) -> None:
        while True:
            time.sleep(_REDRAW_SECONDS)
            if not activity.running:
                self._stop()
                continue
            from rich.console import Console
            from rich.live import Live

            with self._lock:
                if self._live is None and activity.running:
                    console = Console(stderr=True, soft_wrap=True)
                    self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
                    self._live.start()
                if self._live:
                    self._live.update(_table(), refresh=True)

    def _stop(self) -> None:
        with self._lock:
            if self._live:
                self._live.stop()
            self._live = None


def _table() -> "Table":
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2))
    for each in list(activity.running):
        stage, clock = _state(each)
        texts = (Text(shorten(one_line(text), 60), no_wrap=True) for text in (each.title, stage))
        has_bar = each.total is not None  # a total of 0 is not known yet, and its bar pulses
        bar = ProgressBar(each.total or None, each.done, width=16) if has_bar else ""
        table.add_row(*texts, bar, Text(clock, style="dim", no_wrap=True))
    return table
