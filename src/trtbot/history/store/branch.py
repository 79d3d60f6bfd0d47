"""A history on an orphan branch. All work happens in a bare repository in the cache, never in the user's checkout."""

import hashlib
import io
import shutil
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import tenacity
from filelock import FileLock

from trtbot.errors import RunnerError, UsageError
from trtbot.git import GitUnreachableError, ask_git, git, origin_url, split_paths
from trtbot.history.store.storage import LARGEST_FILE
from trtbot.resources import cache_folder

# Marks a branch as a history, so that a slip in the config cannot put records on `main`.
_MARKER = "TRTBOT_HISTORY.md"
_MARKER_TEXT = b"trtbot records its results on this branch. `trtbot history` shows them.\n"
_PUSH_SECONDS = 180
_MOST_REFUSALS = 4


class Branch:
    def __init__(self, remote: str, branch: str, env: Mapping[str, str] | None = None) -> None:
        self._remote = remote
        self._branch = branch
        self._ref = f"refs/heads/{branch}"
        self._env = dict(env or {})
        self._mirror = cache_folder() / "history" / hashlib.sha256(f"{remote} {branch}".encode()).hexdigest()[:16]

    def names(self, folder: str) -> list[str]:
        if self._tip is None:
            return []
        return split_paths(self._git("ls-tree", "-r", "-z", "--name-only", self._tip, "--", f"{folder}/"))

    def read(self, names: Sequence[str]) -> list[bytes | None]:
        requests = "".join(f"{self._tip}:{name}\n" for name in names)
        replies = io.BytesIO(self._git("cat-file", "--batch", stdin=requests.encode()))
        return [_next_blob(replies) for _ in names]

    def add(self, files: Mapping[str, bytes]) -> None:
        """Commit on the branch's tip and push. Whoever loses a race does so again on the new tip."""
        refusals = 0  # in a row, and not counting lost races

        def push(is_repeat: bool) -> None:
            nonlocal refusals
            refusals += 1
            if is_repeat and (tip := self._fetch()) != self._tip:
                self._tip, refusals = tip, 1
                if self.read([next(iter(files))]) != [None]:
                    return  # the last push went through, and only its reply was lost
            commit = self._commit(self._tip, files)
            self._git("push", "--no-verify", "--", self._remote, f"{commit}:{self._ref}")
            self._tip = commit

        for attempt in tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(RunnerError),
            wait=tenacity.wait_random_exponential(0.2, max=3),
            stop=lambda state: refusals == _MOST_REFUSALS or (state.seconds_since_start or 0) > _PUSH_SECONDS,
            reraise=True,
        ):
            with attempt:
                push(is_repeat=attempt.retry_state.attempt_number > 1)

    @cached_property
    def _tip(self) -> str | None:
        return self._fetch()

    def _fetch(self) -> str | None:
        """Fetch the branch's newest commit, which holds every record. Return None if there is no branch yet."""
        with self._lock():
            try:
                tip = self._update_mirror()
            except RunnerError as error:
                if isinstance(error.__cause__, GitUnreachableError):
                    raise
                shutil.rmtree(self._mirror, ignore_errors=True)  # a kill may have left it damaged or locked
                tip = self._update_mirror()
        if tip is None:
            return None
        if not self._git("ls-tree", tip, "--", _MARKER):
            raise UsageError(
                f"The branch '{self._branch}' holds other files than trtbot's history. "
                "Set `history.branch` to a name that is not in use, such as trtbot-history."
            )
        return tip

    def _update_mirror(self) -> str | None:
        if not (self._mirror / "HEAD").exists():
            self._mirror.mkdir(exist_ok=True)
            self._git("init", "--quiet", "--bare", "--template=")
        (self._mirror / "refs/pending.lock").unlink(missing_ok=True)  # a killed commit's, which no fetch would notice
        listed = self._git("ls-remote", "--", self._remote, self._ref).decode(errors="replace").split()
        if self._ref not in listed:
            return None
        self._git("fetch", "--quiet", "--no-tags", "--depth=1", "--", self._remote, f"+{self._ref}:refs/fetched")
        return self._git("rev-parse", "refs/fetched").decode().strip()

    def _commit(self, parent: str | None, files: Mapping[str, bytes]) -> str:
        header = f"commit refs/pending\ncommitter trtbot <trtbot@localhost> {int(time.time())} +0000\n"
        stream = [header.encode(), _data(b"Record a run\n"), f"from {parent}\n".encode() if parent else b""]
        for name, content in {_MARKER: _MARKER_TEXT, **files}.items():
            stream += [f"M 100644 inline {name}\n".encode(), _data(content)]
        with self._lock():
            self._git("fast-import", "--quiet", "--force", stdin=b"".join(stream))
            return self._git("rev-parse", "refs/pending").decode().strip()

    def _lock(self) -> FileLock:
        # Apart from the mirrors, since a damaged one is deleted while its lock is held.
        locks = self._mirror.parent.with_name("history-locks")
        try:
            self._mirror.mkdir(parents=True, exist_ok=True)
            locks.mkdir(exist_ok=True)
        except OSError as error:
            raise RunnerError(f"Cannot write to {self._mirror}: {error.strerror}.") from error
        return FileLock(locks / self._mirror.name)

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        try:
            return git(self._mirror, *arguments, stdin=stdin, env={**self._env, "GIT_DIR": str(self._mirror)})
        except RunnerError as error:
            raise RunnerError(f"Cannot use the history branch '{self._branch}': {error}") from error


def default_remote(checkout: Path) -> str:
    """Return the checkout's `origin`, or the repository itself if it has none."""
    repository = ask_git(checkout, "rev-parse", "--show-toplevel")
    if repository is None:
        raise UsageError(f"`history.branch` needs a git repository, and {checkout} is not in one.")
    return origin_url(Path(repository)) or repository


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _next_blob(replies: io.BytesIO) -> bytes | None:
    """Read one reply of `git cat-file --batch`."""
    header = replies.readline().split()
    if header[-1] == b"missing":
        return None
    content = replies.read(int(header[2]) + 1)[:-1]
    return content if header[1] == b"blob" and len(content) <= LARGEST_FILE else None
