"""Requests for files, each with a timeout and retries. `requests` is slow to import, so import this module late."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import requests
import tenacity
from urllib3.util import parse_url

from trtbot.activity import doing
from trtbot.config import Limits
from trtbot.errors import RunnerError, UsageError

RETRY_PAUSES = (1.0, 4.0, 16.0)
_SILENT_SECONDS = 60

_Value = TypeVar("_Value")
_log = logging.getLogger(__name__)


def download(url: str, headers: Mapping[str, str] | None, path: Path, name: str, limits: Limits) -> str:
    """Write the file to `path`, and return its SHA-256."""

    def receive() -> str:
        digest, size, deadline = hashlib.sha256(), 0, time.monotonic() + limits.timeout
        with requests.get(url, headers=headers, stream=True, timeout=_SILENT_SECONDS) as reply:
            reply.raise_for_status()
            with path.open("wb") as file, _progress(name, reply.headers.get("Content-Length", "")) as show:
                for block in reply.iter_content(2**18):
                    size += file.write(block)
                    digest.update(block)
                    show(size)
                    if size > limits.file_size:
                        raise UsageError(f"The download of {name} is larger than `limits.file_size`.")
                    if time.monotonic() > deadline:
                        raise RunnerError(f"The download of {name} took longer than `limits.timeout`.")
        return digest.hexdigest()

    try:
        return _with_retries(receive, f"The download of {name}")
    except requests.RequestException as error:
        is_refusal = error.response is not None and not _may_pass(error)
        raise (UsageError if is_refusal else RunnerError)(f"Cannot download {name}: {_describe(error)}.") from None


def post_json(url: str, headers: Mapping[str, str], question: object, what: str) -> Any:
    def ask() -> Any:
        reply = requests.post(url, json=question, headers=headers, timeout=_SILENT_SECONDS)
        reply.raise_for_status()
        return reply.json()

    try:
        return _with_retries(ask, what)
    except requests.RequestException as error:
        said = "" if error.response is None else f" ({' '.join(error.response.text[:200].split())})"
        raise RunnerError(f"{what} failed: {_describe(error)}{said}.") from None


def require_allowed_host(url: str, hosts: list[str]) -> None:
    try:
        address = parse_url(url)  # the parser that will make the connection
    except ValueError as error:
        raise UsageError(f"`{url}` is not a web address.") from error
    allowed = {host.lower() for host in hosts}
    if address.scheme not in ("http", "https") or not allowed & {address.host, address.netloc}:
        raise UsageError(
            f"`{url}` is not on a host in `download_hosts`. On a pull request, that list is the base branch's."
        )


def _with_retries(request: Callable[[], _Value], what: str) -> _Value:
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        wait=tenacity.wait_chain(*map(tenacity.wait_fixed, RETRY_PAUSES)),
        stop=tenacity.stop_after_attempt(len(RETRY_PAUSES) + 1),
        before_sleep=lambda _: _log.info("%s failed. Trying again.", what),
        reraise=True,
    )(request)


def _may_pass(error: BaseException) -> bool:
    if not isinstance(error, requests.RequestException):
        return False
    return error.response is None or error.response.status_code >= 500 or error.response.status_code in (408, 429)


def _describe(error: requests.RequestException) -> str:
    """Not the error's own text, which may hold a signed address."""
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection could be made. Is the server's certificate trusted? Run `trtbot doctor`"
    return type(error).__name__ if error.response is None else f"the server answered {error.response.status_code}"


@contextmanager
def _progress(name: str, length: str) -> Iterator[Callable[[int], None]]:
    total = int(length) if length.isdecimal() else 0
    _log.info("Downloading %s%s", name, f" ({total / 2**20:,.1f} MiB)" if total else "")
    with doing(f"Downloading {name}", total) as download:

        def show(size: int) -> None:
            download.done, download.stage = size, f"{size / 2**20:,.0f} MiB"

        yield show
