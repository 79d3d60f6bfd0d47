"""Where a history's files are kept. Files are only ever added, under names that no other writer uses."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from trtbot.errors import RunnerError

LARGEST_FILE = 32 * 2**20


class Storage(Protocol):
    def names(self, folder: str) -> list[str]:
        """Return the paths of all files beneath a folder, from the storage's root, in any order."""

    def read(self, names: Sequence[str]) -> list[bytes | None]:
        """Return each file's content, or None where it cannot be read."""

    def add(self, files: Mapping[str, bytes]) -> None:
        """Store new files. A reader never sees part of one, nor a later one without the earlier ones."""


class Folder:
    """A history in a local or shared folder."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def names(self, folder: str) -> list[str]:
        found = []
        for parent, _, files in os.walk(self._root / folder):
            prefix = Path(parent).relative_to(self._root).as_posix()
            found += [f"{prefix}/{name}" for name in files if not name.startswith(".")]
        return found

    def read(self, names: Sequence[str]) -> list[bytes | None]:
        return [_read(self._root / name) for name in names]

    def add(self, files: Mapping[str, bytes]) -> None:
        try:
            for name, content in files.items():
                path = self._root / name
                path.parent.mkdir(parents=True, exist_ok=True)
                partial = path.with_name(f".{path.name}")
                partial.write_bytes(content)
                partial.replace(path)
        except OSError as error:
            raise RunnerError(f"Cannot write to the history in {self._root}: {error.strerror}.") from error


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size <= LARGEST_FILE else None
    except OSError:
        return None
