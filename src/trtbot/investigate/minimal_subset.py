"""Finds a small set of items that still has some property, where each test of it is a trial."""

import contextlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from trtbot.investigate.search_limit import OutOfTimeError

_Item = TypeVar("_Item")


def minimal_subset(items: Sequence[_Item], suffices: Callable[[Sequence[_Item]], bool]) -> list[_Item]:
    """Drop ever smaller runs of items while the rest suffice. When the time is up, return the best so far."""
    kept, run = list(items), len(items)
    with contextlib.suppress(OutOfTimeError):
        while run > 1:
            run = (min(run, len(kept)) + 1) // 2
            for start in reversed(range(0, len(kept), run)):
                rest = kept[:start] + kept[start + run :]
                if rest and suffices(rest):
                    kept = rest
    return kept
