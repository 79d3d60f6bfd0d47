import hashlib
from contextlib import contextmanager

import pytest

from tests.support.github_server import Fault, GitHubServer
from trtbot.activity import doing
from trtbot.cli.main import build_app
from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.errors import RunnerError, UsageError
from trtbot.sources.fetch import fetch


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr("trtbot.sources.http.RETRY_PAUSES", (0.0, 0.0))
    server = GitHubServer(tmp_path)
    server.files = {"one": b"one", "two": b"two"}
    yield server
    server.close()


def download(server, root, name, content=None, path="a.onnx", **settings):
    entry = {
        "path": path,
        "url": f"{server.url}/files/{name}",
        "sha256": hashlib.sha256(content or name.encode()).hexdigest(),
    }
    project = Project(root, Config(**{"models": [entry], "download_hosts": "127.0.0.1", **settings}), root)
    fetch(project)
    return (root / path).read_bytes()


def test_a_download_is_retried_cached_and_replaced_when_the_config_moves_on(server, tmp_path):
    server.faults += [Fault("/files/", 503), Fault("/files/", None)]
    assert download(server, tmp_path, "one") == b"one"
    assert download(server, tmp_path, "two") == b"two"
    assert download(server, tmp_path, "one") == b"one"
    assert server.downloads == ["one", "two"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "one", "content": b"other"}, "has the SHA-256"),
        ({"name": "three"}, "answered 404"),
        ({"name": "one", "download_hosts": "huggingface.co"}, "not on a host in `download_hosts`"),
        ({"name": "one", "path": "up/a.onnx"}, "outside the project"),
        ({"name": "one", "limits": {"file_size": "2B"}}, "larger than `limits.file_size`"),
    ],
)
def test_a_bad_download_leaves_no_file(server, tmp_path, arguments, message):
    (root := tmp_path / "project").mkdir()
    (root / "up").symlink_to(tmp_path)
    with pytest.raises(UsageError, match=message):
        download(server, root, **arguments)
    assert [*tmp_path.iterdir(), *root.iterdir()] == [root, root / "up"]


def test_a_server_that_stays_down_is_the_runners_trouble(server, tmp_path):
    server.faults.append(Fault("/files/", 503, times=3))
    with pytest.raises(RunnerError, match="503"):
        download(server, tmp_path, "one")


def test_the_users_own_file_is_not_overwritten(server, tmp_path):
    (tmp_path / "a.onnx").write_bytes(b"mine")
    with pytest.raises(UsageError, match="exists"):
        download(server, tmp_path, "one")
    assert (tmp_path / "a.onnx").read_bytes() == b"mine"


@pytest.mark.parametrize(
    "arguments", ["reduce a.onnx -o b.onnx", "upgrade --to tensorrt", "diagnose log --model a.onnx"]
)
def test_every_verb_downloads_what_check_does(server, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    entry = f"{{path: a.onnx, url: '{server.url}/files/one', sha256: {'a' * 64}}}"
    (tmp_path / "trtbot.yml").write_text(f"download_hosts: 127.0.0.1\nmodels: [{entry}]")
    (tmp_path / "log").touch()
    with pytest.raises(UsageError, match="has the SHA-256"):
        build_app()(arguments.split(), standalone_mode=False)


def test_a_download_reports_its_progress_and_draws_nothing_itself(server, tmp_path, monkeypatch, capsys):
    started = []

    @contextmanager
    def watch(*arguments):
        with doing(*arguments) as activity:
            started.append(activity)
            yield activity

    monkeypatch.setattr("trtbot.sources.http.doing", watch)
    download(server, tmp_path, "one", path="[a].onnx")
    assert [(each.title, each.done, each.total) for each in started] == [("Downloading [a].onnx", 3, 3)]
    assert capsys.readouterr().err == ""
