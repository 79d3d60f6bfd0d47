"""Takes a log's text out of what carries it: a notebook, JSON records, a string literal, a web page."""

import html
import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from trtbot.catalogue.wording import shorten

_LONGEST_JOINED_LINE = 2**22
_SAMPLE = 2**16
_LARGEST_DOCUMENT = 2**26
_DOCUMENT = re.compile(r'\s*(?:\[\s*)?\{\s*"')
# Where Docker, journald, cloud loggers, notebooks and API replies keep their text.
_TEXT_KEYS: tuple[str, ...] = (
    "log",
    "message",
    "msg",
    "textpayload",
    "text",
    "text/plain",
    "line",
    "event",
    "error",
    "exception",
)
_TEXT_KEYS += ("stdout", "stderr", "output", "exc_info", "traceback", "stack_trace", "data", "body")
_LEVEL_KEYS = ("level", "levelname", "severity")
# Text that was pasted from a terminal often has the colour code without its escape character.
_COLOUR = re.compile(r"(?:[\x1b␛\ufffd]|\^\[|#033|\\x1b|\\u001b|\\033)\[[0-9;?]{0,20}[A-Za-z]")
_BARE_COLOUR = re.compile(r"\[[0-9;]{1,12}m(?![A-Za-z]{1,2}\])")
_ENTITY = re.compile(r"&(?:quot|amp|gt|lt|apos|nbsp|#\d{2,4}|#x\w{2,4});")
_TAG = re.compile(r"(<br ?/?>|</(?:div|p|tr)>)|</?(?:pre|code|span|font|div|p|b|html|body)(?: [^<>]{0,200})?>")
# What forums and word processors make of quotes, dashes and dots.
_TYPOGRAPHY = {"“": '"', "”": '"', "‘": "'", "’": "'", "…": "...", "→": "->", "—": "---", " –": " --"}  # noqa: RUF001
_TYPOGRAPHY |= {"\xa0": " ", "\ufeff": "", "\u200b": ""}
_ESCAPED_LINES = re.compile(r"(?<!\\)\\n(?:\[|&&&&|Traceback|  |ERROR|WARN|[EWI]?\d{4}|[\w.]{1,60}Error\b|['\"]|$)")
_ESCAPE = re.compile(r"\\([nrt\"'\\])")
_ESCAPED = {"n": "\n", "r": "\n", "t": "\t"}


def read_lines(pieces: Iterator[str]) -> Iterator[list[str]]:
    """Yield the lines in batches, so that most of the work on them is done in C."""
    rest = ""
    for piece in _out_of_document(pieces):
        text = (rest + piece).replace("\0", "")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        whole, _, rest = text.rpartition("\n")
        rest = shorten(rest, _LONGEST_JOINED_LINE)
        if whole:
            yield _plain_lines(whole)
    if rest:
        yield _plain_lines(rest)


def _out_of_document(pieces: Iterator[str]) -> Iterator[str]:
    """A notebook or an exported list of records is one JSON document, so it has to be read whole."""
    head = next(pieces, "")
    if not _DOCUMENT.match(head):
        return itertools.chain([head], pieces)
    text = "".join([head, *itertools.islice(pieces, _LARGEST_DOCUMENT // max(len(head), 1))])
    return itertools.chain([_out_of_json(text)], pieces)


def _plain_lines(text: str) -> list[str]:
    # A search for one character is many times as fast as one for two.
    if "{" in text and ('{"' in text or '{ "' in text):
        text = "\n".join(map(_out_of_record, text.split("\n")))
    if "\\" in text and "\\n" in text:
        text = "\n".join(map(_out_of_literal, text.split("\n")))
    if "\x1b" in text or any(reset in text[:_SAMPLE] for reset in ("[0m", "[00m", "[39m")):
        text = _BARE_COLOUR.sub("", _COLOUR.sub("", text))
    if "<" in text:
        text = _TAG.sub(lambda tag: "\n" if tag[1] else "", text)
    if ";" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        for fancy, plain in _TYPOGRAPHY.items():
            text = text.replace(fancy, plain)
    return text.replace("\r", "\n").split("\n") if "\r" in text else text.split("\n")


def _out_of_record(line: str) -> str:
    start = line.find("{", 0, 120)
    if start < 0 or not line.rstrip(", ").endswith("}"):
        return line
    return line[:start] + _out_of_json(line[start:].rstrip(", ")).rstrip("\n")


def _out_of_json(text: str) -> str:
    try:
        return "".join(_texts_in(json.loads(text))) or text
    except (ValueError, RecursionError):
        return text


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _texts_in(item)
    elif isinstance(value, dict):
        fields = {key.lower(): item for key, item in value.items()}
        is_error = any(str(fields.get(key)).upper() in ("ERROR", "FATAL", "CRITICAL") for key in _LEVEL_KEYS)
        for key, item in fields.items():
            parts = item if isinstance(item, list) else [item]
            if key in _TEXT_KEYS and parts and all(isinstance(part, str) for part in parts):
                lines = "\n".join(part.removesuffix("\n") for part in parts)
                yield f"{'ERROR: ' * is_error}{lines}\n"
            else:
                yield from _texts_in(item)


def _out_of_literal(line: str) -> str:
    """A wrapper that prints a child's output with `repr` writes its line ends as a backslash and an n."""
    if not _ESCAPED_LINES.search(line):
        return line
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), line)
