"""Bytes to lines, whatever the compression, the encoding and the line endings."""

import io
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, cast

import webencodings
from xopen import xopen

from trtbot.catalogue import wording
from trtbot.errors import UsageError

LONGEST_LINE = 4000
_LARGEST_UNPACKED = 2**28
_MOST_UNPACKED_LINES = 3_000_000
_CHUNK = 2**20
# Text that was pasted from a terminal often has the colour code without its escape character.
_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]|\[[0-9;]{1,12}m(?![A-Za-z]{1,2}\])")


def read_lines(log: BinaryIO) -> Iterator[list[str]]:
    """Yield the lines in batches, so that most of the work on them is done in C."""
    rest = ""
    for text in webencodings.iter_decode(_unpack(log), "utf-8")[0]:
        *lines, rest = _normalize(rest + text).split("\n")
        rest = shorten(rest)
        if lines:
            yield lines if max(map(len, lines)) <= LONGEST_LINE else [shorten(line) for line in lines]
    if rest:
        yield [rest]


def shorten(text: str) -> str:
    return wording.shorten(text, LONGEST_LINE)


def _normalize(text: str) -> str:
    if "\x1b" in text or "[0m" in text:
        text = _COLOUR.sub("", text)
    return text.replace("\r", "\n").replace("\0", "").replace("\ufeff", "").replace("\xa0", " ")


def _unpack(log: BinaryIO) -> Iterator[bytes]:
    stream = io.BufferedReader(_Unnamed(log), _CHUNK)
    unpacked = xopen(stream, "rb", threads=0)
    if unpacked is stream:
        yield from iter(lambda: stream.read(_CHUNK), b"")
        return
    size = lines = 0
    while chunk := _read_packed(unpacked):
        size += len(chunk)
        lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
        if size > _LARGEST_UNPACKED or lines > _MOST_UNPACKED_LINES:
            raise UsageError(
                f"The log unpacks to more than {_LARGEST_UNPACKED // 2**20} MiB or {_MOST_UNPACKED_LINES:,} lines. "
                "If it really is that long, unpack it first."
            )
        yield chunk


def _read_packed(unpacked: BinaryIO) -> bytes:
    try:
        return unpacked.read(_CHUNK)
    except Exception as error:  # each decompressor has error classes of its own
        raise UsageError(f"The log is a damaged or cut-off archive ({error}). Download it again.") from error


class _Unnamed(io.RawIOBase):
    """Makes xopen go by the content. A browser unpacks a download and leaves `.gz` in its name."""

    def __init__(self, log: BinaryIO) -> None:
        self._log = log

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return cast(io.BufferedIOBase, self._log).readinto(buffer)
