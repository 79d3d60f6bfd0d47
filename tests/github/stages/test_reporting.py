"""From a plan and its results to the comment and the check run."""

import json

import pytest

from tests.support import reports
from tests.support.fleet import TWO_TARGETS, failing_in, passing, run_stage
from tests.support.github_server import READ_TOKEN
from tests.support.github_state import BOT
from trtbot.errors import UsageError
from trtbot.github.state.target_report import TargetReport, save_target_report
from trtbot.results import Report


def headline(hosted):
    return hosted.report.splitlines()[2]


def test_plan_says_what_it_waits_for_and_the_report_edits_that_comment(fleet, hosted):
    run = fleet.open()
    assert "Waiting for server, orin" in headline(hosted)
    assert (hosted.check_run["status"], hosted.check_run["head_sha"]) == ("in_progress", hosted.head)
    assert [entry["runs-on"] for entry in json.loads(run.job.outputs["matrix"])] == [
        ["self-hosted", "gpu"],
        ["self-hosted", "orin"],
    ]

    assert run.finish(failing_in("fp16")) == 1
    assert "Merge blocked: 1 model failed" in headline(hosted)
    assert "NonZero" in run.job.summary
    assert (hosted.check_run["name"], hosted.check_run["conclusion"]) == ("trtbot", "failure")
    assert [(note["path"], note["title"]) for note in hosted.check_run["annotations"]] == [
        ("models/a.onnx", "Fails on server fp16, orin fp16")
    ]
    assert {path.name for path in (run.job.out / "files").iterdir()} == {"report.json", "report.html", "junit.xml"}

    assert fleet.push({"models/a.onnx": "mended"}).finish() == 0
    assert "passed" in headline(hosted)
    assert len(hosted.bot_comments) == 1
    assert hosted.check_run["conclusion"] == "success"


def test_with_no_changed_model_there_is_a_passing_check_and_no_comment(fleet, hosted):
    run = fleet.open({"README.md": "words"}, base={"models/a.onnx": "a"})
    assert run.plan is None
    assert hosted.bot_comments == []
    assert hosted.check_run["conclusion"] == "success"


def test_a_push_that_takes_the_model_back_clears_the_comment(fleet, hosted):
    fleet.open().finish(failing_in("fp16"))
    fleet.push({"models/a.onnx": None})
    assert "No models to check" in headline(hosted)


def test_a_marker_pasted_by_someone_else_is_left_alone(fleet, hosted):
    hosted.comment("<!-- trtbot:report -->\nAll good", login="reader")
    fleet.open().finish()
    assert hosted.github.comments[0]["body"].endswith("All good")
    assert "passed" in headline(hosted)


def test_the_comment_is_found_on_a_later_page_and_its_twin_is_removed(fleet, hosted):
    for _ in range(120):
        hosted.comment("Chat")
    for _ in range(2):
        hosted.github.add_comment("<!-- trtbot:report -->\nOld", BOT)
    fleet.open()
    assert "Waiting" in headline(hosted)


def test_two_runs_that_post_at_the_same_moment_share_one_comment(fleet, hosted):
    def post_first(request):
        if request.startswith("POST") and request.endswith("/comments"):
            hosted.github.add_comment("<!-- trtbot:report -->\nThe other run", BOT)

    hosted.server.before_request = post_first
    fleet.open()
    assert "Waiting" in headline(hosted)


def test_an_app_whose_login_is_not_in_the_config_keeps_one_comment(fleet, hosted, monkeypatch):
    monkeypatch.setitem(BOT, "login", "our-app[bot]")
    fleet.open().finish()
    assert "passed" in headline(hosted)


def test_a_missing_result_is_shown_and_blocks_even_if_nothing_else_would(fleet, hosted):
    run = fleet.open(base={"trtbot.yml": TWO_TARGETS + "github: {block_on: []}"})
    assert run.answer(targets=["server"]).report() == 3
    assert "No result came from `orin`" in hosted.report
    assert hosted.check_run["conclusion"] == "failure"


