"""GitHub misbehaves. Each run must end with exactly one correct comment, or with a clear fallback."""

import time

import pytest

from tests.support import openapi
from tests.support.fleet import failing_in
from tests.support.github_server import READ_TOKEN, Exchange, Fault
from trtbot.errors import RunnerError

RATE_LIMITED = {"message": "You have exceeded a secondary rate limit", "headers": {"Retry-After": "0"}}
USED_UP = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}


@pytest.mark.parametrize(
    "faults",
    [
        [Fault("GET /api", times=2), Fault("POST /api", times=2), Fault("PATCH /api", times=2)],
        [Fault("POST .*/comments", None, carried_out=True), Fault("POST .*/check-runs", None, carried_out=True)],
        [Fault("POST .*/comments", 502, carried_out=True), Fault("PATCH .*/check-runs", 504, carried_out=True)],
        [Fault("POST .*/comments", 403, **RATE_LIMITED), Fault("PATCH", 429, times=2, **RATE_LIMITED)],
        [Fault("PATCH .*/comments", 403, message="API rate limit exceeded", headers=USED_UP)],
        [Fault("GET .*/pulls/", 404, times=99), Fault("GET .*/check-runs", 404, times=99)],
    ],
    ids=["502s", "lost replies", "5xx after the fact", "secondary limit", "primary limit", "optional endpoints"],
)
def test_passing_trouble_leaves_one_comment_and_one_check_run(fleet, hosted, faults):
    hosted.server.faults += faults
    fleet.open().finish(failing_in("fp16"))
    assert len(hosted.bot_comments) == 1
    assert "NonZero" in hosted.report
    assert [(run["conclusion"], len(run["annotations"])) for run in hosted.github.check_runs] == [("failure", 1)]


def test_a_read_only_token_falls_back_to_the_summary_and_says_why(fleet, hosted, capsys):
    run = fleet.open(token=READ_TOKEN)
    assert run.finish(failing_in("fp16")) == 1
    assert hosted.bot_comments == []
    assert "read-only" in run.job.summary
    assert "NonZero" in run.job.summary
    assert "\n::error title=trtbot::models/a.onnx: TensorRT has no operator" in capsys.readouterr().out


def test_without_the_checks_permission_the_comment_is_still_posted(fleet, hosted):
    hosted.server.faults.append(Fault("/check-runs", 403, times=99))
    run = fleet.open()
    run.finish()
    assert "passed" in hosted.report
    assert "checks: write" in run.job.summary


@pytest.mark.parametrize(
    "fault", [Fault("/comments", 502, times=99), Fault("/comments", 403, times=99, headers={"Retry-After": "3000"})]
)
def test_lasting_trouble_is_not_waited_out(fleet, hosted, monkeypatch, fault):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    hosted.server.faults.append(fault)
    run = fleet.open()
    run.finish()
    assert max(slept, default=0) < 0.1  # waiting for a child process polls
    assert "could not write the comment" in run.job.summary
    assert "read-only" not in run.job.summary
    assert hosted.check_run["conclusion"] == "success"


@pytest.mark.parametrize("head_is_known", [True, False])
def test_an_older_run_never_overwrites_a_newer_commits_report(fleet, hosted, head_is_known):
    old = fleet.open()
    fleet.push({"models/a.onnx": "broken"}).finish(failing_in("fp16"))
    newer = hosted.report
    if not head_is_known:
        hosted.server.faults.append(Fault("/pulls/", times=99))
    old.finish()
    assert hosted.report == newer
    assert [run["conclusion"] for run in hosted.github.check_runs] == ["success", "failure"]


def test_a_comment_that_was_deleted_is_posted_again(fleet, hosted):
    run = fleet.open()

    def delete(request):
        if request.startswith("PATCH") and "/comments/" in request:
            hosted.github.comments.clear()

    hosted.server.before_request = delete
    run.finish()
    assert "passed" in hosted.report


def test_a_retry_that_cannot_read_the_state_does_not_turn_the_check_green(fleet, hosted):
    fleet.open().finish(failing_in("fp16"))
    retry = fleet.command("/trtbot retry fp32")
    hosted.server.faults.append(Fault("GET .*/check-runs", times=99))
    retry.finish()
    assert hosted.check_run["conclusion"] == "failure"


def test_a_retry_that_was_planned_without_the_state_outranks_an_earlier_pass(fleet, hosted):
    fleet.open().finish()
    fleet.command("/trtbot retry").finish()
    hosted.server.faults.append(Fault("GET .*/check-runs", 404))
    assert fleet.command("/trtbot retry").finish(failing_in("fp16")) == 1
    assert hosted.check_run["conclusion"] == "failure"
    assert "attempt 3" in hosted.report


def test_a_report_job_that_cannot_reach_the_repository_still_concludes_the_check(fleet, hosted):
    run = fleet.open()
    hosted.server.faults.append(Fault("/info/refs", times=99))
    with pytest.raises(RunnerError):
        run.finish()
    assert [run["conclusion"] for run in hosted.github.check_runs] == ["failure"]
    assert "git fetch failed" in hosted.report


@pytest.mark.skipif(not openapi.DESCRIPTION.exists(), reason="needs GitHub's OpenAPI description: run .ci/tools")
def test_the_openapi_check_notices_a_wrong_request_and_a_wrong_reply():
    route = "/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions"
    problems = "\n".join(openapi.violations(Exchange("POST", route, {"size": "1"}, {"content": "wave"}, 201, {})))
    assert "no query parameter size" in problems
    assert "'wave' is not one of" in problems
    assert "'node_id' is a required property" in problems
