import pytest

from tests.support.reports import built, failed, machine, overflowing, passed
from trtbot.config.history import HistorySettings
from trtbot.history.analysis.attribution import BaseJob, against_base, against_last_run
from trtbot.history.store.history import History
from trtbot.history.store.records import Entry
from trtbot.history.store.storage import Folder
from trtbot.results import Report

MODEL = "models/encoder.onnx"
OLD, NEW = machine("10.16.1.11"), machine("11.2.1.2")
CHANGED = {"model_digest": "model-2"}


def good(**fields):
    return passed(MODEL, **fields)


def bad(**fields):
    return failed(MODEL, **fields)


def no_build():
    raise AssertionError("nothing should be built")


@pytest.fixture
def history(tmp_path):
    return History(Folder(tmp_path))


def on_pull_request(history, recorded, result, base_build=None, same_release=True, **settings):
    for earlier in recorded:
        history.record(Report(results=[earlier]), commit="3f2a9c1d")
    now = Entry.of(result)
    build = (lambda: Entry.of(base_build)) if base_build else no_build
    base = BaseJob("main", now.job, ("model-1", "settings-1"), same_release, build, build)
    return against_base(now, base, history, HistorySettings(**settings), lambda: now)


@pytest.mark.parametrize(
    ("recorded", "result", "origin", "words"),
    [
        ([good()], bad(**CHANGED), "new", "New in this PR."),
        ([good()], bad(settings_digest="other"), "new", "its settings changed"),
        ([bad()], bad(**CHANGED), "existing", "Already failing on the base branch."),
        ([bad()], overflowing(**CHANGED), "existing", "for another reason"),
        ([overflowing()], bad(**CHANGED), "new", "New in this PR."),
        ([bad()], good(**CHANGED), "fixed", "Fixed by this PR."),
        ([good()], good(**CHANGED), "unchanged", "No change"),
        ([good()], bad(), "environment", "suspect the machine"),
        ([], bad(), "existing", "Already failing"),
        ([good()], bad(on=NEW), "environment", "last passed on TensorRT 10.16.1.11; this runner now has TensorRT 11.2"),
        ([good()], bad(on=machine(driver="590.1")), "environment", "on driver 580.65; this runner now has driver 590"),
        ([good(), bad(on=NEW)], bad(on=NEW, **CHANGED), "environment", "last passed on TensorRT 10.16.1.11"),
        ([bad()], good(on=NEW), "environment", "last failed on TensorRT 10.16.1.11"),
        ([built(MODEL)], overflowing(), "unknown", "never got this far"),
        ([good(), bad(model_digest="other-branch")], bad(**CHANGED), "new", "New in this PR."),
    ],
)
def test_records_tell_who_is_to_blame(history, recorded, result, origin, words):
    attribution = on_pull_request(history, recorded, result)
    assert attribution.origin == origin
    assert words in attribution.summary


@pytest.mark.parametrize(
    ("recorded", "base_build", "origin"),
    [
        ([], good(on=NEW), "new"),
        ([], bad(on=NEW), "existing"),
        ([good(on=OLD)], good(on=NEW), "new"),
        ([good(on=OLD)], bad(on=NEW), "environment"),
    ],
)
def test_the_base_is_built_when_no_record_is_like_for_like(history, recorded, base_build, origin):
    assert on_pull_request(history, recorded, bad(on=NEW, **CHANGED), base_build).origin == origin


def test_a_pull_request_that_only_changes_the_release_builds_the_base_on_the_old_one(history):
    attribution = on_pull_request(history, [], bad(on=NEW), good(on=OLD), same_release=False)
    assert (attribution.origin, attribution.fails) == ("environment", True)


def test_two_changes_at_once_are_not_blamed_on_either(history):
    attribution = on_pull_request(history, [good(on=OLD)], bad(on=NEW, **CHANGED), build_base=False)
    assert attribution.origin == "unknown"


def test_the_baseline_is_named_and_every_figure_compared(history):
    attribution = on_pull_request(history, [good(ms=1.0)], good(ms=1.02, **CHANGED))
    assert "at 3f2a9c1 (TensorRT 10.16.1.11, NVIDIA L4, driver 580.65)" in attribution.baseline
    assert [delta.quantity for delta in attribution.deltas] == [
        "latency_ms",
        "error",
        "engine_bytes",
        "device_memory_bytes",
    ]
    assert (attribution.deltas[0].before, attribution.deltas[0].after) == (1.0, 1.02)


@pytest.mark.parametrize(("fails", "base_now", "regressions"), [(False, 1.0, 1), (True, 1.0, 1), (False, 1.2, 0)])
def test_a_slower_model_warns_unless_the_base_is_as_slow_today(history, fails, base_now, regressions):
    attribution = on_pull_request(
        history, [good(ms=1.0)], good(ms=1.2, **CHANGED), good(ms=base_now), latency_fails=fails
    )
    assert len(attribution.regressions) == regressions
    assert attribution.fails == fails


def test_an_unchanged_job_raises_no_latency_alarm(history):
    assert on_pull_request(history, [good(ms=1.0)], good(ms=2.0)).changes == []


def test_without_a_base_branch_the_last_record_is_the_baseline(history):
    def run(result):
        attribution = against_last_run(Entry.of(result), history, HistorySettings(), no_build)
        history.record(Report(results=[result]))
        return attribution and attribution.origin

    results = [good(), good(), bad(on=NEW), bad(on=NEW), good(on=NEW, **CHANGED), bad(on=NEW, model_digest="3")]
    assert [run(result) for result in results] == [None, "unchanged", "environment", "environment", "fixed", "new"]
