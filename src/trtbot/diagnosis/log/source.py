"""Bytes to text, whatever the compression and the encoding."""

import io
import itertools
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, cast

import webencodings
from xopen import xopen

from trtbot.errors import UsageError

_LARGEST_UNPACKED = 2**28
_MOST_UNPACKED_LINES = 3_000_000
_CHUNK = 2**20
_ASK_FOR_TEXT = "Give it the text that TensorRT printed, such as the output of `trtexec ... 2>&1`."
_MODEL = "Run `trtbot check` on a model, or give it with `--model` beside its log."
# How a file begins, what it is, and what to do.
_NOT_LOGS = [
    (rb"PK[\x03\x05]", "a zip archive", "Unpack it, or read all of it with `unzip -p FILE | trtbot diagnose -`."),
    (rb".{257}ustar", "a tar archive", "Unpack it, or read all of it with `tar -xOf FILE | trtbot diagnose -`."),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7-Zip or RAR archive", "Unpack it first."),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", "an image", "Copy the text, in place of a screenshot."),
    (rb"%PDF-", "a PDF document", "Copy the text out of it."),
    (rb"\x08[\x01-\x20][\x12\x1a\x22\x28\x32\x3a\x42]", "an ONNX model", _MODEL),
    (rb"version https://git-lfs", "a Git LFS pointer", "Run `git lfs pull`."),
    (rb"[fp]trt.?.?.?.?\0", "a TensorRT engine", _ASK_FOR_TEXT),
    (rb"\x7fELF|MZ.\0", "a program, a library or a core dump", _ASK_FOR_TEXT),
    (rb"\x93NUMPY", "a NumPy array", _ASK_FOR_TEXT),
    (rb"\x80[\x02-\x05]", "a Python pickle", _ASK_FOR_TEXT),
]
_CONTROL = re.compile(r"[\x01-\x06\x0e-\x1a\x1c-\x1f]")


def read_text(log: BinaryIO, refuse_other_files: bool = False) -> Iterator[str]:
    """Yield the text in pieces, which may end within a line."""
    chunks = _unpack(log)
    head = next(chunks, b"")
    if refuse_other_files:
        _require_text(head[:4096])
    pieces: Iterator[str] = webencodings.iter_decode(itertools.chain([head], chunks), "utf-8")[0]
    return pieces


def _require_text(head: bytes) -> None:
    for start, what, cure in _NOT_LOGS:
        if re.match(start, head, re.DOTALL):
            raise UsageError(f"This is {what}, not a log. {cure}")
    text = webencodings.decode(head, "utf-8")[0]
    if len(_CONTROL.findall(text)) > 2 + len(text) / 25:
        raise UsageError(f"This is a binary file, not a log. {_ASK_FOR_TEXT}")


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
