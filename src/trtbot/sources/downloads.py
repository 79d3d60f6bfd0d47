"""Files that are fetched by their SHA-256: models that the config gives by URL, and Git LFS objects."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from trtbot.config import Limits
from trtbot.config.project import Project
from trtbot.errors import RunnerError, UsageError
from trtbot.model.files import file_digest
from trtbot.model.weights import is_inside
from trtbot.resources import cache_folder
from trtbot.results import Record
from trtbot.runner.cache import Cache
from trtbot.scratch import scratch_folder
from trtbot.sources.discovery import FoundModel
from trtbot.sources.remote import Remote


class Downloads:
    """Keeps what it fetched in the cache, so that a runner downloads each file once."""

    def __init__(self, limits: Limits, remote: Remote | None = None, write_cache: bool = True) -> None:
        self.remote = remote
        self._limits = limits
        self._cache = Cache(cache_folder(), write=write_cache, for_any_code=True)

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
        from trtbot.sources.http import download

        with _draft_of(destination) as draft:
            received = download(url, headers, draft, destination.name, self._limits)
            if received != sha256:
                raise UsageError(f"The download of {destination.name} has the SHA-256 {received}, and not {sha256}.")
            self._cache.store(f"download {sha256}", Record(), [draft])
            draft.replace(destination)
        self._cache.prune(self._limits.cache_size)


def bring(project: Project, model: FoundModel, downloads: Downloads) -> None:
    """Make sure that a model which has a `url` is at its path."""
    url, sha256 = model.entry.url, model.entry.sha256
    if not url or not sha256:
        return
    from trtbot.sources.http import require_allowed_host

    require_allowed_host(url, project.config.download_hosts)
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


@contextmanager
def _draft_of(destination: Path) -> Iterator[Path]:
    """Yield a path on the same disk, so that the file appears whole or not at all."""
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(destination.parent, ".trtbot-") as folder:
            yield folder / "content"
    except OSError as error:
        raise RunnerError(f"Cannot write {destination.name}: {error.strerror}.") from error
