"""Fetches just the Git LFS files that a run needs, from the repository's own server, with no need for git-lfs."""

import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import requests

from trtbot.errors import RunnerError, UsageError
from trtbot.github.client.actions import ActionsJob
from trtbot.model.weights import is_inside
from trtbot.sources import downloads
from trtbot.sources.repository import basic_authorization

_POINTER = re.compile(rb"version https://git-lfs\S+\r?\noid sha256:([0-9a-f]{64})\r?\nsize (\d{1,18})\s*")
_LARGEST_POINTER = 1024
_LARGEST_BATCH = 100
_MEDIA_TYPE = "application/vnd.git-lfs+json"


def read_pointer(path: Path) -> tuple[str, int] | None:
    """Return the SHA-256 and size of the file that this one stands in for, if it is a pointer."""
    try:
        is_small = path.is_file() and path.stat().st_size <= _LARGEST_POINTER
        match = _POINTER.fullmatch(path.read_bytes()) if is_small else None
    except OSError:  # the check will say what is wrong with it
        return None
    return (match[1].decode(), int(match[2])) if match else None


class LfsClient:
    def __init__(self, job: ActionsJob, store: downloads.Downloads) -> None:
        self._endpoint = f"{job.repository_url}.git/info/lfs/objects/batch"
        self._headers = {"Accept": _MEDIA_TYPE, "Content-Type": _MEDIA_TYPE}
        if job.token:
            self._headers["Authorization"] = basic_authorization(job.token)
        self._store = store

    def fetch(self, root: Path, paths: Iterable[Path]) -> None:
        """Replace the pointers among these files with their content. Links that leave `root` are not followed."""
        inside = dict.fromkeys(path.resolve() for path in paths if is_inside(path, root))
        pointers = [(path, pointer) for path in inside if (pointer := read_pointer(path))]
        missing = [(path, pointer) for path, pointer in pointers if not self._store.restore(pointer[0], path)]
        for start in range(0, len(missing), _LARGEST_BATCH):
            batch = missing[start : start + _LARGEST_BATCH]
            offers = self._ask_for({pointer for _, pointer in batch})
            for path, (sha256, _) in batch:
                offer = offers.get(sha256, {})
                if not (download := offer.get("actions", {}).get("download")):
                    why = offer.get("error", {}).get("message", "it was not offered")
                    raise UsageError(f"Git LFS does not have {path.name} ({why}). Push it with `git lfs push`.")
                self._store.fetch(download["href"], sha256, path, download.get("header"))

    def _ask_for(self, pointers: set[tuple[str, int]]) -> dict[str, Any]:
        objects = [{"oid": sha256, "size": size} for sha256, size in pointers]
        question = {"operation": "download", "transfers": ["basic"], "objects": objects}
        for pause in (0.0, *downloads.RETRY_PAUSES):
            time.sleep(pause)
            try:
                reply = requests.post(self._endpoint, json=question, headers=self._headers, timeout=60)
                if reply.ok:
                    return {offer["oid"]: offer for offer in reply.json()["objects"]}
                trouble = f"{reply.status_code} {reply.text[:200]}"
                if reply.status_code < 500 and reply.status_code != 429:
                    break
            except requests.RequestException as error:
                trouble = type(error).__name__
        raise RunnerError(f"Git LFS would not serve the files ({trouble}). Is the repository's quota used up?")
