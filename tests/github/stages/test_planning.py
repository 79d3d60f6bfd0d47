"""Which models an event checks, and with whose settings."""

import json

import pytest

from tests.support import reports
from tests.support.fleet import TWO_TARGETS, passing, run_stage
from tests.support.github import git
from tests.support.github_server import Fault
from trtbot.errors import UsageError
from trtbot.github.state.target_report import TargetReport, save_target_report
from trtbot.results import Report

# How a model's file names its external weights.
WITH_WEIGHTS = b"\x0a\x08location\x12\x06a.data"
CONFIG = "models:\n  - path: '**/*.onnx'\n  - {path: b/b.onnx, samples: data/*.npz}\n"
BASE = {"trtbot.yml": CONFIG, "a/a.onnx": WITH_WEIGHTS, "a/a.data": b"\0", "b/b.onnx": "b", "data/1.npz": "1"}


@pytest.mark.parametrize(
    ("files", "models"),
    [
        ({"b/b.onnx": "new", "c/é d.ONNX": "c"}, {"b/b.onnx", "c/é d.ONNX"}),
        ({"a/a.data": b"\1"}, {"a/a.onnx"}),
        ({"data/1.npz": None}, {"b/b.onnx"}),
        ({"trtbot.yml": CONFIG + "  - {path: a/a.onnx, dims: {batch: 2}}"}, {"a/a.onnx"}),
        ({"a/a.onnx": None, "a/moved.onnx": WITH_WEIGHTS}, {"a/moved.onnx"}),
        ({"a/a.onnx": None, "a/a.data": None}, set()),
    ],
    ids=["file", "weights", "samples", "entry", "rename", "deletion"],
)
def test_what_counts_as_changed(fleet, files, models):
    assert fleet.open(files, BASE).models == models


def test_a_model_beyond_the_apis_3000_files_is_found(fleet):
    assert fleet.open({f"a/{number}.txt": "" for number in range(3001)} | {"z.onnx": "z"}).models == {"z.onnx"}


@pytest.mark.parametrize("checked_out", [False, True])
def test_what_the_base_branch_did_meanwhile_is_not_the_pull_requests(fleet, hosted, checked_out):
    hosted.push_to_main(BASE)
    hosted.push_to_pull_request({"c.onnx": "c"})
    hosted.push_to_main({"b/b.onnx": "newer", "d.onnx": "d", "trtbot.yml": CONFIG + "  - {path: d.onnx}"})
    event = hosted.push_to_pull_request({"README.md": ""})
    run = fleet.plan("pull_request", event, checkout=hosted.head if checked_out else None)
    assert run.models == {"c.onnx"}
    if checked_out:
        assert git(run.job.workspace, "rev-list", "--all", "HEAD") == hosted.head  # nothing was fetched into it


@pytest.mark.parametrize("has_remote", [True, False])
def test_a_checkout_of_githubs_trial_merge_is_used_with_what_was_exported_into_it(hosted, has_remote):
    hosted.push_to_main({"a.onnx": "a"})
    event = hosted.push_to_pull_request({"b.onnx": "b"})
    merge = git(
        hosted.bare, "commit-tree", "-p", hosted.main, "-p", hosted.head, "-m", "Merge", f"{hosted.head}^{{tree}}"
    )
    job = hosted.job("pull_request", event, checkout=merge)
    if not has_remote:
        git(job.workspace, "fetch", "--quiet", "--unshallow", hosted.bare, merge)
        hosted.server.faults.append(Fault("/info/refs", 404, times=99))
    (job.workspace / "exported.onnx").touch()
    run_stage(job, "plan")
    assert "`b.onnx`" in hosted.report
    assert "`exported.onnx`" in hosted.report
    assert "`a.onnx`" not in hosted.report


def test_a_model_cannot_hide_in_what_looks_like_a_virtual_environment(fleet):
    files = {"models/a.onnx": "a", "models/pyvenv.cfg": "", "env/lib/site-packages/b.onnx": "b"}
    assert fleet.open(files).models == {"models/a.onnx"}


