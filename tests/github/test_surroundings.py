"""Runners, checkouts and servers that offer less than github.com does."""

import os

import pytest

from tests.support.fleet import Run, run_stage
from tests.support.github import NUMBER, git
from tests.support.github_server import Fault
from trtbot.github.client.actions import ActionsJob
from trtbot.github.state.packing import unpack
from trtbot.github.state.plan import Plan

CONFIG = "models: [{path: '**/*.onnx', precisions: fp32}]\nlimits: {investigation: 0}\n"
OPTIONAL = ("RUNNER_TEMP", "GITHUB_RUN_ID", "GITHUB_STEP_SUMMARY", "GITHUB_SHA", "GITHUB_REF", "GITHUB_SERVER_URL")


@pytest.fixture
def opened(hosted):
    """The event of a pull request whose base branch has moved on since it began."""
    hosted.push_to_main({"trtbot.yml": CONFIG, "models/old.onnx": "old"})
    hosted.push_to_pull_request({"models/mine.onnx": "mine"})
    hosted.push_to_main({"models/old.onnx": "theirs"})
    return hosted.push_to_pull_request({"README.md": ""})


def planned_models(job):
    assert run_stage(job, "plan") == 0
    return Run(job, unpack(job.outputs["plan"], Plan)).models


def serve_no_git(hosted):
    hosted.server.faults.append(Fault("/info/refs", 404, times=999))


def trial_merge(hosted):
    git(hosted.clone, "merge", "--quiet", "--no-edit", hosted.main)
    merge = git(hosted.clone, "commit-tree", "-p", hosted.main, "-p", hosted.head, "-m", "Merge", "HEAD^{tree}")
    git(hosted.clone, "push", "--quiet", hosted.bare, f"{merge}:refs/pull/{NUMBER}/merge")
    return merge


@pytest.mark.parametrize("checkout", ["head", "merge", "main"])
@pytest.mark.parametrize("origin", ["relative path", "file URL"])
def test_a_shallow_checkouts_own_origin_does_when_the_server_has_no_git(hosted, opened, checkout, origin):
    serve_no_git(hosted)
    if checkout == "main":
        job = hosted.job("issue_comment", hosted.comment("/trtbot retry"), checkout=hosted.main)
    else:
        job = hosted.job("pull_request", opened, checkout=hosted.head if checkout == "head" else trial_merge(hosted))
    url = hosted.bare.as_uri() if origin == "file URL" else os.path.relpath(hosted.bare, job.workspace)
    git(job.workspace, "remote", "set-url", "origin", url)
    assert planned_models(job) == {"models/mine.onnx"}


def test_the_commits_in_the_checkout_do_when_there_is_no_remote_at_all(hosted, opened):
    serve_no_git(hosted)
    job = hosted.job("issue_comment", hosted.comment("/trtbot retry"), checkout=hosted.main)
    git(job.workspace, "fetch", "--quiet", "--unshallow", hosted.bare, hosted.main, hosted.head)
    git(job.workspace, "remote", "remove", "origin")
    assert planned_models(job) == {"models/mine.onnx"}


def test_the_server_does_when_the_origin_is_a_mirror_without_pull_requests(hosted, opened, tmp_path):
    git(tmp_path, "clone", "--quiet", "--bare", hosted.bare.as_uri(), "mirror")
    job = hosted.job("issue_comment", hosted.comment("/trtbot retry"), checkout=hosted.main)
    git(job.workspace, "remote", "set-url", "origin", tmp_path / "mirror")
    assert planned_models(job) == {"models/mine.onnx"}


def test_a_model_that_a_sparse_checkout_leaves_out_is_still_checked(hosted, opened):
    job = hosted.job("pull_request", opened, checkout=hosted.head)
    git(job.workspace, "sparse-checkout", "set", "docs")
    assert planned_models(job) == {"models/mine.onnx"}


def without_optional_variables(job, monkeypatch):
    for name in OPTIONAL:
        del job.variables[name]
        monkeypatch.delenv(name, raising=False)
    return job


def test_one_job_needs_no_optional_variable_endpoint_or_field(hosted, opened, monkeypatch):
    optional = "/check-runs|/reactions|/user$|/info/refs"
    hosted.server.faults.append(Fault(optional, 404, times=999))
    hosted.server.described = False
    pull = hosted.github.pulls[NUMBER]
    del pull["state"], pull["draft"], pull["base"]["repo"], opened["repository"], opened["action"]
    for name, event in (("pull_request", opened), ("issue_comment", hosted.comment("/trtbot retry fp32"))):
        job = without_optional_variables(hosted.job(name, event, checkout=hosted.main), monkeypatch)
        del job.variables["GITHUB_OUTPUT"]
        git(job.workspace, "remote", "set-url", "origin", hosted.bare)
        assert run_stage(job) == 1
    assert len(hosted.bot_comments) == 1
    assert "`models/mine.onnx`" in hosted.report
    assert "attempt 2, asked for by `writer`" in hosted.report


def test_the_stages_find_each_others_results_without_a_temporary_folder(hosted, opened, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    job = without_optional_variables(hosted.job("workflow_dispatch", {}, checkout=hosted.main), monkeypatch)
    assert [run_stage(job, "plan"), run_stage(job, "check", "local"), run_stage(job, "report")] == [0, 0, 1]
    assert hosted.check_run["head_sha"] == hosted.main


@pytest.mark.parametrize(
    ("api", "server"),
    [("https://api.github.com", "https://github.com"), ("https://git.example/api/v3/", "https://git.example")],
)
def test_an_unnamed_server_is_the_apis_own(monkeypatch, api, server):
    for name in ("REPOSITORY", "EVENT_NAME", "EVENT_PATH"):
        monkeypatch.setenv(f"GITHUB_{name}", "any")
    monkeypatch.setenv("GITHUB_API_URL", api)
    monkeypatch.delenv("GITHUB_SERVER_URL", raising=False)
    assert ActionsJob.from_environment().server_url == server
