"""Fetches just the Git LFS files that a run needs, from the repository's own server, with no need for git-lfs."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from trtbot.config.project import Project
from trtbot.errors import RunnerError, UsageError
from trtbot.model.weights import is_inside
from trtbot.sources.discovery import FoundModel
from trtbot.sources.downloads import Downloads
from trtbot.sources.files import companions_of
from trtbot.sources.remote import Remote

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


def bring(project: Project, model: FoundModel, downloads: Downloads) -> None:
    if downloads.remote:
        replace_pointers(project.root, [model.path], downloads)  # first, since it names its weights
        replace_pointers(project.root, companions_of(project.root, model), downloads)


def replace_pointers(root: Path, paths: Iterable[Path], downloads: Downloads) -> None:
    """Replace the pointers among these files with their content. Links that leave `root` are not followed."""
    if not downloads.remote:
        return
    inside = dict.fromkeys(path.resolve() for path in paths if is_inside(path, root))
    pointers = [(path, pointer) for path in inside if (pointer := read_pointer(path))]
    missing = [(path, pointer) for path, pointer in pointers if not downloads.restore(pointer[0], path)]
    for start in range(0, len(missing), _LARGEST_BATCH):
        batch = missing[start : start + _LARGEST_BATCH]
        offers = _ask_for(downloads.remote, {pointer for _, pointer in batch})
        for path, (sha256, _) in batch:
            offer = offers.get(sha256, {})
            if not (download := offer.get("actions", {}).get("download")):
                why = offer.get("error", {}).get("message", "it was not offered")
                raise UsageError(f"Git LFS does not have {path.name} ({why}). Push it with `git lfs push`.")
            downloads.fetch(download["href"], sha256, path, download.get("header"))


def _ask_for(remote: Remote, pointers: set[tuple[str, int]]) -> dict[str, Any]:
    from trtbot.sources.http import post_json

    objects = [{"oid": sha256, "size": size} for sha256, size in pointers]
    question = {"operation": "download", "transfers": ["basic"], "objects": objects}
    headers = {"Accept": _MEDIA_TYPE, "Content-Type": _MEDIA_TYPE, **remote.headers}
    try:
        answer = post_json(f"{remote.url}.git/info/lfs/objects/batch", headers, question, "The request to Git LFS")
    except RunnerError as error:
        raise RunnerError(f"{error} Is the repository's quota used up?") from None
    return {offer["oid"]: offer for offer in answer.get("objects", [])}
