"""Every endpoint that trtbot uses."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal
from urllib.parse import quote

from trtbot.config.github import ACTIONS_BOT
from trtbot.github.client.api import Api, ApiError
from trtbot.github.client.payloads import CheckRun, Issue, Post, PullRequest, WorkflowJob

Reaction = Literal["eyes", "+1", "-1", "confused"]


class Client:
    def __init__(self, api: Api, repository: str) -> None:
        self._api = api
        self._root = f"/repos/{repository}"
        self._posted_as: str | None = None  # an App learns its own login only from what it posts

    def pull_request(self, number: int) -> PullRequest:
        return PullRequest.model_validate(self._api.get(f"{self._root}/pulls/{number}"))

    def open_pull_requests(self, base: str) -> list[PullRequest]:
        return list(map(PullRequest.model_validate, self._api.pages(f"{self._root}/pulls", state="open", base=base)))

    def may_write(self, login: str) -> bool:
        try:
            reply = self._api.get(f"{self._root}/collaborators/{quote(login, safe='')}/permission")
        except ApiError as error:
            if error.status == 404:
                return False
            raise
        return reply.get("permission") in ("admin", "maintain", "write")

    def react(self, comment_id: int, reaction: Reaction) -> None:
        with suppress(ApiError):  # a courtesy, and no reason to drop the command
            self._api.write("POST", f"{self._root}/issues/comments/{comment_id}/reactions", {"content": reaction})

    def own_comments(self, number: int, marker: str, author: str) -> list[Post]:
        comments = map(Post.model_validate, self._api.pages(f"{self._root}/issues/{number}/comments"))
        return [comment for comment in comments if self._is_own(comment, marker, author)]

    def add_comment(self, number: int, body: str, author: str) -> Post:
        """Post a comment once. Its first line is a marker, by which it is found if the reply gets lost."""
        marker = body.partition("\n")[0]
        reply = self._api.write(
            "POST",
            f"{self._root}/issues/{number}/comments",
            {"body": body},
            done_already=lambda: next(iter(self.own_comments(number, marker, author)), None),
        )
        post = Post.model_validate(reply)
        self._posted_as = post.user.login if post.user else None
        return post

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._api.write("PATCH", f"{self._root}/issues/comments/{comment_id}", {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        self._api.write("DELETE", f"{self._root}/issues/comments/{comment_id}")

    def check_runs(self, commit: str, name: str) -> list[CheckRun]:
        runs = self._api.pages(f"{self._root}/commits/{commit}/check-runs", "check_runs", check_name=name, filter="all")
        return sorted(map(CheckRun.model_validate, runs), key=lambda run: run.id)

    def add_check_run(self, fields: dict[str, Any]) -> CheckRun:
        def find() -> CheckRun | None:
            runs = self.check_runs(fields["head_sha"], fields["name"])
            return next((run for run in runs if run.external_id == fields["external_id"]), None)

        return CheckRun.model_validate(self._api.write("POST", f"{self._root}/check-runs", fields, done_already=find))

    def edit_check_run(self, run_id: int, fields: dict[str, Any]) -> None:
        path = f"{self._root}/check-runs/{run_id}"

        def annotated() -> CheckRun | None:  # annotations add up, so they must not be sent twice
            if not fields["output"].get("annotations"):
                return None
            run = CheckRun.model_validate(self._api.get(path))
            return run if run.output and run.output.text == fields["output"]["text"] else None

        self._api.write("PATCH", path, fields, done_already=annotated)

    def set_status(self, commit: str, fields: dict[str, str]) -> None:
        self._api.write("POST", f"{self._root}/statuses/{commit}", fields)

    def workflow_jobs(self, run_id: int) -> Iterator[WorkflowJob]:
        return map(WorkflowJob.model_validate, self._api.pages(f"{self._root}/actions/runs/{run_id}/jobs", "jobs"))

    def runs_in_progress(self) -> Iterator[int]:
        runs = self._api.pages(f"{self._root}/actions/runs", "workflow_runs", status="in_progress")
        return (int(run["id"]) for run in runs)

    def cancel_workflow_run(self, run_id: int) -> None:
        self._api.write("POST", f"{self._root}/actions/runs/{run_id}/cancel")

    def dispatch(self, workflow: str, branch: str, inputs: dict[str, str]) -> None:
        path = f"{self._root}/actions/workflows/{quote(workflow, safe='')}/dispatches"
        self._api.write("POST", path, {"ref": branch, "inputs": inputs})

    def own_issue(self, marker: str, author: str) -> Issue | None:
        issues = map(Issue.model_validate, self._api.pages(f"{self._root}/issues", state="open", creator=author))
        return next((issue for issue in issues if self._is_own(issue, marker, author)), None)

    def add_issue(self, title: str, body: str, author: str) -> None:
        marker = body.partition("\n")[0]
        fields = {"title": title, "body": body}
        self._api.write("POST", f"{self._root}/issues", fields, done_already=lambda: self.own_issue(marker, author))

    def edit_issue(self, number: int, **fields: str) -> None:
        self._api.write("PATCH", f"{self._root}/issues/{number}", fields)

    def _is_own(self, post: Post, marker: str, author: str) -> bool:
        """Anyone can paste the marker, so the author counts too."""
        if post.user is None or not (post.body or "").startswith(marker):
            return False
        return post.user.login in (author, ACTIONS_BOT, self._posted_as) or post.user.login == self._token_owner

    @cached_property
    def _token_owner(self) -> str | None:
        """The person behind a personal token. An App's token, as GITHUB_TOKEN is, may not ask."""
        try:
            return str(self._api.get("/user")["login"])
        except ApiError:
            return None
