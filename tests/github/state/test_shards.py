import json

from tests.support import models
from tests.support.fleet import failing_in, run_stage
from trtbot.github.state.target_report import TargetReport, save_target_report
from trtbot.results import Report

FILES = {"huge.onnx": "x" * 3_000_000, "a.onnx": "a", "b.onnx": "b"}


def answer(run, jobs):
    for job in jobs:
        report = Report(results=list(map(failing_in("fp16"), run.plan.jobs[job])))
        save_target_report(TargetReport.empty(run.plan).model_copy(update={"report": report}), run.job.out, job)
    return run.report()


def test_models_are_spread_by_size_and_the_result_is_that_of_one_job(fleet, hosted):
    run = fleet.open(FILES, {"trtbot.yml": "targets: {server: {shards: 2}}"})
    assert [entry["target"] for entry in json.loads(run.job.outputs["matrix"])] == [
        "server, shard 2",
        "server, shard 1",
    ]
    assert {row.model for row in run.plan.jobs["server, shard 1"]} == {"huge.onnx"}
    assert answer(run, run.plan.jobs) == 1
    assert "3 models failed" in hosted.report
    assert answer(fleet.command("/trtbot run"), ["server, shard 1"]) == 3


def test_the_build_stage_uploads_the_engines_that_passed(fleet, hosted, tmp_path):
    files = {
        "good.onnx": models.save_healthy(tmp_path / "m.onnx"),
        "bad.onnx": models.make_model(models.UNKNOWN_OPERATOR),
    }
    config = "models: [{path: '*.onnx', precisions: fp32}]\ntargets: {t: {gpu: none}}"
    run = fleet.plan("push", hosted.push_to_main(files | {"trtbot.yml": config}) | {"ref": "refs/tags/v1"})
    assert run_stage(run.job, "build", "t") == 0
    assert [path.parent.name[:4] for path in run.job.out.glob("files/engines/*/model.engine")] == ["good"]
