"""What a reader in a hurry gets of a cause: its opening words, one next step, and what that step costs."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from trtbot.render.summary import sentences
from trtbot.results import Fix

_LONGEST_STEP = 200


class Words(NamedTuple):
    opening: str
    rest: str


@dataclass(frozen=True)
class NextStep:
    fix: Fix
    covers: str = ""  # says so if only some of the cause's models have a verified fix

    @property
    def is_verified(self) -> bool:
        return self.fix.verified != "no"

    @property
    def words(self) -> Words:
        return opening_of(self.fix.summary.removeprefix(self._loss), _LONGEST_STEP)

    @property
    def cost(self) -> str:
        if not self.is_verified:
            return ""
        return f"{self._loss}With it {sentences.proof(self.fix)}.{self.covers}"

    @property
    def _loss(self) -> str:
        return f"This gives up {self.fix.gives_up}. " if self.fix.gives_up else ""


def opening_of(text: str, room: int) -> Words:
    """Part a text after the sentences that fit, or else at a colon, where another program's words begin."""
    if len(text) <= room:
        return Words(text, "")
    outside_code = [stop for stop in re.finditer(r"[.:] (?=\S)", text) if text.count("`", 0, stop.start()) % 2 == 0]
    fitting = [stop for stop in outside_code if stop.start() < room] or outside_code[:1]
    sentence_ends = [stop for stop in fitting if stop[0] == ". "]
    if not fitting:
        return Words(text, "")
    stop = sentence_ends[-1] if sentence_ends else fitting[0]
    return Words(f"{text[: stop.start()]}.", text[stop.end() :])
