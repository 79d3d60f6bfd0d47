"""What the stand-in remembers, and its REST endpoints, with the limits that the OpenAPI description omits."""

import itertools
from dataclasses import dataclass, field

BOT = {"login": "github-actions[bot]", "type": "Bot"}
LONGEST_BODY = 65_536
ROUTES = {}


class Refusal(Exception):  # noqa: N818
    """Its arguments are the status and the message."""


@dataclass
class GitHubState:
    pulls: dict = field(default_factory=dict)
    comments: list = field(default_factory=list)
    issues: list = field(default_factory=list)
    reactions: list = field(default_factory=list)
    check_runs: list = field(default_factory=list)
    statuses: list = field(default_factory=list)
    dispatches: list = field(default_factory=list)
    permissions: dict = field(default_factory=lambda: {"writer": "write", "reader": "read"})
    jobs: list = field(default_factory=list)
    other_runs: dict = field(default_factory=dict)  # the jobs of each
    cancelled_runs: list = field(default_factory=list)
    revisions: list = field(default_factory=list)  # every text that a comment of the bot has had
    ids: itertools.count = field(default_factory=lambda: itertools.count(1000))

    def add_comment(self, body, user):
        self.comments.append({"id": next(self.ids), "body": body, "user": user})
        return self.comments[-1]


def route(verb, path):
    return lambda endpoint: ROUTES.setdefault((verb, "/repos/{owner}/{repo}" + path), endpoint)


def _one(items, wanted, key="id"):
    found = next((item for item in items if item[key] == int(wanted)), None)
    if found is None:
        raise Refusal(404, "Not Found")
    return found


def _text(state, body):
    if len(body["body"]) > LONGEST_BODY:
        raise Refusal(422, "Body is too long (maximum is 65536 characters)")
    state.revisions.append(body["body"])
    return body["body"]


def _user(state, body):
    raise Refusal(403, "Resource not accessible by integration")


ROUTES["GET", "/user"] = _user


@route("GET", "/pulls/{pull_number}")
def _pull(state, body, pull_number, **rest):
    return 200, _one(state.pulls.values(), pull_number, "number")


@route("GET", "/pulls")
def _pulls(github, body, state, base, **rest):
    return 200, [pull for pull in github.pulls.values() if pull["state"] == state and pull["base"]["ref"] == base]


@route("POST", "/statuses/{sha}")
def _add_status(state, body, sha, **rest):
    if len(body["description"]) > 140:
        raise Refusal(422, "The description is too long (maximum is 140 characters)")
    state.statuses.append({**body, "sha": sha})
    return 201, {"id": next(state.ids), **body}


@route("GET", "/collaborators/{username}/permission")
def _permission(state, body, username, **rest):
    if username not in state.permissions:
        raise Refusal(404, "Not Found")
    return 200, {"permission": state.permissions[username]}


@route("GET", "/issues/{issue_number}/comments")
def _comments(state, body, **rest):
    return 200, state.comments


@route("POST", "/issues/{issue_number}/comments")
def _add_comment(state, body, **rest):
    return 201, state.add_comment(_text(state, body), BOT)


@route("PATCH", "/issues/comments/{comment_id}")
def _edit_comment(state, body, comment_id, **rest):
    comment = _one(state.comments, comment_id)
    comment["body"] = _text(state, body)
    return 200, comment


@route("DELETE", "/issues/comments/{comment_id}")
def _delete_comment(state, body, comment_id, **rest):
    state.comments.remove(_one(state.comments, comment_id))
    return 204, None


@route("POST", "/issues/comments/{comment_id}/reactions")
def _react(state, body, comment_id, **rest):
    state.reactions.append(body["content"])
    return 201, {"id": next(state.ids), "content": body["content"]}


@route("GET", "/commits/{ref}/check-runs")
def _check_runs(state, body, ref, check_name, filter="latest", **rest):
    runs = [run for run in reversed(state.check_runs) if run["head_sha"] == ref and run["name"] == check_name]
    return 200, {"total_count": len(runs), "check_runs": runs if filter == "all" else runs[:1]}


@route("POST", "/check-runs")
def _add_check_run(state, body, **rest):
    run = {"id": next(state.ids), "app": {"slug": "github-actions"}, "conclusion": None, "annotations": []}
    state.check_runs.append(_update_check_run(run, body))
    return 201, run


@route("GET", "/check-runs/{check_run_id}")
def _check_run(state, body, check_run_id, **rest):
    return 200, _one(state.check_runs, check_run_id)


@route("PATCH", "/check-runs/{check_run_id}")
def _edit_check_run(state, body, check_run_id, **rest):
    return 200, _update_check_run(_one(state.check_runs, check_run_id), body)


def _update_check_run(run, body):
    output = {"text": None, **body["output"]}
    added = output.pop("annotations", [])
    if body["status"] == "completed" and "conclusion" not in body:
        raise Refusal(422, "A completed check run needs a conclusion")
    if len(added) > 50 or any(len((output[part] or "").encode()) > 65_535 for part in ("summary", "text")):
        raise Refusal(422, "The output is too large")
    run.update(body, output=output, annotations=run["annotations"] + added)
    return run


@route("GET", "/actions/runs/{run_id}/jobs")
def _jobs(state, body, run_id, **rest):
    jobs = state.other_runs.get(int(run_id), state.jobs)
    return 200, {"total_count": len(jobs), "jobs": jobs}


@route("GET", "/actions/runs")
def _runs(state, body, **rest):
    return 200, {"total_count": len(state.other_runs), "workflow_runs": [{"id": run} for run in state.other_runs]}


@route("POST", "/actions/runs/{run_id}/cancel")
def _cancel(state, body, run_id, **rest):
    state.cancelled_runs.append(int(run_id))
    return 202, {}


@route("POST", "/actions/workflows/{workflow_id}/dispatches")
def _dispatch(state, body, **rest):
    state.dispatches.append(body)
    return 204, None


@route("GET", "/issues")
def _issues(github, body, state, creator, **rest):
    return 200, [issue for issue in github.issues if issue["state"] == state and issue["user"]["login"] == creator]


@route("POST", "/issues")
def _add_issue(state, body, **rest):
    _text(state, body)
    state.issues.append({**body, "id": next(state.ids), "number": next(state.ids), "state": "open", "user": BOT})
    return 201, state.issues[-1]


@route("PATCH", "/issues/{issue_number}")
def _edit_issue(state, body, issue_number, **rest):
    issue = _one(state.issues, issue_number, "number")
    issue.update(body)
    return 200, issue
