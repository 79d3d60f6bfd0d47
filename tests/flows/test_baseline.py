import onnx
import pytest

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.errors import RunnerError
from trtbot.flows.baseline import Base, attribute, with_history
from trtbot.flows.check import check_jobs
from trtbot.flows.plan import plan_jobs
from trtbot.history.store.history import open_history
from trtbot.sources.discovery import find_models
from trtbot.trial.context import RunContext

POINTER = b"version https://git-lfs.github.com/spec/v1\n"


def model(operator):
    header = '<ir_version: 8, opset_import: ["": 17, "acme": 1]>'
    return onnx.parser.parse_model(
        f"{header} g (float[4] x) => (float[4] y) {{ y = {operator}(x) }}"
    ).SerializeToString()


GOOD, BAD, ALSO_BAD = map(model, ["Relu", "acme.Unknown", "acme.Other"])


def project_with(folder, models, **config):
    folder.mkdir(exist_ok=True)
    for name, content in models.items():
        (folder / f"{name}.onnx").write_bytes(content)
    return Project(folder, Config(**config), folder)


def run(project, finish):
    jobs = plan_jobs(project, find_models(project), ["fp32"])
    with RunContext(project) as context:
        return finish(context, jobs, check_jobs(context, jobs, fix=False))


def origins(report):
    return {r.model.removesuffix(".onnx"): r.attribution and r.attribution.origin for r in report.results}


def test_with_no_history_the_base_branchs_models_are_built(tmp_path):
    before = {"broken": GOOD, "mended": BAD, "still": BAD, "old-name": BAD, "emptied": GOOD, "unfetched": POINTER}
    after = {"broken": BAD, "mended": GOOD, "still": ALSO_BAD, "moved": BAD, "emptied": b"", "unfetched": GOOD}
    old = project_with(tmp_path / "base", before)
    base = Base("main", lambda names: old, {"moved.onnx": "old-name.onnx"})
    report = run(project_with(tmp_path / "head", after | {"added": BAD}), lambda *done: attribute(*done, None, base))
    assert origins(report) == {
        "added": "new",
        "broken": "new",
        "emptied": "new",
        "mended": "fixed",
        "moved": "existing",
        "still": "existing",
        "unfetched": None,
    }
    assert report.notes == []


def test_a_record_of_the_base_spares_building_it(tmp_path):
    history = {"folder": str(tmp_path / "history")}
    old = project_with(tmp_path / "base", {"a": GOOD}, history=history)
    run(old, with_history)
    new = project_with(tmp_path / "head", {"a": BAD}, history=history)
    report = run(new, lambda *done: attribute(*done, open_history(new), Base("main", lambda names: old)))
    attribution = report.results[0].attribution
    assert attribution.origin == "new"
    assert attribution.baseline.startswith("the run of ")


def test_local_runs_are_recorded_and_compared_with_the_last(tmp_path):
    def check(content):
        return run(project_with(tmp_path, {"a": content}, history={"folder": "history"}), with_history)

    assert [origins(check(content))["a"] for content in (GOOD, b"", GOOD)] == [None, "new", "fixed"]
    max(tmp_path.glob("history/runs/*/*.json")).write_text("{")
    assert "it is damaged" in check(b"").notes[0]


@pytest.mark.parametrize("event", ["pull_request", "push"])
def test_a_workflow_that_may_be_on_any_branch_records_nothing(tmp_path, monkeypatch, event):
    monkeypatch.setenv("GITHUB_EVENT_NAME", event)
    run(project_with(tmp_path, {"a": b""}, history={"folder": "history"}), with_history)
    assert not (tmp_path / "history").exists()


@pytest.mark.parametrize(
    ("history", "note"), [({"folder": "a.onnx/history"}, "not recorded"), ({"branch": "history"}, "not used")]
)
def test_trouble_with_the_history_is_only_a_note(tmp_path, history, note):
    report = run(project_with(tmp_path, {"a": b""}, history=history), with_history)
    assert report.results[0].status == "failed"
    assert note in report.notes[0]


def test_a_base_that_cannot_be_fetched_is_only_a_note(tmp_path):
    def fetch(names):
        raise RunnerError("The LFS quota is used up.")

    report = run(project_with(tmp_path, {"a": b""}), lambda *done: attribute(*done, None, Base("main", fetch)))
    assert origins(report) == {"a": None}
    assert "LFS quota" in report.notes[0]
