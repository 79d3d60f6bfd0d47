"""Writes to the comment, the check run and the commit status. What GitHub refuses goes to the step summary."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from trtbot.errors import RunnerError
from trtbot.github.client.actions import ActionsJob
from trtbot.github.client.api import ApiError
from trtbot.github.client.endpoints import Client
from trtbot.github.publish.annotations import annotations
from trtbot.github.publish.check_runs import CHECK_NAME, StoredRun, blocked_twins, state_of, stored_runs
from trtbot.github.publish.sticky import StickyComment
from trtbot.github.publish.views import View
from trtbot.github.state.commit_state import CommitState, merge, store
from trtbot.github.state.plan import Revision
from trtbot.render.formats.escape import shorten
from trtbot.render.formats.templating import render_template

# GitHub may file a check run under a superseded workflow run, where it does not count. A status always counts, and it
# needs another name, since namesakes must both pass.
STATUS_NAME = "trtbot/verdict"
_STATUS_OF = {None: "pending", "success": "success", "neutral": "success", "cancelled": "error"}
_LONGEST_DESCRIPTION = 140
_PERMISSIONS = {
    "comment": "pull-requests: write",
    "check run": "checks: write",
    "commit status": "statuses: write",
    "issue": "issues: write",
}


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
        self._runs: list[StoredRun] = []
        self._twins: list[int] = []
        self._unread: ApiError | None = None  # why those two may be out of date
        self._opened: int | None = None  # in case `start` is interrupted before it returns
        self._refused: dict[str, ApiError] = {}  # what could not be written the last time that it was tried

    def stored_state(self) -> CommitState | None:
        """Read what every attempt on this pull request and commit has stored."""
        revision = self._revision
        try:
            self._runs = stored_runs(self._client, revision.commit, self._author)
            self._twins = blocked_twins(self._client, self._runs, revision.commit, revision.pull_request)
            self._unread = None
        except ApiError as error:  # go on with what was read before, if anything
            self._unread = error
        return None if revision.scheduled else state_of(self._runs, revision.pull_request)

    def state_before_push(self) -> CommitState | None:
        with suppress(ApiError):
            if self._revision.since:
                return state_of(stored_runs(self._client, self._revision.since, self._author), None)
        return None

    @property
    def why_unpublished(self) -> str | None:
        """A job must fail if its verdict is not where a branch's rules look for it, so that somebody runs it again."""
        errors = [self._refused[what] for what in ("check run", "commit status") if what in self._refused]
        # A workflow may lack the permission for one of them, which it then cannot require either.
        if len(errors) == 2 or any(not error.forbidden and error.status != 404 for error in errors):
            return f"The verdict could not be published. {errors[0]}. Run this job again."
        return None

    def require_published(self) -> None:
        if self.why_unpublished:
            raise RunnerError(self.why_unpublished)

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
        if self._unread and self._unread.is_temporary and view.conclusion in ("success", "neutral"):
            # A later attempt may have found a failure, which this green would hide.
            raise RunnerError(f"The verdict was not published, as earlier ones could not be read. {self._unread}.")
        notes = annotations(view.state)
        check_run = self._conclude(view, check_run or self._opened, notes)
        # Another attempt may have finished meanwhile. Whoever writes last looks again, so no lock is needed.
        self.stored_state()
        fresh = self._view(state, interrupted=interrupted)
        if (fresh.state.progress, fresh.conclusion) != (view.state.progress, view.conclusion):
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

    def invalidate(self, state: CommitState, why: str) -> None:
        """Take a green check back. `state` outranks the runs that are still going."""
        output = {"title": "Out of date: the base branch has changed", "summary": why, "text": store(state)}
        self._write_check_run(None, {"status": "completed", "conclusion": "action_required", "output": output})
        self._write_comment(why, state.attempt)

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
                permission = _PERMISSIONS[what] if error.forbidden else None
                why = render_template("replies/refused.md.j2", None, what=what, error=error, permission=permission)
                self._job.add_summary(why)
                self._job.announce("warning", f"Could not write the {what}; see the summary. {error}")
            self._refused[what] = error
        else:
            self._refused.pop(what, None)

    def _conclude(self, view: View, check_run: int | None, notes: list[dict[str, Any]]) -> int | None:
        fields, output = {"status": "completed", "conclusion": view.conclusion}, view.check_output()
        check_run = self._write_check_run(check_run, {**fields, "output": {**output, "annotations": notes}})
        # GitHub goes by the newest check run. If a later attempt finished first, its verdict lacks our rows.
        newest = self._runs[-1] if self._runs else None
        if newest and check_run and newest.run.id > check_run and newest.run.status == "completed":
            is_ours = newest.state.pull_request == self._revision.pull_request
            self._write_check_run(newest.run.id if is_ours else None, {**fields, "output": output})
        is_news = not view.is_empty or view.state.asked_by is not None
        self._write_comment(view.comment(), view.state.attempt, create=is_news)
        return check_run

    def _view(self, state: CommitState, investigating: bool = False, interrupted: bool = False) -> View:
        if self._revision.scheduled:
            return View(state, self._revision, self._templates, investigating, interrupted)
        stored = [each.state for each in self._runs if each.state.pull_request == self._revision.pull_request]
        return View(merge([state, *stored]), self._revision, self._templates, investigating, interrupted, self._twins)

    def _write_comment(self, markdown: str, attempt: int = 0, create: bool = True) -> None:
        if self._comment:
            with self._falling_back("comment"):
                self._comment.write(markdown, attempt, create)

    def _write_check_run(self, check_run: int | None, fields: dict[str, Any]) -> int | None:
        if self._revision.scheduled:  # it reports in an issue, and leaves the commit's own verdict alone
            return None
        with self._falling_back("commit status"):
            status = {
                "context": STATUS_NAME,
                "state": _STATUS_OF.get(fields.get("conclusion"), "failure"),
                "description": shorten(fields["output"]["title"], _LONGEST_DESCRIPTION),
            }
            link = {"target_url": self._job.run_url} if self._job.run_url else {}
            self._client.set_status(self._revision.commit, status | link)
        with self._falling_back("check run"):
            if check_run is not None:
                self._client.edit_check_run(check_run, fields)
                return check_run
            identity = {"name": CHECK_NAME, "head_sha": self._revision.commit, "external_id": secrets.token_hex(8)}
            link = {"details_url": self._job.run_url} if self._job.run_url else {}
            return self._client.add_check_run({**identity, **link, **fields}).id
        return None
