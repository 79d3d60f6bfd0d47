"""Runs git. Any command may reach the network, since a partial clone fetches files as it needs them."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from trtbot.errors import RunnerError

# Inside a git hook these point at the user's repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")
RETRY_PAUSES = (1.0, 4.0, 16.0)
SILENT_SECONDS = 75
_OUTAGE = re.compile(
    r"(?:returned error:|HTTP) (?:5\d\d|408|429)|Could not resolve host|Failed to connect|Empty reply|too slow"
    r"|early EOF|Connection (?:reset|refused|timed out)|RPC failed; curl|unexpected disconnect|Recv failure"
)


class GitUnreachableError(RunnerError):
    """The server could not be reached or did not answer, which says nothing about what it holds."""


def git(
    folder: Path, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, timeout: float = 300
) -> bytes:
    import tenacity  # slow to import, and most checks never run git

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(GitUnreachableError),
        wait=tenacity.wait_chain(*map(tenacity.wait_fixed, RETRY_PAUSES)),
        stop=tenacity.stop_after_attempt(len(RETRY_PAUSES) + 1) | tenacity.stop_after_delay(1.5 * SILENT_SECONDS),
        reraise=True,
    )(_run, folder, arguments, stdin, env or {}, timeout)


def _run(folder: Path, arguments: Sequence[str], stdin: bytes, env: Mapping[str, str], timeout: float) -> bytes:
    inherited = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    stall = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": str(SILENT_SECONDS)}
    variables = {**stall, **inherited, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", **env}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, input=stdin, capture_output=True, env=variables, timeout=timeout
        )
    except subprocess.TimeoutExpired as error:
        raise GitUnreachableError(f"git {arguments[0]} did not end within {error.timeout:.0f} seconds.") from error
    except OSError as error:
        raise RunnerError(f"git cannot be started: {error.strerror}.") from error
    if done.returncode:
        message = re.sub(r"//[^/\s]*@", "//", done.stderr.decode(errors="replace"))  # an address may hold a token
        kind = GitUnreachableError if _OUTAGE.search(message) else RunnerError
        raise kind(f"git {arguments[0]} failed: {' '.join(message.split())[:500]}")
    return done.stdout


def ask_git(folder: Path, *arguments: str, env: Mapping[str, str] | None = None) -> str | None:
    """Return git's answer, or None if it has none."""
    try:
        return os.fsdecode(git(folder, *arguments, env=env)).strip() or None
    except RunnerError:
        return None


def head_commit(checkout: Path, env: Mapping[str, str] | None = None) -> str | None:
    return ask_git(checkout, "rev-parse", "--verify", "HEAD", env=env)


def origin_url(checkout: Path, env: Mapping[str, str] | None = None) -> str | None:
    """Return the checkout's `origin` in a form that works from any folder."""
    url = ask_git(checkout, "remote", "get-url", "origin", env=env)
    return url if url is None or ":" in url else str((checkout / url).resolve())


def split_paths(listing: bytes) -> list[str]:
    """Read what git prints with `-z`."""
    return [os.fsdecode(path) for path in listing.split(b"\0") if path]
