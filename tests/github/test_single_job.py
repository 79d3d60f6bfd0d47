"""`trtbot ci` with no stage: from the event to the comment, with real builds."""

import hashlib
import json
import time

import onnx
import onnx.parser
import psutil
from onnx import numpy_helper

from tests.support.fleet import run_stage
from tests.support.github import Link, git, write_files
from trtbot.resources import cache_folder

FP32 = "models: [{path: '**/*.onnx', precisions: fp32}]\n"
NO_FIXES = "limits: {investigation: 0}\n"


def model(body, weights=""):
    header = '<ir_version: 9, opset_import: ["": 17, "acme": 1]>'
    return onnx.parser.parse_model(f"{header} g (float[2,2] x) => (float[2,2] y) {weights} {{ {body} }}")


def healthy():
    return model("y = MatMul(x, x)")


def broken(node_name="frobnicator"):
    proto = model("y = acme.Frobnicate(x)")
    proto.graph.node[0].name = node_name
    return proto


def results_of(job):
    return {result["model"]: result for result in json.loads((job.out / "files/report.json").read_text())["results"]}


def test_a_pull_request_gets_its_verdict_first_then_who_is_to_blame_and_nothing_in_it_comes_alive(hosted, tmp_path):
    hosted.push_to_main({"trtbot.yml": FP32, "was-fine.onnx": healthy(), "untouched.onnx": broken()})
    trap = f"open({str(tmp_path / 'imported')!r}, 'w')"
    files = {f"{name}.py": trap for name in ("onnx", "yaml", "github", "numpy", "tensorrt", "sitecustomize")}
    files |= {"was-fine.onnx": broken("@team <img>\n::error::evil ##[error]evil"), "new.onnx": healthy()}
    job = hosted.job("pull_request", hosted.push_to_pull_request(files), checkout=hosted.head)
    process = hosted.run(job)

    assert process.returncode == 1, process.stdout
    results = results_of(job)
    assert {name: result["status"] for name, result in results.items()} == {
        "new.onnx": "built",
        "was-fine.onnx": "failed",
    }
    assert results["was-fine.onnx"]["attribution"]["origin"] == "new"
    assert (job.out / "files" / results["was-fine.onnx"]["log"]).is_file()
    waiting, first_verdict, verdict, final = hosted.github.revisions
    assert "Waiting for local" in waiting
    assert "waiting for local" in first_verdict
    assert "Looking for fixes" in verdict
    assert "Looking for fixes" not in final
    assert "Frobnicate" in final
    assert len(hosted.server.exchanges) < 22

    assert not (tmp_path / "imported").exists()
    guard = process.stdout.splitlines()[0].removeprefix("::stop-commands::")
    assert process.stdout.endswith(f"\n::{guard}::\n")
    assert job.variables["GITHUB_TOKEN"] not in process.stdout + final
    assert git(job.workspace, "status", "--porcelain") == ""


def test_models_come_from_lfs_urls_and_earlier_steps_and_never_from_outside(hosted, tmp_path):
    external = model("y = MatMul(x, w)", "<float[2,2] w = {1, 2, 3, 4}>")
    weights = external.graph.initializer[0]
    weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights), "w"))
    onnx.save(external, tmp_path / "a.onnx", save_as_external_data=True, location="a.data", size_threshold=0)
    onnx.save(healthy(), tmp_path / "private.onnx")
    served = hosted.server.files["served.onnx"] = healthy().SerializeToString()
    address = f"{hosted.server.url}/files/served.onnx"
    base = f"download_hosts: 127.0.0.1\n{NO_FIXES}{FP32}"
    hosted.push_to_main({"trtbot.yml": base, "unused.onnx": hosted.in_lfs(b"large")})
    by_url = f"{{path: url.onnx, url: '{address}', sha256: {hashlib.sha256(served).hexdigest()}}}"
    files = {f"lfs/{name}": hosted.in_lfs(tmp_path / name) for name in ("a.onnx", "a.data")}
    files |= {"trtbot.yml": base.replace("}]", f"}}, {by_url}]"), "link.onnx": Link(str(tmp_path / "private.onnx"))}
    files["unpushed.onnx"] = hosted.in_lfs(b"lost")
    hosted.server.lfs_objects.popitem()
    job = hosted.job("pull_request", hosted.push_to_pull_request(files), checkout=hosted.head)
    write_files(job.workspace, {"build/exported.onnx": healthy()})
    run_stage(job)

    assert {name: (result["status"], result["stage"]) for name, result in results_of(job).items()} == {
        "lfs/a.onnx": ("built", "build"),
        "url.onnx": ("built", "build"),
        "build/exported.onnx": ("built", "build"),
        "link.onnx": ("failed", "load"),
        "unpushed.onnx": ("failed", "load"),
    }
    assert len(hosted.server.downloads) == 3
    assert "git lfs push" in hosted.report
    assert {path.suffix for path in (job.out / "files").glob("*/*")} <= {".log", ".sh"}


