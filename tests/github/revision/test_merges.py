"""A verdict belongs to a merge: a pull request, its head and its base."""

import os

import pytest

from tests.support import reports
from tests.support.fleet import failing_in, run_stage
from tests.support.github import NAME, NUMBER, git, write_files
from tests.support.github_server import Fault
from trtbot.errors import RunnerError
from trtbot.results import Attribution

ENTRIES = "models:\n  - {{path: a.onnx{}}}\n#\n#\n#\n  - {{path: b.onnx}}\n{}"
BASE = {"trtbot.yml": ENTRIES.format("", ""), "a.onnx": "a", "b.onnx": "b"}


def status(hosted):
    return [each for each in hosted.github.statuses if each["sha"] == hosted.head][-1]["state"]


def test_both_sides_edits_of_the_config_count(fleet, hosted):
    fleet.open({"trtbot.yml": ENTRIES.format("", "  - {path: new.onnx}\n"), "new.onnx": "n"}, BASE)
    hosted.push_to_main({"trtbot.yml": ENTRIES.format(", expect_failure: a plugin", "")})
    assert fleet.push({"README": "x"}).models == {"new.onnx"}


def test_a_model_that_the_base_renamed_is_checked_under_its_new_name(fleet, hosted):
    weights = "".join(f"{number}\n" for number in range(200))
    fleet.open({"a.onnx": weights + "retrained"}, {"a.onnx": weights})
    hosted.push_to_main({"a.onnx": None, "moved.onnx": weights})
    assert fleet.push({"README": "x"}).models == {"moved.onnx"}


def test_a_push_to_the_base_takes_a_green_check_back_only_if_it_matters(fleet, hosted):
    fleet.open({"a.onnx": "new"}, BASE).finish()
    fleet.plan("push", hosted.push_to_main({"b.onnx": "other"}))
    assert status(hosted) == "success"
    fleet.plan("push", hosted.push_to_main({"trtbot.yml": ENTRIES.format(", precisions: bf16", "")}))
    assert (status(hosted), "Out of date" in hosted.report) == ("failure", True)
    run = fleet.command("/trtbot run")
    assert (run.keys, run.finish(), status(hosted)) == ({("a.onnx", "local", "bf16")}, 0, "success")


def test_a_new_base_starts_a_run_and_a_new_title_does_not(fleet, hosted):
    hosted.push_to_main(BASE)
    event = hosted.push_to_pull_request({"a.onnx": "new"}) | {"action": "edited"}
    assert fleet.plan("pull_request", event | {"changes": {"title": {}}}).plan is None
    assert fleet.plan("pull_request", event | {"changes": {"base": {}}}).models == {"a.onnx"}


def test_a_green_push_does_not_clear_a_pull_request_with_the_same_head(fleet, hosted):
    git(hosted.bare, "branch", "release", hosted.push_to_main(BASE)["after"])
    push = hosted.push_to_main({"a.onnx": "new"})
    ends = {
        "head": {"sha": hosted.main, "repo": {"full_name": NAME}},
        "base": {"sha": push["before"], "ref": "release"},
    }
    hosted.github.pulls[NUMBER] = pull = {"number": NUMBER, "state": "open", **ends}
    hosted.server.described = False
    fleet.plan("pull_request", {"pull_request": pull}).finish(failing_in("fp16"))
    fleet.plan("push", push).finish()
    assert (hosted.check_run["conclusion"], hosted.github.statuses[-1]["state"]) == ("failure", "failure")


def test_a_push_inherits_what_was_red_before_it(fleet, hosted):
    fleet.plan("push", hosted.push_to_main(BASE)).finish(failing_in("fp16"))
    run = fleet.plan("push", hosted.push_to_main({"README": "x"}))
    assert run.keys == {("a.onnx", "local", "fp16"), ("b.onnx", "local", "fp16")}
    run.finish()
    assert fleet.plan("push", hosted.push_to_main({"README": "y"})).plan is None


@pytest.mark.parametrize(
    "change",
    [{"lib.so": "new"}, {"trtbot.yml": "plugins: other.so"}, {"trtbot.yml": "plugins: lib.so\nlimits: {nodes: 5}"}],
)
def test_what_every_model_is_built_with_selects_them_all(fleet, hosted, change):
    fleet.plan("push", hosted.push_to_main(BASE | {"trtbot.yml": "plugins: lib.so", "lib.so": "old"})).finish()
    assert fleet.plan("push", hosted.push_to_main(change)).models == {"a.onnx", "b.onnx"}


def test_the_pull_request_that_mends_the_config_can_pass(fleet, hosted):
    run = fleet.open({"trtbot.yml": BASE["trtbot.yml"]}, BASE | {"trtbot.yml": "modles: []"})
    assert (run.models, run.finish()) == ({"a.onnx", "b.onnx"}, 0)
    assert "is not valid" in hosted.report


