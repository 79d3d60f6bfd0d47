"""The one comment that trtbot keeps on a pull request."""

import re
from contextlib import suppress

from trtbot.github.client.api import ApiError
from trtbot.github.client.endpoints import Client
from trtbot.github.client.payloads import Post

MARKER = "<!-- trtbot:report -->"
_WRITTEN_BY = re.compile(r"<!-- commit (\w+) run (\d+) attempt (\d+) -->")


class StickyComment:
    def __init__(self, client: Client, number: int, commit: str, run_id: int, author: str) -> None:
        self._client = client
        self._number = number
        self._commit = commit
        self._run_id = run_id
        self._author = author
        self._id: int | None = None

    def last_attempt(self) -> int:
        """Return the attempt on this commit that the comment shows, or 0."""
        writer = self._last_writer()
        return int(writer[3]) if writer and writer[1] == self._commit else 0

    def write(self, markdown: str, attempt: int, create: bool = True) -> None:
        """Post or edit the comment, unless the pull request has moved on to another commit."""
        body = f"{MARKER}\n<!-- commit {self._commit} run {self._run_id} attempt {attempt} -->\n{markdown}"
        if self._id is None and (comment := self._find()):
            self._id = comment.id
        if (self._id is None and not create) or self._is_superseded():
            return
        if self._id is not None:
            try:
                self._client.edit_comment(self._id, body)
                return
            except ApiError as error:
                if error.status != 404:  # otherwise somebody has deleted it
                    raise
        self._post(body)

    def _post(self, body: str) -> None:
        """Two runs that start together can both post. Each looks again, and they share the earlier comment."""
        self._id = self._client.add_comment(self._number, body, self._author).id
        with suppress(ApiError):
            if (first := self._find()) and first.id != self._id:
                self._id = first.id
                self._client.edit_comment(first.id, body)

    def _find(self) -> Post | None:
        comments = self._client.own_comments(self._number, MARKER, self._author)
        for twin in comments[1:]:
            with suppress(ApiError):
                self._client.delete_comment(twin.id)
        return comments[0] if comments else None

    def _last_writer(self) -> re.Match[str] | None:
        comment = self._find()
        return _WRITTEN_BY.search(comment.body or "") if comment else None

    def _is_superseded(self) -> bool:
        try:
            return self._client.pull_request(self._number).head.sha != self._commit
        except ApiError:
            # With the head unknown, go by who wrote last: run ids only grow.
            writer = self._last_writer()
            return writer is not None and writer[1] != self._commit and int(writer[2]) > self._run_id
