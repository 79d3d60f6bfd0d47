"""Records as one line of safe characters, for a job's output or a check run's text."""

import base64
import zlib
from typing import TypeVar

from trtbot.results import Record

_Record = TypeVar("_Record", bound=Record)
_LARGEST_UNPACKED = 64 * 2**20


def pack(record: Record) -> str:
    return base64.b64encode(zlib.compress(record.model_dump_json(exclude_defaults=True).encode(), 9)).decode()


def unpack(packed: str, kind: type[_Record]) -> _Record:
    """Raise ValueError if `packed` is damaged or holds something else."""
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(packed), _LARGEST_UNPACKED)
    except zlib.error as error:
        raise ValueError(str(error)) from error
    return kind.model_validate_json(content)