def test_an_approved_fork_is_built_at_that_commit_and_writes_no_cache_entry(fleet, hosted):
    fleet.open({"a.onnx": hosted.in_lfs(healthy())}, {"trtbot.yml": FP32}, fork=True)
    run = fleet.command(f"/trtbot run {hosted.head}")
    hosted.push_to_pull_request({"a.onnx": broken()}, fork=True)
    assert run_stage(run.job, "check", "local") == 0
    run.report()
    assert results_of(run.job)["a.onnx"]["status"] == "built"
    assert [path for path in cache_folder().rglob("*") if path.is_file() and path.suffix != ".lock"] == []


def test_an_experiment_is_really_built_with_its_settings_and_engines_are_uploaded_on_request(fleet, hosted):
    fleet.open({"a.onnx": healthy()}, {"trtbot.yml": FP32 + "github: {upload: engines}"})
    run = fleet.command("/trtbot retry opt-level=0")
    run_stage(run.job, "check", "local")
    (outcome,) = (json.loads(path.read_text()) for path in (run.job.out / "results").iterdir())
    assert [result["status"] for result in outcome["experiments"]] == ["built"]
    assert list((run.job.out / "files").glob("*/*.engine"))


def test_reduce_hands_over_a_reproducer_where_uploads_are_allowed(hosted):
    hosted.push_to_main({"trtbot.yml": f"{FP32}{NO_FIXES}github: {{upload: models}}"})
    hosted.push_to_pull_request({"a.onnx": model("a = Relu(x)  b = acme.Frobnicate(a)  y = Tanh(b)")})
    job = hosted.job("issue_comment", hosted.comment("/trtbot reduce"))
    assert run_stage(job) == 1
    reproducer = results_of(job)["a.onnx"]["diagnoses"][0]["reproducer"]
    assert [node.op_type for node in onnx.load(job.out / "files" / reproducer).graph.node] == ["Frobnicate"]
    assert "#artifacts" in hosted.report


def test_a_target_whose_container_is_not_in_use_is_an_error(fleet, hosted):
    run = fleet.open(base={"trtbot.yml": "targets: {old: {container: 'tensorrt:23.10'}}"})
    assert json.loads(json.loads(run.job.outputs["matrix"])[0]["container"])["image"] == "tensorrt:23.10"
    run.job.variables["TRTBOT_JOB_CONTAINER"] = ""
    assert run_stage(run.job, "check", "old") == 3
    run.report()
    assert "Uncomment the `container:` line" in hosted.report


def test_a_cancelled_job_concludes_its_check_and_leaves_no_process(hosted, tmp_path):
    hanging = tmp_path / "python"
    hanging.write_text(f"#!/bin/sh\ntouch {tmp_path}/started\nexec sleep 200\n")
    hanging.chmod(0o755)
    hosted.push_to_main({"trtbot.yml": f"targets: {{slow: {{python: {hanging}}}}}\ngithub: {{block_on: failed}}"})
    process = hosted.start(hosted.job("pull_request", hosted.push_to_pull_request({"a.onnx": healthy()})))
    while process.poll() is None and not (tmp_path / "started").exists():
        time.sleep(0.02)
    children = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    output = process.communicate()[0]
    assert process.returncode == 3, output
    assert hosted.check_run["conclusion"] == "cancelled"
    assert "interrupted" in hosted.report
    assert [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE] == []
