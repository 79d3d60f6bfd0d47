"""The scheduled workflow's issue, and `/trtbot upgrade`."""

import pytest

from tests.support import reports
from tests.support.fleet import failing_in
from tests.support.github_server import Fault
from trtbot.config import Target
from trtbot.github import upgrades
from trtbot.github.state.target_report import load_target_report, save_target_report
from trtbot.history.store.history import History
from trtbot.history.store.storage import Folder
from trtbot.results import Jetson, Report
from trtbot.results.upgrade import Upgrade

HARMFUL = Upgrade(from_release="10.16.1", to_release="tensorrt==11.2.1", advice="hold", verdict="Do not upgrade yet.")


def add_upgrade(run, target):
    outcome = load_target_report(run.plan, run.job.out, target)
    outcome.upgrades[target] = HARMFUL
    save_target_report(outcome, run.job.out, target)
    return run


def test_one_issue_is_opened_updated_and_closed(fleet, hosted):
    hosted.push_to_main({"a.onnx": "a"})
    fleet.plan("schedule", {}).finish()
    assert hosted.github.issues == []

    hosted.server.faults.append(Fault("POST .*/issues", None, carried_out=True))
    fleet.plan("schedule", {}).finish(failing_in("fp16"))
    (issue,) = hosted.github.issues
    assert "NonZero" in issue["body"]
    assert "Merge blocked" not in issue["body"]

    add_upgrade(fleet.plan("schedule", {}).answer(), "local").report()
    assert ("not safe" in issue["title"], issue["state"]) == (True, "open")
    assert "Do not upgrade yet." in issue["body"]

    outage = fleet.plan("schedule", {}).answer()
    outcome = load_target_report(outage.plan, outage.job.out, "local")
    save_target_report(outcome.model_copy(update={"missed_upgrade": True}), outage.job.out, "local")
    outage.report()
    assert (issue["state"], "Do not upgrade yet." in issue["body"]) == ("open", True)

    fleet.plan("schedule", {}).finish()
    assert [each["state"] for each in hosted.github.issues] == ["closed"]
    assert hosted.github.check_runs == []


def test_an_upgrade_is_answered_in_replies_and_leaves_the_verdict(fleet, hosted):
    fleet.open(base={"old.onnx": "old", "trtbot.yml": "targets: {x: {}, y: {}}"}).finish()
    report = hosted.report
    run = fleet.command("/trtbot upgrade TensorRT == 11.2.1")
    assert (run.models, run.plan.request.tensorrt) == ({"old.onnx", "models/a.onnx"}, "tensorrt==11.2.1")
    assert add_upgrade(run.answer(targets=["x"]), "x").report() == 3
    assert "Do not upgrade yet." in hosted.bot_comments[1]
    assert "No result came from `y`" in hosted.bot_comments[2]
    assert (hosted.report, len(hosted.github.check_runs)) == (report, 1)


@pytest.mark.parametrize(
    ("present", "fields", "expected"),
    [
        ("10.9.0.34", {"cuda": None}, "tensorrt==10.16.1.11"),
        ("10.9.0.34", {"cuda": "12.4"}, "tensorrt-cu12==10.16.1.11"),
        ("10.9.0.34", {"cuda": "13.1"}, "tensorrt-cu13==10.16.1.11"),
        ("10.16.1.11", {}, None),
        ("10.16.1", {}, None),
        ("10.3.0", {"jetson": Jetson()}, None),
    ],
)
def test_a_newer_release_is_noticed_where_pip_can_install_it(monkeypatch, present, fields, expected):
    monkeypatch.setattr(upgrades, "newest_release", lambda package: f"{package}==10.16.1.11")  # the package index
    assert upgrades.newer_release(Target(), reports.machine(present).model_copy(update=fields)) == expected


def test_a_change_of_driver_is_noticed(tmp_path):
    history = History(Folder(tmp_path))
    history.record(Report(results=[reports.passed()]))
    assert upgrades.change_of_runner("server", reports.machine(), history) is None
    change = upgrades.change_of_runner("server", reports.machine(driver="590.1"), history)
    assert change.index("590.1") < change.index("580.65")
