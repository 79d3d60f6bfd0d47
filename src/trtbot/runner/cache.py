"""A content-addressed store of raw outcomes. It only ever saves time: any trouble with it is a miss."""

import contextlib
import functools
import hashlib
import importlib.metadata
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import to_jsonable_python

from trtbot.model.files import file_digest
from trtbot.resources import PACKAGE_FOLDER
from trtbot.results import Record
from trtbot.scratch import scratch_folder, sweep

_Stored = TypeVar("_Stored", bound=Record)
_MANIFEST = "manifest.json"
_RECORD = "record.json"
_RUN_MARKER = ".trtbot-run"
_DRAFT_PREFIX = ".trtbot-"
_ENTRY_NAME = re.compile("[0-9a-f]{64}")


def digest_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(to_jsonable_python(parts), sort_keys=True).encode()).hexdigest()


@functools.cache
def code_digest() -> str:
    """Identify what converts and inspects graphs. The Action is pinned by commit, so a version number would not do."""
    digest = hashlib.sha256(" ".join(map(importlib.metadata.version, ("onnx", "onnx-ir"))).encode())
    for folder, folders, files in os.walk(PACKAGE_FOLDER):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            if name.endswith((".py", ".yaml")):
                digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()


class Cache:
    """Each entry is a folder: a record, its files, and a manifest of their digests. It appears by one rename."""

    def __init__(self, root: Path, *, read: bool = True, write: bool = True, for_any_code: bool = False) -> None:
        self._for_any_code = for_any_code  # as downloads are, which go by their content
        self._entries = root / "entries"
        self._runs = root / "runs"
        self._read = read
        self._write = write
        self._has_grown = False

    @property
    def has_nothing_to_give(self) -> bool:
        return not self._read or not os.path.isdir(self._entries)  # noqa: PTH112 - which also takes a refusal for a no

    def fetch(self, key: str, record_type: type[_Stored], folder: Path | None = None) -> _Stored | None:
        """Return an entry's record, and copy its files to `folder`, where no other run's pruning can take them."""
        entry = self._entry(key)
        if not self._read or not entry.is_dir():
            return None
        try:
            manifest = json.loads((entry / _MANIFEST).read_bytes())
            if _RECORD not in manifest or any(file_digest(entry / name) != manifest[name] for name in manifest):
                raise ValueError("damaged entry")
            record = record_type.model_validate_json((entry / _RECORD).read_bytes())
            if folder:
                for name in manifest.keys() - {_RECORD}:
                    shutil.copyfile(entry / name, folder / name)
        except (OSError, ValueError, TypeError, AttributeError):
            self.discard(key)
            return None
        with contextlib.suppress(OSError):
            os.utime(entry)
        return record

    def store(self, key: str, record: Record, files: Iterable[Path] = ()) -> None:
        if not self._write:
            return
        with contextlib.suppress(OSError):
            self._entries.mkdir(parents=True, exist_ok=True)
            with scratch_folder(self._entries, _DRAFT_PREFIX) as staging:
                draft = staging / "new"
                draft.mkdir()
                (draft / _RECORD).write_text(record.model_dump_json(), encoding="utf-8")
                for file in files:
                    shutil.copyfile(file, draft / file.name)
                manifest = {file.name: file_digest(file) for file in draft.iterdir()}
                (draft / _MANIFEST).write_text(json.dumps(manifest))
                with contextlib.suppress(FileNotFoundError):
                    self._entry(key).rename(staging / "old")
                draft.rename(self._entry(key))
                self._has_grown = True

    def discard(self, key: str) -> None:
        if self._write:
            shutil.rmtree(self._entry(key), ignore_errors=True)

    def new_run_folder(self) -> Path:
        """Return a folder for the files that a run hands over when it has no `--out`. It is pruned like an entry."""
        self._has_grown = True
        try:
            self._runs.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=self._runs))
            (folder / _RUN_MARKER).touch()
            return folder
        except OSError:
            return Path(tempfile.mkdtemp(prefix="trtbot-"))

    def prune(self, size_limit: int, spare: Path | None = None) -> None:
        """Delete the least recently used entries beyond the limit. The cache may share its folder with other files."""
        if not self._has_grown:
            return
        sweep(self._entries, _DRAFT_PREFIX)
        entries = (folder for folder in self._entries.glob("*") if _ENTRY_NAME.fullmatch(folder.name))
        folders = []
        for folder in (*entries, *(marker.parent for marker in self._runs.glob(f"*/{_RUN_MARKER}"))):
            with contextlib.suppress(OSError):
                size = sum(file.stat().st_size for file in folder.rglob("*"))
                folders.append((folder.stat().st_mtime, size, folder))
        total = 0
        for _, size, folder in sorted(folders, reverse=True):
            total += size
            if folder != spare and total > size_limit:
                shutil.rmtree(folder, ignore_errors=True)

    def _entry(self, key: str) -> Path:
        return self._entries / digest_of(key, None if self._for_any_code else code_digest())
