import subprocess
from pathlib import Path

import pytest

from tests.support.models import save_healthy, save_with_external_weights
from trtbot.config.project import open_project
from trtbot.errors import UsageError
from trtbot.flows.plan import plan_jobs
from trtbot.sources.changed import changed_models, changed_since
from trtbot.sources.discovery import find_models, left_out
from trtbot.sources.entries import entries_for


@pytest.fixture(autouse=True)
def _in_a_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "-q"], check=True)


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def found(config=None, **arguments):
    if config:
        Path("trtbot.yml").write_text(config)
    return {model.name: model for model in find_models(open_project(), **arguments)}


def test_without_a_config_every_model_of_the_users_own_is_found():
    touch("a.onnx", "sub/Modèle 2.ONNX", ".hidden/b.onnx", "env/pyvenv.cfg", "env/c.onnx", "out/d.onnx", "e.txt")
    assert list(found(skip=[Path("out")])) == ["a.onnx", "sub/Modèle 2.ONNX"]


def test_an_entry_for_one_file_adds_to_the_glob():
    touch("m/a.onnx", "m/b.onnx", "other.onnx")
    models = found("models: [{path: m/a.onnx, precisions: bf16}, {path: m/*.onnx, precisions: fp16, dims: {n: 2}}]")
    assert {name: model.entry.precisions for name, model in models.items()} == {
        "m/a.onnx": ["bf16"],
        "m/b.onnx": ["fp16"],
    }
    assert models["m/a.onnx"].entry.dims == {"n": (2, 2, 2)}
    assert list(entries_for(open_project().config, ["m/b.onnx", "other.onnx", "m/b.txt"])) == ["m/b.onnx"]


def test_a_missing_model_does_not_vanish():
    assert list(found("models: [gone.onnx]")) == ["gone.onnx"]
    with pytest.raises(UsageError, match="does not exist"):
        found(paths=[Path("typo.onnx")])


def test_targets_of_other_runners_must_be_named():
    touch("a.onnx", "b.onnx")
    models = found(
        "models: [a.onnx, {path: b.onnx, targets: orin}]\ntargets: {orin: {runs-on: x}, server: {runs-on: y}}"
    )

    def keys(*targets):
        return [job.key[:2] for job in plan_jobs(open_project(), list(models.values()), ["fp32"], targets)]

    assert keys() == [("a.onnx", "local"), ("b.onnx", "local")]
    assert keys("server") == [("a.onnx", "server")]
    with pytest.raises(UsageError, match="Did you mean 'server'"):
        keys("sever")


CONFIG = "models: [a.onnx, w/b.onnx, {path: c.onnx, samples: data/*.npz}]"


@pytest.mark.parametrize(
    ("file", "content", "expected"),
    [
        ("README", "text", []),
        ("a.onnx", "new", ["a.onnx"]),
        ("w/weights.bin", "new", ["w/b.onnx"]),
        ("data/new.npz", "new", ["c.onnx"]),
        ("trtbot.yml", CONFIG.replace("a.onnx", "{path: a.onnx, precisions: fp16}"), ["a.onnx"]),
        ("trtbot.yml", CONFIG.replace("a.onnx", "a.onnx, unlisted.onnx"), ["unlisted.onnx"]),
    ],
)
def test_changed_since(file, content, expected):
    for name in ("a.onnx", "c.onnx", "unlisted.onnx"):
        save_healthy(Path(name))
    save_with_external_weights(Path("w/b.onnx"))
    Path("trtbot.yml").write_text(CONFIG)
    subprocess.run("git add -f . && git commit -qm base", shell=True, check=True)
    touch(file)
    Path(file).write_text(content)
    assert [model.name for model in changed_since(open_project(), list(found().values()), "HEAD")] == expected


def test_an_unknown_ref_is_a_usage_error():
    with pytest.raises(UsageError, match="nowhere"):
        changed_since(open_project(), [], "nowhere")


def test_a_path_through_a_link_to_the_checkout_keeps_its_settings(tmp_path, tmp_path_factory):
    touch("m/a.onnx")
    link = tmp_path_factory.mktemp("home") / "checkout"
    link.symlink_to(tmp_path)
    for path in (link, link / "m/a.onnx"):
        assert found("models: {path: m, precisions: bf16}", paths=[path])["m/a.onnx"].entry.precisions == ["bf16"]


def test_a_mistyped_glob_and_an_unpulled_model_are_named():
    touch("m/a.onnx", "m/a.onnx.dvc", "m/b.onnx.dvc", "unlisted.onnx.dvc")
    models = list(found("models: [m/*.onnx, modles/*.onnx]").values())
    assert left_out(open_project(), [], models) == [
        "No ONNX model was found in 'modles/*.onnx'.",
        "Only a DVC pointer is here for m/b.onnx: run `dvc pull`.",
    ]


def test_a_model_changes_with_its_dvc_pointer():
    touch("a.onnx", "b.onnx")
    changed = changed_models(open_project(), list(found().values()), ["a.onnx.dvc"], None)
    assert [model.name for model in changed] == ["a.onnx"]


@pytest.mark.parametrize(("path", "name"), [("{here}/a.onnx", "a.onnx"), ("../m/*.onnx", "../m/b.onnx")])
def test_settings_apply_however_the_config_spells_the_path(monkeypatch, path, name):
    touch("deploy/a.onnx", "m/b.onnx")
    monkeypatch.chdir("deploy")
    models = found(f"models: {{path: '{path.format(here=Path.cwd())}', precisions: bf16}}")
    assert models[name].entry.precisions == ["bf16"]


@pytest.mark.parametrize("key", ["signatures", "templates"])
def test_a_mistyped_folder_is_an_error(key):
    touch("a.onnx", "ours/keep")
    assert found(f"{key}: ours")
    with pytest.raises(UsageError, match=f"`{key}` in the config names 'our'"):
        found(f"{key}: our")
