"""Searches messages with many regular expressions, quickly and in bounded time."""

import bisect
import functools
import itertools
import math
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from trtbot.diagnosis.log.records import Message

SECONDS_PER_PATTERN = 2.0
_MOST_REPEATS = 100_000
_PIECE = re.compile(
    r"\\(?:x..|u....|U.{8}|[NpPgL][{<][^}>]*.|\d+|.)|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[\d,]+\}|.", re.DOTALL
)


class Found(NamedTuple):
    message: Message
    captures: dict[str, str]
    length: int  # of the matched text


class MessageIndex:
    """Tries a pattern only on messages that hold its literal text, so that most patterns are never even compiled."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self.messages = messages
        texts = [message.text.lower() + "\n" for message in messages]
        self._text = "".join(texts)
        self._ends = list(itertools.accumulate(map(len, texts)))
        self._found: dict[str, list[Found]] = {}

    def find(self, pattern: str) -> list[Found]:
        """Return the matches in log order. Raises TimeoutError for a pattern that backtracks without end."""
        if pattern not in self._found:
            self._found[pattern] = list(self._search(pattern))
        return self._found[pattern]

    def find_any(self, *patterns: str) -> list[Found]:
        matches = (found for pattern in patterns for found in self.find(pattern))
        return sorted(matches, key=lambda found: found.message.position)

    def _search(self, pattern: str) -> Iterator[Found]:
        deadline = time.thread_time() + SECONDS_PER_PATTERN
        for number in sorted({number for literal in required_literals(pattern) for number in self._holding(literal)}):
            message = self.messages[number]
            if match := _compile(pattern).search(message.text, timeout=max(deadline - time.thread_time(), 1e-9)):
                yield Found(message, _captures(match), len(match[0]))

    def _holding(self, literal: str) -> Iterator[int]:
        start = 0
        while start < len(self._text) and (at := self._text.find(literal, start)) >= 0:
            number = bisect.bisect_right(self._ends, at)
            start = self._ends[number]
            yield number


def search(pattern: str, text: str) -> dict[str, str] | None:
    """Return the captures, or None if the pattern matches nowhere in the text."""
    match = _compile(pattern).search(text, timeout=SECONDS_PER_PATTERN)
    return _captures(match) if match else None


def matches_whole(pattern: str, text: str) -> bool:
    return bool(_compile(pattern).fullmatch(text, timeout=SECONDS_PER_PATTERN))


def check_pattern(pattern: str) -> None:
    """Raise ValueError unless the pattern compiles."""
    # Compiling unrolls counted repeats, so nested ones could take all the memory there is.
    if math.prod(max(int(count), 1) for count in re.findall(r"\{(\d+)", pattern)) > _MOST_REPEATS:
        raise ValueError(f"{pattern!r} repeats too often")
    try:
        _compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from error


@functools.cache
def required_literals(pattern: str) -> list[str]:
    """For each top-level alternative, return the longest text that every match holds, in lower case."""
    if re.search(
        r"(?<!\\)(?:\(\?[a-zA-Z]*x|\{[^}]*[eids]<|\[\[:)", pattern
    ):  # verbose, fuzzy or nested sets: syntax of their own
        return [""]
    alternatives, depth = [[""]], 0
    for piece in _PIECE.findall(pattern):
        runs = alternatives[-1]
        depth += (piece == "(") - (piece == ")")
        if depth == 0 and piece == "|":
            alternatives.append([""])
        elif depth == 0 and _is_literal(piece):
            runs[-1] += piece[-1].lower()
        else:
            if piece[0] in "?*{":  # makes the character before it optional
                runs[-1] = runs[-1][:-1]
            runs.append("")
    return [max(runs, key=len) for runs in alternatives]


def _is_literal(piece: str) -> bool:
    if len(piece) == 1:
        return piece.isascii() and piece not in ".^$*+?(){}"
    return len(piece) == 2 and piece[0] == "\\" and piece.isascii() and not piece[1].isalnum()


@functools.cache
def _compile(pattern: str) -> "regex.Pattern[str]":
    return regex.compile(pattern, regex.IGNORECASE)


def _captures(match: "regex.Match[str]") -> dict[str, str]:
    return {name: text.strip() for name, text in match.groupdict().items() if text and text.strip()}
