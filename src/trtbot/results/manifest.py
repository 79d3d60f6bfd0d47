"""The `manifest.json` that `trtbot build` writes beside an engine. It is stored data, so keys are only ever added."""

from typing import Any

from trtbot.resources import VERSION
from trtbot.results.base import Record
from trtbot.results.report import Result

MANIFEST_VERSION = 1


class Manifest(Record):
    schema_version: int = MANIFEST_VERSION
    trtbot: str = VERSION
    engine_sha256: str | None = None  # None if the job failed, and so left no engine
    files: dict[str, str] = {}  # the SHA-256 of each file that was written with it
    settings: dict[str, Any] = {}  # the model's entry, with what its deployment file adds
    result: Result