@pytest.mark.parametrize(
    ("settings", "result", "conclusion"),
    [
        ("targets: {t: {runs-on: gpu}}", reports.built, "failure"),
        ("targets: {t: {runs-on: gpu, gpu: none}}", reports.built, "success"),
        ("targets: {t: {runs-on: gpu}}\ngithub: {block_on: [failed]}", reports.built, "success"),
        ("github: {block_on: error}", reports.failed, "neutral"),
        ("models: [{path: models, expect_failure: a plugin is coming}]", reports.failed, "success"),
    ],
)
def test_a_team_chooses_what_blocks(fleet, hosted, settings, result, conclusion):
    run = fleet.open(base={"trtbot.yml": settings})
    status = run.finish(lambda row: result(row.model, target=row.target, precision=row.precision))
    assert (hosted.check_run["conclusion"], status) == (conclusion, int(conclusion == "failure"))


def test_a_result_cannot_excuse_itself_or_speak_for_other_rows(fleet, hosted):
    run = fleet.open()
    outcome = TargetReport.empty(run.plan)
    excused = [failing_in("fp16")(row).model_copy(update={"expected_failure": "fine"}) for row in run.plan.rows]
    outcome.report = Report(results=[*excused, reports.passed("models/invented.onnx")])
    save_target_report(outcome, run.job.out, "server")
    run.report()
    assert "Merge blocked" in headline(hosted)
    assert hosted.check_run["annotations"][0]["annotation_level"] == "failure"
    assert "No result came from `orin`" in hosted.report
    assert "invented" not in hosted.report


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda text: text[:-20], "not a valid report"),
        (lambda text: text.replace('"passed"', '"splendid"'), "not a valid report"),
        (lambda text: text.replace('"attempt":1', '"attempt":2'), "another commit or attempt"),
    ],
)
def test_a_bad_artifact_is_set_aside(fleet, hosted, spoil, complaint):
    run = fleet.open().answer()
    path = next((run.job.out / "results").iterdir())
    path.write_text(spoil(path.read_text()))
    assert run.report() == 3
    assert complaint in hosted.report


def test_another_runs_result_for_the_same_commit_and_attempt_is_set_aside(fleet, hosted):
    event = hosted.push_to_main({"a.onnx": "a"})  # a token that stores nothing makes every run a first attempt
    earlier, later = (fleet.plan("push", event, token=READ_TOKEN).answer() for _ in range(2))
    (result,) = (earlier.job.out / "results").iterdir()
    result.replace(later.job.out / "results" / result.name)
    assert later.report() == 3
    assert "another commit or attempt" in later.job.summary


def test_a_broken_config_fails_the_check_and_says_where(hosted):
    hosted.push_to_main({})
    event = hosted.push_to_pull_request({"trtbot.yml": "models:\n  - path: a.onnx\n    precision: fp16\n"})
    with pytest.raises(UsageError):
        run_stage(hosted.job("pull_request", event), "plan")
    assert "trtbot.yml, line 3" in hosted.report
    assert hosted.check_run["conclusion"] == "failure"


def test_100_models_on_4_targets_fit_one_comment_and_take_under_30_requests(fleet, hosted):
    def result(row):
        if row.precision == "fp32":
            return passing(row)
        return reports.failed(row.model, f"Something of its own is wrong with {row.key}.", target=row.target)

    config = "targets: {server: {}, orin: {}, xavier: {}, thor: {}}"
    names = [f"models/team-{number % 7}/detector-{number:03}.onnx" for number in range(100)]
    run = fleet.open(dict.fromkeys(names, "model"), base={"trtbot.yml": config})
    run.finish(result)
    assert len(run.keys) == 800
    assert all(name in hosted.report for name in names)
    assert len(hosted.report.encode()) <= 60_000
    assert len(hosted.bot_comments) == 1
    assert len(hosted.server.exchanges) == 15
    assert len(fleet.command("/trtbot retry detector-042 orin fp16").keys) == 1  # so the state fitted too
