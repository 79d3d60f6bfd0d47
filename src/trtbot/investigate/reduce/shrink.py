"""The search for the fewest nodes that still fail."""

import contextlib
from collections.abc import Callable, Sequence

from trtbot.investigate.minimal_subset import minimal_subset
from trtbot.investigate.search_limit import OutOfTimeError

Fails = Callable[[Sequence[int]], bool]


def shrink(nearest_first: Sequence[int], fails: Fails) -> list[int] | None:
    """Grow a set from the likeliest node until it fails, then drop what it can spare. None if even all nodes pass."""
    with contextlib.suppress(OutOfTimeError):
        for size in _sizes(len(nearest_first)):
            if fails(nodes := sorted(nearest_first[:size])):
                return minimal_subset(nodes, fails)
    return None


def _sizes(total: int) -> list[int]:
    """Most failures take one or two nodes. Beyond that, a few large steps cost fewer builds than many small ones."""
    sizes = [1, 2]
    while sizes[-1] < total:
        sizes.append(sizes[-1] * (2 if sizes[-1] < 8 else 4))
    return [size for size in sizes if size < total] + [total] * bool(total)
