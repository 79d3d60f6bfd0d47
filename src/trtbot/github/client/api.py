"""Requests to GitHub's REST API, repeated only where that is safe.

PyGithub's own retries repeat a POST, which duplicates comments, and never repeat a PATCH, so they are turned off.
"""

import itertools
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from http import HTTPStatus
from typing import Any, cast

import requests
import tenacity
from github import Auth, Github, GithubException

from trtbot.errors import RunnerError
from trtbot.resources import VERSION

TRIES = 4
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 120.0
_RATE_LIMIT_PAUSE_SECONDS = 60.0
_PAGE_SIZE = 100


class ApiError(RunnerError):
    """GitHub refused a request, or could not be reached (then `status` is None)."""

    def __init__(self, status: int | None, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(f"GitHub answered {status}: {detail}" if status else f"GitHub did not answer: {detail}")
        self.status = status
        self.rate_limit_pause = _rate_limit_pause(status, detail, headers or {})

    @property
    def forbidden(self) -> bool:
        return self.status in (401, 403) and self.rate_limit_pause is None

    @property
    def may_have_happened(self) -> bool:
        return self.status is None or (self.status >= 500 and self.status != HTTPStatus.NOT_IMPLEMENTED)

    @property
    def is_temporary(self) -> bool:
        return self.may_have_happened or self.rate_limit_pause is not None


class Api:
    def __init__(self, base_url: str, token: str) -> None:
        self._requester = Github(
            auth=Auth.Token(token) if token else None,
            base_url=base_url,
            user_agent=f"trtbot/{VERSION}",
            timeout=30,
            retry=0,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def get(self, path: str, **query: str | int) -> Any:
        return _persist(lambda: self._send("GET", path, query=query)[1])

    def pages(self, path: str, key: str | None = None, **query: str | int) -> Iterator[Any]:
        """Yield the items of every page. `key` names the list in a reply that is an object."""
        for page in itertools.count(1):
            paged = {**query, "per_page": _PAGE_SIZE, "page": page}
            headers, reply = _persist(partial(self._send, "GET", path, query=paged))
            yield from reply[key] if key else reply
            if 'rel="next"' not in headers.get("link", ""):
                return

    def write(self, verb: str, path: str, body: Any = None, done_already: Callable[[], Any] = lambda: None) -> Any:
        """Send a change. If its reply is lost, `done_already` may return the outcome, and so prevent a repeat."""
        return _persist(lambda: self._send(verb, path, body=body)[1], done_already)

    def _send(self, verb: str, path: str, query: dict[str, Any] | None = None, body: Any = None) -> tuple[Any, Any]:
        try:
            return self._requester.requestJsonAndCheck(verb, path, parameters=query, input=body)
        except GithubException as error:
            message = error.data.get("message") if isinstance(error.data, dict) else None
            raise ApiError(error.status, str(message or "no reason given")[:200], error.headers) from error
        except (requests.RequestException, ValueError) as error:  # ValueError: a reply that was cut short
            raise ApiError(None, type(error).__name__) from error


def _persist(send: Callable[[], Any], done_already: Callable[[], Any] = lambda: None) -> Any:
    may_have_happened = False

    def attempt() -> Any:
        nonlocal may_have_happened
        if may_have_happened and (outcome := done_already()) is not None:
            return outcome
        try:
            return send()
        except ApiError as error:
            may_have_happened = error.may_have_happened
            raise

    retry = tenacity.retry_if_exception(_is_worth_repeating)
    return tenacity.Retrying(retry=retry, wait=_pause, stop=tenacity.stop_after_attempt(TRIES), reraise=True)(attempt)


def _is_worth_repeating(error: BaseException) -> bool:
    return isinstance(error, ApiError) and error.is_temporary and (error.rate_limit_pause or 0) <= LONGEST_PAUSE_SECONDS


def _pause(state: tenacity.RetryCallState) -> float:
    asked = cast(ApiError, state.outcome and state.outcome.exception()).rate_limit_pause
    return tenacity.wait_exponential(FIRST_PAUSE_SECONDS)(state) if asked is None else asked


def _rate_limit_pause(status: int | None, detail: str, headers: Mapping[str, str]) -> float | None:
    """Return how long GitHub asks us to wait, or None if this is no rate limit."""
    if status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(0.0, int(headers["x-ratelimit-reset"]) + 1 - time.time())
    return _RATE_LIMIT_PAUSE_SECONDS if status == 429 or "rate limit" in detail.lower() else None
