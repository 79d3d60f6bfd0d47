"""Finds the release that brought a change."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_Release = TypeVar("_Release")


def bisect_releases(releases: Sequence[_Release], shows_change: Callable[[_Release], bool | None]) -> tuple[int, int]:
    """Return the places of the last release seen without the change and of the first seen with it.

    The first release is known to lack the change and the last to have it. `shows_change` returns None for a release
    that cannot be checked; any that lie between the two places are such releases.
    """
    low, high = 0, len(releases) - 1
    unknown: set[int] = set()
    while candidates := [index for index in range(low + 1, high) if index not in unknown]:
        middle = candidates[(len(candidates) - 1) // 2]
        shows = shows_change(releases[middle])
        if shows is None:
            unknown.add(middle)
        elif shows:
            high = middle
        else:
            low = middle
    return low, high
