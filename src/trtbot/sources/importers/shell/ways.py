"""Tries the ways through a script, since its arguments and its environment are not known."""

from collections import deque
from collections.abc import Sequence

from trtbot.sources.importers.shell.script import Reading, Surroundings
from trtbot.sources.importers.shell.syntax import Block, Word

_MOST_READINGS = 150
_MOST_STEPS = 40_000
_CHOICES_BEFORE_AN_EXIT = 6


def readings_of(scripts: Sequence[Block], surroundings: Surroundings) -> list[Reading]:
    """Return the way that a script goes with no arguments, and then the others, those that differ least first."""
    readings: list[Reading] = []
    waiting: deque[frozenset[Word]] = deque([frozenset()])
    seen = set(waiting)
    while waiting and len(readings) < _MOST_READINGS and sum(each.steps for each in readings) < _MOST_STEPS:
        readings.append(reading := Reading(surroundings, waiting.popleft()).follow(scripts))
        # A script that stops at once has checked its arguments, so getting past that comes first.
        stopped = reading.exited and not any(each.commands for each in readings)
        for choice in reading.choices[-_CHOICES_BEFORE_AN_EXIT:] if stopped else reading.choices:
            if (other := reading.reversed_at | {choice}) not in seen:
                seen.add(other)
                waiting.append(other)
    if not any(reading.commands for reading in readings):
        return [Reading(surroundings).follow(scripts, call_functions=True)]
    return readings
