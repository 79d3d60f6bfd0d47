"""Writes to the comment and the check run. What GitHub refuses goes to the step summary, with the reason."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from trtbot.config.github import ACTIONS_BOT
from trtbot.github.client.actions import ActionsJob
from trtbot.github.client.api import ApiError
from trtbot.github.client.endpoints import Client
from trtbot.github.client.payloads import CheckRun
from trtbot.github.publish.annotations import annotations
from trtbot.github.publish.sticky import StickyComment
from trtbot.github.publish.views import View
from trtbot.github.state.commit_state import CommitState, merge, restore
from trtbot.github.state.plan import Revision
from trtbot.render.formats.templating import render_template

CHECK_NAME = "trtbot"
_PERMISSIONS = {"comment": "pull-requests: write", "check run": "checks: write", "issue": "issues: write"}


class Publisher:
    def __init__(
        self, job: ActionsJob, client: Client, revision: Revision, author: str, templates: Path | None
    ) -> None:
        self._job = job
        self._client = client
        self._revision = revision
        self._author = author
        self._templates = templates
        number = revision.pull_request
        self._comment = StickyComment(client, number, revision.commit, job.run_id, author) if number else None
        self._check_runs: list[CheckRun] = []
        self._stored: list[CommitState] = []
        self._opened: int | None = None  # in case `start` is interrupted before it returns
        self._refused: set[str] = set()  # what could not be written the last time that it was tried

    def stored_state(self) -> CommitState | None:
        """Read what every attempt on this commit has stored."""
        with suppress(ApiError):  # go on with what was read before, if anything
            runs = self._client.check_runs(self._revision.commit, CHECK_NAME)
            own = [run for run in runs if run.app is None or f"{run.app.slug}[bot]" in (ACTIONS_BOT, self._author)]
            states = [(run, state) for run in own if run.output and (state := restore(run.output.text))]
            self._check_runs = [run for run, _ in states]
            self._stored = [state for _, state in states]
        return merge(self._stored) if self._stored else None

    def blank_state(self) -> CommitState | None:
        """Stand in for a state that cannot be read, so that the next attempt still outranks those before it."""
        with suppress(ApiError):
            if attempt := self._comment.last_attempt() if self._comment else 0:
                return CommitState(attempt=attempt, first_attempt=attempt + 1)
        return None

    def start(self, state: CommitState) -> int | None:
        """Say what is being waited for. Return the id of the new check run, if it could be made."""
        view = self._view(state)
        self._opened = self._write_check_run(None, {"status": "in_progress", "output": view.check_output()})
        self._write_comment(view.comment(), view.state.attempt)
        return self._opened

    def show_progress(self, state: CommitState, investigating: bool) -> None:
        if self._comment and "comment" not in self._refused:
            self.stored_state()
            view = self._view(state, investigating=investigating)
            self._write_comment(view.comment(), view.state.attempt)

    def finish(self, state: CommitState, check_run: int | None, interrupted: bool = False) -> View:
        """Conclude the check run and write the report everywhere."""
        self.stored_state()
        view = self._view(state, interrupted=interrupted)
        notes = annotations(view.state)
        check_run = self._conclude(view, check_run or self._opened, notes)
        # Another attempt may have finished meanwhile. Whoever writes last looks again, so no lock is needed.
        self.stored_state()
        if (fresh := self._view(state, interrupted=interrupted)).state.progress != view.state.progress:
            self._conclude(view := fresh, check_run, [])
        self._job.add_summary(view.step_summary())
        self._job.set_outputs({"conclusion": view.conclusion})
        if "check run" in self._refused:
            for note in notes[:10]:  # as many as a step may have
                self._job.announce("error", f"{note['path']}: {note['message']}")
        return view

    def decline(
        self, title: str, markdown: str, conclusion: str, comment: bool = True, check_run: int | None = None
    ) -> None:
        """Conclude a check run that has no results, and say why."""
        output = {"title": title, "summary": markdown}
        self._write_check_run(check_run, {"status": "completed", "conclusion": conclusion, "output": output})
        self._job.set_outputs({"conclusion": conclusion})
        self._write_comment(markdown, create=comment)
        self._job.add_summary(markdown)

    def reply(self, to_comment: int | str, markdown: str) -> None:
        self._job.add_summary(markdown)
        if number := self._revision.pull_request:
            with self._falling_back("comment"):
                self._client.add_comment(number, f"<!-- trtbot:reply {to_comment} -->\n{markdown}", self._author)

    def keep_issue(self, marker: str, title: str, body: str, is_open: bool) -> None:
        """Open, update or close the issue whose body starts with `marker`."""
        with self._falling_back("issue"):
            issue = self._client.own_issue(marker, self._author)
            if issue and is_open:
                self._client.edit_issue(issue.number, title=title, body=body)
            elif issue:
                self._client.edit_issue(issue.number, body=body, state="closed", state_reason="completed")
            elif is_open:
                self._client.add_issue(title, body, self._author)

    @contextmanager
    def _falling_back(self, what: str) -> Iterator[None]:
        """Survive GitHub's refusal to write `what`, and explain it once."""
        try:
            yield
        except ApiError as error:
            if what not in self._refused:
                self._refused.add(what)
                permission = _PERMISSIONS[what] if error.forbidden else None
                why = render_template("replies/refused.md.j2", None, what=what, error=error, permission=permission)
                self._job.add_summary(why)
                self._job.announce("warning", f"Could not write the {what}; see the summary. {error}")
        else:
            self._refused.discard(what)

    def _conclude(self, view: View, check_run: int | None, notes: list[dict[str, Any]]) -> int | None:
        fields, output = {"status": "completed", "conclusion": view.conclusion}, view.check_output()
        check_run = self._write_check_run(check_run, {**fields, "output": {**output, "annotations": notes}})
        # GitHub goes by the newest check run. If a later attempt finished first, its verdict lacks our rows.
        newest = self._check_runs[-1] if self._check_runs else None
        if newest and check_run and newest.id > check_run and newest.status == "completed":
            self._write_check_run(newest.id, {**fields, "output": output})
        is_news = not view.is_empty or view.state.asked_by is not None
        self._write_comment(view.comment(), view.state.attempt, create=is_news)
        return check_run

    def _view(self, state: CommitState, **flags: bool) -> View:
        return View(merge([state, *self._stored]), self._revision, self._templates, **flags)

    def _write_comment(self, markdown: str, attempt: int = 0, create: bool = True) -> None:
        if self._comment:
            with self._falling_back("comment"):
                self._comment.write(markdown, attempt, create)

    def _write_check_run(self, check_run: int | None, fields: dict[str, Any]) -> int | None:
        if self._revision.scheduled:  # it reports in an issue, and leaves the commit's own verdict alone
            return None
        with self._falling_back("check run"):
            if check_run is not None:
                self._client.edit_check_run(check_run, fields)
                return check_run
            identity = {"name": CHECK_NAME, "head_sha": self._revision.commit, "external_id": secrets.token_hex(8)}
            link = {"details_url": self._job.run_url} if self._job.run_url else {}
            return self._client.add_check_run({**identity, **link, **fields}).id
        return None
