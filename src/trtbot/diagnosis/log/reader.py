"""Reads a log in one pass, and joins the lines that make up one message."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from typing import BinaryIO

from trtbot.catalogue.wording import shorten
from trtbot.diagnosis.log.containers import read_lines
from trtbot.diagnosis.log.layout import restore_lines, split_joined, table_row_continued
from trtbot.diagnosis.log.parser_blocks import ParserBlocks
from trtbot.diagnosis.log.prefix import Severity, split_prefix
from trtbot.diagnosis.log.records import LONGEST_LINE, Message, MessageStore, RejectedNode
from trtbot.diagnosis.log.source import read_text

_LINES_READ_IN_FULL = 2000
_LAST_LINES = 30
_MOST_WRAPPED_LINES = 12
_MOST_ERRORS_OF_A_NODE = 12
_MOST_OF_A_FLOOD = 200
_NO_NUMBERS = str.maketrans("", "", "0123456789abcdef")
_VERBOSE_MARKS = ("[V] ", "[X] ", "VERBOSE", "DEBUG")
_TROUBLE = ("ail", "rror", "xception", "nsufficient", "ould not", "annot", "supported", "lugin:")
_TENSORRTS_PREFIX = re.compile(r"TRT|TensorRT|\[[EWIV]\] ")
_PARSER_STATUS = re.compile(r"\**\[\d{1,2}\] ")
_NEW_MESSAGE = re.compile(r'File "|Traceback |&&&& |Error\[\d|[\w.]{0,80}(?:Error|Exception): |I\w+::\w+: Error Code')
_AWAITS_MORE = re.compile(r"(?:In function \w+:|Invalid Node - ?\S*|[Ff]ailed:|Error|Exception: ?|\.so:|[,+])$")


def read_messages(log: BinaryIO, refuse_other_files: bool = False) -> list[Message]:
    joiner = _Joiner()
    for lines in _without_chatter(restore_lines(read_lines(read_text(log, refuse_other_files)))):
        for line in lines:
            for part in split_joined(line):
                joiner.add(shorten(part, LONGEST_LINE))
    joiner.flush()
    return joiner.store.messages()


def _without_chatter(batches: Iterator[list[str]]) -> Iterator[list[str]]:
    """Past the start of a log, drop floods and verbose lines that mention no trouble. They are nearly all of it."""
    in_full = _LINES_READ_IN_FULL
    kinds: Counter[str] = Counter()
    for lines in batches:
        middle = slice(in_full, max(in_full, len(lines) - _LAST_LINES))
        in_full = max(0, in_full - len(lines))
        text = "\n".join(lines[middle])
        if mark := next((mark for mark in _VERBOSE_MARKS if mark in text), None):
            troubled = _lines_with_trouble(text + "\n")
            lines[middle] = [line for line in lines[middle] if mark not in line or line in troubled]
        lines[middle] = [line for line in lines[middle] if not _is_in_flood(line, kinds)]
        yield list(filter(None, lines))


def _is_in_flood(line: str, kinds: Counter[str]) -> bool:
    """Warnings and skipped tactics come by the thousand, and differ only in their numbers."""
    if "[W] " not in line and "Skipping tactic" not in line:
        return False
    kind = line.translate(_NO_NUMBERS)
    if kinds[kind] < _MOST_OF_A_FLOOD and len(kinds) < _LINES_READ_IN_FULL:
        kinds[kind] += 1
    return kinds[kind] >= _MOST_OF_A_FLOOD


def _lines_with_trouble(text: str) -> set[str]:
    found = set()
    for word in _TROUBLE:
        end = 0
        while (at := text.find(word, end)) >= 0:
            end = text.index("\n", at)
            found.add(text[text.rfind("\n", 0, at) + 1 : end])
    return found


class _Joiner:
    def __init__(self) -> None:
        self.store = MessageStore()
        self._blocks = ParserBlocks()
        self._severity: Severity = "plain"
        self._parts: list[str] = []
        self._is_tensorrts = False
        self._recent_errors: deque[Message] = deque(maxlen=_MOST_ERRORS_OF_A_NODE)

    def add(self, line: str) -> None:
        severity, body = split_prefix(line)
        if self._blocks.in_dump or " node ---" in body or 'op_type: "' in body:
            self.flush()
            if self._blocks.absorb(body):
                return
        if self._parts and body.startswith("| ") and (rest := table_row_continued(body)):
            self._parts[-1] = self._parts[-1].rstrip("| ") + rest
        elif self._parts and self._continues(severity, body):
            self._parts.append(body)
        elif body and not body.isspace():
            self.flush()
            self._severity, self._parts = severity, [body]
            self._is_tensorrts = bool(_TENSORRTS_PREFIX.search(line, 0, len(line) - len(body)))

    def flush(self) -> None:
        if not self._parts:
            return
        text = shorten(" ".join(" ".join(self._parts).split()), LONGEST_LINE)
        self._parts = []
        node = self._blocks.node_of(text)
        message = self.store.add(self._severity, text, node)
        if message:
            message.is_tensorrts = self._is_tensorrts
        if message and node is None and self._severity == "error":
            self._recent_errors.append(message)
        elif self._recent_errors:
            self._blame_recent_errors_on(node if "While parsing" in text else None)

    def _blame_recent_errors_on(self, node: RejectedNode | None) -> None:
        """A layer logs its own errors just before the parser says which node it was importing."""
        for error in self._recent_errors:
            error.node = error.node or node
        self._recent_errors.clear()

    def _continues(self, severity: Severity, body: str) -> bool:
        if severity != "plain" and severity != self._severity:
            return False
        if self._parts[-1].endswith(":") and _PARSER_STATUS.match(body.lstrip()):
            return True
        if severity != "plain" or len(self._parts) >= _MOST_WRAPPED_LINES:
            return False
        last = self._parts[-1].rstrip()
        if "Invalid Node - " in last and _AWAITS_MORE.search(last[-300:]):
            return True
        if _NEW_MESSAGE.match(body.lstrip()):
            return False
        if self._severity == "plain" and self._parts[0].lstrip().startswith('File "'):
            return body.startswith("    ")  # a traceback's line of source
        return _indent(body) > _indent(self._parts[0]) or self._is_unfinished(last)

    def _is_unfinished(self, last: str) -> bool:
        if self._severity in ("info", "verbose"):
            return False
        text = "".join(self._parts)
        return text.count("(") > text.count(")") or bool(_AWAITS_MORE.search(last[-60:]))


def _indent(body: str) -> int:
    return len(body) - len(body.lstrip())
