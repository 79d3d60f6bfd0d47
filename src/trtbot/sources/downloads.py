"""Files that are fetched by their SHA-256: models that the config gives by URL, and Git LFS objects."""

import hashlib
import logging
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import requests
from urllib3.util import parse_url

from trtbot.config import Limits
from trtbot.config.project import Project
from trtbot.errors import RunnerError, UsageError
from trtbot.model.files import file_digest
from trtbot.model.weights import is_inside
from trtbot.resources import cache_folder
from trtbot.results import Record
from trtbot.runner.cache import Cache
from trtbot.sources.discovery import FoundModel

RETRY_PAUSES = (1.0, 4.0, 16.0)
_PROGRESS_SECONDS = 10

_log = logging.getLogger(__name__)


class Downloads:
    """Keeps what it fetched in the cache, so that a runner downloads each file once."""

    def __init__(self, limits: Limits, write_cache: bool = True) -> None:
        self._limits = limits
        self._cache = Cache(cache_folder(), write=write_cache)

    def holds(self, sha256: str) -> bool:
        return self._cache.fetch(f"download {sha256}", Record) is not None

    def restore(self, sha256: str, destination: Path) -> bool:
        """Copy a file from the cache, if it is there and whole."""
        with _draft_of(destination) as draft:
            if self._cache.fetch(f"download {sha256}", Record, draft.parent) is None:
                return False
            draft.replace(destination)
            return True

    def fetch(self, url: str, sha256: str, destination: Path, headers: Mapping[str, str] | None = None) -> None:
        """Raise UsageError if the address or the digest is wrong, and RunnerError if the network is."""
        with _draft_of(destination) as draft:
            received = self._receive_with_retries(url, headers, draft, destination.name)
            if received != sha256:
                raise UsageError(f"The download of {destination.name} has the SHA-256 {received}, and not {sha256}.")
            self._cache.store(f"download {sha256}", Record(), [draft])
            draft.replace(destination)
        self._cache.prune(self._limits.cache_size)

    def _receive_with_retries(self, url: str, headers: Mapping[str, str] | None, path: Path, name: str) -> str:
        pauses = iter(RETRY_PAUSES)
        while True:
            try:
                return self._receive(url, headers, path, name)
            except requests.RequestException as error:
                # Not the error's own text, which may hold a signed address.
                status = None if error.response is None else error.response.status_code
                if status and status < 500 and status not in (408, 429):
                    raise UsageError(f"Cannot download {name}: the server answered {status}.") from None
                if (pause := next(pauses, None)) is None:
                    raise RunnerError(f"Cannot download {name}: {status or type(error).__name__}.") from None
                _log.info("The download of %s failed. Trying again.", name)
                time.sleep(pause)

    def _receive(self, url: str, headers: Mapping[str, str] | None, path: Path, name: str) -> str:
        digest, size, shown_at = hashlib.sha256(), 0, time.monotonic()
        _log.info("Downloading %s", name)
        with requests.get(url, headers=headers, stream=True, timeout=60) as reply, path.open("wb") as file:
            reply.raise_for_status()
            for block in reply.iter_content(2**20):
                size += file.write(block)
                digest.update(block)
                if size > self._limits.file_size:
                    raise UsageError(f"The download of {name} is larger than `limits.file_size`.")
                if time.monotonic() - shown_at > _PROGRESS_SECONDS:
                    _log.info("Downloading %s: %d MiB so far", name, size // 2**20)
                    shown_at = time.monotonic()
        return digest.hexdigest()


def download_model(project: Project, model: FoundModel, downloads: Downloads) -> None:
    """Make sure that a model which has a `url` is at its path."""
    url, sha256 = model.entry.url, model.entry.sha256
    if not url or not sha256:
        return
    _require_allowed_host(url, project.config.download_hosts)
    if not is_inside(model.path, project.root):
        raise UsageError(f"{model.name} is outside the project, so nothing is downloaded to it.")
    if model.path.exists():
        present = file_digest(model.path) if model.path.is_file() else None
        if present == sha256:
            return
        if not present or not downloads.holds(present):  # an earlier download may go, but not the user's own file
            raise UsageError(f"{model.name} exists, but has not the `sha256` in the config. Remove it, or the `url`.")
    if not downloads.restore(sha256, model.path):
        downloads.fetch(url, sha256, model.path)


def _require_allowed_host(url: str, hosts: list[str]) -> None:
    try:
        address = parse_url(url)  # the parser that will make the connection
    except ValueError as error:
        raise UsageError(f"`{url}` is not a web address.") from error
    allowed = {host.lower() for host in hosts}
    if address.scheme not in ("http", "https") or not allowed & {address.host, address.netloc}:
        raise UsageError(
            f"`{url}` is not on a host in `download_hosts`. On a pull request, that list is the base branch's."
        )


@contextmanager
def _draft_of(destination: Path) -> Iterator[Path]:
    """Yield a path on the same disk, so that the file appears whole or not at all."""
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".trtbot-", dir=destination.parent) as folder:
            yield Path(folder) / "content"
    except OSError as error:
        raise RunnerError(f"Cannot write {destination.name}: {error.strerror}.") from error
