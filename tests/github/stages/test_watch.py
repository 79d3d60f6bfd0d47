import pytest

from tests.support.fleet import TWO_TARGETS, run_stage


@pytest.mark.parametrize(
    ("polls", "cancelled"),
    [
        ([("in_progress", "in_progress")], False),
        ([("in_progress", "queued"), ("in_progress", "queued"), ("completed", "in_progress")], False),
        ([("in_progress", "queued"), ("completed", "queued")], True),
    ],
    ids=["both start", "they share a runner", "one is offline"],
)
def test_only_a_job_that_never_starts_ends_the_run(fleet, hosted, monkeypatch, polls, cancelled):
    monkeypatch.setattr("trtbot.github.stages.watch.POLL_SECONDS", 0.0)
    run = fleet.open(base={"trtbot.yml": TWO_TARGETS + "github: {wait_for_runner: 0}"})
    remaining = list(polls)

    def advance(request):
        if request.endswith("/jobs"):
            statuses = zip(("watch", "check (server)", "check (orin)"), ("in_progress", *remaining.pop(0)), strict=True)
            hosted.github.jobs = [{"name": name, "status": status} for name, status in statuses]

    hosted.server.before_request = advance
    assert run_stage(run.job, "watch") == 0
    assert remaining == []
    assert bool(hosted.github.cancelled_runs) == cancelled


@pytest.mark.parametrize(("labels", "cancelled"), [(["self-hosted", "orin"], False), (["ubuntu-latest"], True)])
def test_a_runner_that_another_run_keeps_busy_is_waited_for(fleet, hosted, monkeypatch, labels, cancelled):
    monkeypatch.setattr("trtbot.github.stages.watch.POLL_SECONDS", 0.0)
    run = fleet.open(base={"trtbot.yml": TWO_TARGETS + "github: {wait_for_runner: 0}"})
    orin = {"name": "check (orin)", "status": "queued", "labels": ["orin"]}
    hosted.github.jobs = [{"name": "check (server)", "status": "completed"}, orin]
    hosted.github.other_runs = {987: [{"name": "train", "status": "in_progress", "labels": labels}]}
    hosted.server.before_request = lambda request: request.endswith("/987/jobs") and orin.update(status="in_progress")

    assert run_stage(run.job, "watch") == 0
    assert bool(hosted.github.cancelled_runs) == cancelled