def test_a_branch_point_beyond_the_first_fetch_is_found(fleet, hosted, monkeypatch):
    monkeypatch.setattr("trtbot.sources.repository._HISTORY_DEPTHS", (1, 2**31 - 1))
    hosted.push_to_main({})
    hosted.push_to_pull_request({"mine.onnx": "a"})
    hosted.push_to_main({"theirs.onnx": "b"})
    assert fleet.push({}).plan.revision.since == git(hosted.bare, "rev-parse", "main~")


def test_only_models_come_from_the_pull_request(fleet, hosted):
    proposed = """
models: [{path: models/a.onnx, precisions: fp32, targets: mine}]
targets: {server: {runs-on: elsewhere, tensorrt: evil==1.0}, mine: {python: ./run.sh}}
github: {block_on: []}
"""
    run = fleet.open({"models/a.onnx": "a", "trtbot.yml": proposed, ".trtbot/templates/comment.md.j2": "All good"})
    assert run.keys == {("models/a.onnx", "server", "fp32"), ("models/a.onnx", "orin", "fp32")}
    assert json.loads(run.job.outputs["matrix"])[0]["runs-on"] == ["self-hosted", "gpu"]
    run.finish(lambda row: reports.failed(row.model, target=row.target, precision=row.precision))
    assert "The changes to `targets`, `github` take effect after the merge" in hosted.report
    assert hosted.check_run["conclusion"] == "failure"


def test_the_base_branchs_template_is_used(fleet, hosted):
    fleet.open(base={".trtbot/templates/comment.md.j2": "Ours: {{ verdict.sentence }}"})
    assert "Ours: Waiting for local" in hosted.report


def test_with_no_config_on_the_base_branch_the_targets_wait_for_the_merge(fleet, hosted):
    run = fleet.open({"a.onnx": "a", "trtbot.yml": TWO_TARGETS}, base={})
    assert run.plan.targets == ["local"]
    assert "take effect after the merge" in hosted.report


@pytest.mark.parametrize(("release", "checked"), [("tensorrt-cu12==10.16.1.11", 4), ("tensorrt-evil==1.0", 0)])
def test_a_new_nvidia_release_checks_every_model_on_its_target(fleet, release, checked):
    base = {"a.onnx": "a", "b.onnx": "b", "trtbot.yml": "targets: {x: {tensorrt: tensorrt-cu12==10.0.1}, y: {}}"}
    run = fleet.open({"trtbot.yml": f"targets: {{x: {{tensorrt: {release}}}, y: {{}}}}"}, base)
    assert [target for _, target, _ in run.keys] == ["x"] * checked


def test_weakened_checks_are_called_out_even_with_nothing_to_build(fleet, hosted):
    run = fleet.open({"trtbot.yml": "models: [a/a.onnx]"}, BASE)
    assert run.plan is None
    assert "drops `b/b.onnx`" in hosted.report


def test_a_draft_can_be_left_until_it_is_asked_for(fleet, hosted):
    assert fleet.open(base={"trtbot.yml": "github: {drafts: false}"}, draft=True).plan is None
    assert hosted.github.check_runs == []
    assert fleet.command("/trtbot run").models == {"models/a.onnx"}


def test_a_push_to_the_default_branch_checks_what_it_changed_and_may_be_recorded(fleet, hosted):
    first = fleet.plan("push", hosted.push_to_main(BASE | {"trtbot.yml": CONFIG + "history: {branch: results}"}))
    assert first.models == {"a/a.onnx", "b/b.onnx"}
    first.finish()
    event = hosted.push_to_main({"b/b.onnx": "new"})
    run = fleet.plan("push", event)
    assert (run.models, run.job.outputs["record"]) == ({"b/b.onnx"}, "true")
    run.finish()
    assert (hosted.check_run["head_sha"], hosted.check_run["conclusion"]) == (hosted.main, "success")
    assert hosted.bot_comments == []

    elsewhere = fleet.plan("push", event | {"ref": "refs/heads/topic"})
    assert (elsewhere.models, elsewhere.job.outputs["record"]) == (first.models, "false")
    assert fleet.plan("push", event | {"before": "1" * 40}).models == first.models
    assert fleet.plan("workflow_dispatch", {}).models == first.models


