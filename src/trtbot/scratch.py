"""Scratch folders that the next run removes if their own was killed."""

import contextlib
import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

# Its owner holds a lock on this file, which the kernel lifts however the owner ends.
_LOCK_NAME = ".trtbot-scratch"


@contextlib.contextmanager
def scratch_folder(parent: Path | None = None, prefix: str = "trtbot-") -> Iterator[Path]:
    parent = parent or Path(tempfile.gettempdir())
    sweep(parent, prefix)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
    try:
        with (folder / f"{_LOCK_NAME}-new").open("w") as lock:
            with contextlib.suppress(OSError):  # on a file system without locks, the folder is just never swept
                fcntl.flock(lock, fcntl.LOCK_EX)
                Path(lock.name).rename(folder / _LOCK_NAME)
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path, prefix: str) -> None:
    for folder in parent.glob(f"{prefix}*"):
        with contextlib.suppress(OSError), (folder / _LOCK_NAME).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(folder, ignore_errors=True)
