"""Notices a file that changes between being hashed and being used, as in a `git checkout` or a new export."""

from pathlib import Path

from trtbot.errors import RunnerError


class Stamps:
    """Make it before the files are hashed, and verify it before anything is stored under that hash."""

    def __init__(self, *files: Path) -> None:
        self._seen: dict[Path, object] = {}
        self.add(*files)

    def add(self, *files: Path) -> None:
        self._seen |= {file: _stamp(file) for file in files}

    def verify(self) -> None:
        for file, stamp in self._seen.items():
            if _stamp(file) != stamp:
                raise RunnerError(f"{file.name} changed while it was being checked. Check it again.")


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