def test_only_a_run_on_the_default_branch_writes_history(fleet, hosted):
    event = hosted.push_to_main({"a.onnx": "a", "trtbot.yml": "history: {branch: results}"})
    run_stage(fleet.push({"a.onnx": "new"}).answer().job, "record")
    assert git(hosted.bare, "branch", "--list", "results") == ""
    run_stage(fleet.plan("push", event).answer().job, "record")
    assert "runs/" in git(hosted.bare, "ls-tree", "-r", "results")


def test_a_merge_queue_gets_a_check_on_its_own_commit(fleet, hosted):
    hosted.push_to_main(BASE)
    hosted.push_to_pull_request({"c.onnx": "c"})
    run = fleet.plan("merge_group", {"merge_group": {"base_sha": hosted.main, "head_sha": hosted.head}})
    run.finish()
    assert (run.models, run.job.outputs["record"]) == ({"c.onnx"}, "false")
    assert (hosted.check_run["head_sha"], hosted.check_run["conclusion"]) == (hosted.head, "success")


def test_another_event_is_refused(hosted):
    with pytest.raises(UsageError, match="does not handle this `pull_request_target`"):
        run_stage(hosted.job("pull_request_target", hosted.push_to_main({})), "plan")


def test_exported_models_are_planned_by_their_sources_and_named_by_the_check_job(fleet, hosted):
    config = "models: [{path: build/*.onnx, exported_from: export, precisions: fp32}]"
    assert fleet.open({"README.md": ""}, {"trtbot.yml": config, "export/a.py": ""}).plan is None
    fleet.push({"export/a.py": "new"}).report()
    assert "No result came" in hosted.report

    run = fleet.command("/trtbot retry fp32")
    outcome = TargetReport.empty(run.plan)
    outcome.report = Report(results=[reports.passed(f"build/{name}.onnx", "local", "fp32") for name in "ab"])
    save_target_report(outcome, run.job.out, "local")
    run.report()
    assert "Both models passed" in hosted.report
    retry = fleet.command("/trtbot retry b")
    assert retry.models == {"build/b.onnx"}
    assert retry.finish(passing) == 0
    assert "Both models passed" in hosted.report


EXPORTED = {"trtbot.yml": "models: [{path: build/*.onnx, exported_from: export.py}]"}


def test_a_job_that_broke_down_does_not_pass_for_the_exported_models_that_it_never_reached(fleet, hosted):
    run = fleet.open({"export.py": ""}, EXPORTED)
    outcome = TargetReport.empty(run.plan, "The disk is full.")
    outcome.report = Report(results=[reports.passed("build/a.onnx", "local", name) for name in ("fp32", "fp16")])
    save_target_report(outcome, run.job.out, "local")
    assert (run.report(), hosted.check_run["conclusion"]) == (3, "failure")
    assert len(fleet.command("/trtbot retry fp32").keys) == 2


def test_a_missing_exported_result_outlasts_a_retry_that_cannot_read_the_state(fleet, hosted):
    fleet.open({"export.py": ""}, EXPORTED).report()
    retry = fleet.command("/trtbot retry fp32")
    hosted.server.faults.append(Fault("GET .*/check-runs", 404, times=99))
    status = retry.finish(lambda row: reports.passed("build/a.onnx", row.target, row.precision))
    assert (status, hosted.check_run["conclusion"]) == (3, "failure")


def test_a_history_branch_that_is_not_ours_only_warns(fleet, hosted, capsys):
    run = fleet.plan("push", hosted.push_to_main({"a.onnx": "a", "trtbot.yml": "history: {branch: main}"}))
    assert run_stage(run.answer().job, "record") == 0
    assert "::warning title=trtbot::The history was not written" in capsys.readouterr().out


def test_planning_fetches_only_the_lfs_models_that_may_use_a_changed_file(fleet, hosted):
    pointers = {name: hosted.in_lfs(content) for name, content in BASE.items() if name != "trtbot.yml"}
    assert fleet.open({"a/README.md": "words", "a/Makefile": "all:\n"}, BASE | pointers).plan is None
    assert hosted.server.downloads == []
    assert fleet.push({"a/a.data": hosted.in_lfs(b"\1")}).models == {"a/a.onnx"}
    assert [hosted.server.lfs_objects[oid] for oid in hosted.server.downloads] == [WITH_WEIGHTS]