def test_a_config_in_a_folder_is_said_to_be_unused(fleet, hosted):
    fleet.open({"svc/a.onnx": "a"}, {"svc/trtbot.yml": "models: a.onnx"}).finish()
    assert "`svc/trtbot.yml` is not used" in hosted.report


@pytest.mark.parametrize(
    ("entry", "base", "change", "planned"),
    [
        ("m/*.onnx", {"m/a.onnx": "a"}, {"m/a.onnx": None, "m/v/a.onnx": "a"}, {"m/*.onnx"}),
        ("/m/*.onnx", {"m/a.onnx": "a"}, {"m/a.onnx": "b"}, {"/m/*.onnx"}),
        ("m", {"m/a.onnx.dvc": "1", "m/b.onnx.dvc": "1"}, {"m/a.onnx.dvc": "2"}, {"m/a.onnx"}),
        ("m/*.onnx", {"m.dvc": "1"}, {"m.dvc": "2"}, {"m/*.onnx"}),
        ("out/*.onnx", {".gitignore": "out/"}, {"export.py": "1"}, {"out/*.onnx"}),
        ("m/*.onnx", {}, {"README": "x"}, set()),
    ],
)
def test_a_place_that_shows_no_model_is_left_to_the_check_job(fleet, entry, base, change, planned):
    run = fleet.open(change, base | {"trtbot.yml": f"models: ['{entry}']"})
    assert run.models == planned
    assert planned or "matches no model" in run.job.summary


def test_an_entry_that_the_pull_request_empties_blocks(hosted):
    hosted.push_to_main({"trtbot.yml": "models: ['m/*.onnx']", "m/a.onnx": "a"})
    assert run_stage(hosted.job("pull_request", hosted.push_to_pull_request({"m/a.onnx": None}))) == 1
    assert "No model was found at" in hosted.report


def test_a_retry_that_lacks_the_exported_model_stays_red(hosted):
    hosted.push_to_main({"README": "x"})
    job = hosted.job("pull_request", hosted.push_to_pull_request({"export.py": "1"}), checkout=hosted.head)
    write_files(job.workspace, {"out/a.onnx": "<html>"})
    assert run_stage(job) == 1
    assert run_stage(hosted.job("issue_comment", hosted.comment("/trtbot retry"))) == 1


def test_a_workspace_that_an_earlier_job_left_is_not_used(fleet, hosted):
    hosted.push_to_main({"README": "x"})
    job = hosted.job("pull_request", hosted.push_to_pull_request({"README": "y"}), checkout=hosted.head)
    write_files(job.workspace, {"left-over.onnx": "<html>"})
    os.utime(job.workspace / ".git", (1, 1))
    assert (run_stage(job), hosted.check_run["conclusion"]) == (0, "success")


@pytest.mark.parametrize(("same", "expected"), [(True, "success"), (False, "failure")])
def test_an_old_excuse_covers_only_the_base_branchs_failure(fleet, hosted, same, expected):
    blamed = Attribution(origin="existing", summary="Old.", baseline="main", same_failure=same)
    run = fleet.open({"a.onnx": "new"}, BASE | {"trtbot.yml": ENTRIES.format(", expect_failure: a plugin", "")})
    run.finish(lambda row: reports.failed(row.model, target=row.target, precision=row.precision, attribution=blamed))
    assert hosted.check_run["conclusion"] == expected


def test_an_excuse_that_is_no_longer_needed_is_reported(fleet, hosted):
    fleet.open({"a.onnx": "new"}, BASE | {"trtbot.yml": ENTRIES.format(", expect_failure: a plugin", "")}).finish()
    assert "was expected to fail and now passes" in hosted.report


def test_no_gpu_blocks_by_default_and_the_comment_says_how_to_opt_out(fleet, hosted):
    run = fleet.open(base={})
    assert run.finish(lambda row: reports.built(row.model, target=row.target, precision=row.precision)) == 1
    assert "gpu: none" in hosted.report


def test_git_is_retried_and_a_lasting_outage_is_a_red_check(fleet, hosted):
    hosted.server.faults.append(Fault("upload-pack", 502, times=2))
    assert fleet.open().finish() == 0
    hosted.server.faults.append(Fault("upload-pack", 502, times=99))
    with pytest.raises(RunnerError):
        fleet.push({"README": "x"})
    assert status(hosted) == "failure"


@pytest.mark.parametrize("spoiled", ["PATCH .*check-runs", "statuses"])
def test_a_verdict_that_cannot_be_published_fails_the_job(fleet, hosted, spoiled):
    run = fleet.open()
    hosted.server.faults.append(Fault(spoiled, 502, times=99))
    assert run.finish() == 3
