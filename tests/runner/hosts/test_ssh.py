import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from pydantic import ValidationError

from tests.support import models, trtexec_double
from tests.support.sshd import running_board, wait_until
from tests.support.targets import open_context, trial_on, write_script
from tests.support.worker_requests import make_request
from trtbot.config import Target
from trtbot.errors import UsageError
from trtbot.model.files import file_digest
from trtbot.runner.hosts import ssh
from trtbot.runner.hosts.upload import Upload


@pytest.fixture
def board(tmp_path, monkeypatch):
    with running_board(tmp_path / "board", monkeypatch) as running:
        yield running


@pytest.fixture
def context(tmp_path, board):
    with open_context(tmp_path) as opened:
        yield opened


def on_board(context, board, model, **target):
    return trial_on(context, model, **{"ssh": board.address, "python": sys.executable, "gpu": "none", **target})


def stored(board):
    return {file.name: file.stat().st_ino for file in (board.cache / "received").iterdir()}


def is_clean(board):
    return not any((board.cache / "jobs").iterdir())


def test_builds_on_the_board_and_sends_only_what_changed(tmp_path, context, board):
    context.keep_engines = True
    model = models.save_with_external_weights(tmp_path / "a b" / "it's $HOME.onnx")
    trial = on_board(context, board, model)
    assert trial.result.status == "built", trial.result
    assert (trial.build.folder / "model.engine").stat().st_size == trial.result.metrics.engine_bytes
    assert "Finished engine building" in trial.build.log.read_text()

    before = stored(board)
    unknown = on_board(context, board, models.save(tmp_path / "unknown.onnx", models.UNKNOWN_OPERATOR)).result
    assert (unknown.status, unknown.diagnoses[0].nodes) == ("failed", ["mystery"])
    after = stored(board)
    assert before.items() <= after.items()
    assert len(after) == len(before) + 1  # the model alone, as its input is the same
    wait_until(lambda: is_clean(board))


def test_inputs_outputs_and_the_timing_cache_make_the_trip(tmp_path, context, board):
    trtexec = str(trtexec_double.install(tmp_path, "10.3.0"))
    machine = context.machine(Target(ssh=board.address, python=sys.executable, trtexec=trtexec))
    np.save(tmp_path / "x.npy", x := models.normal(1, 4))
    (folder := tmp_path / "job").mkdir()
    (folder / "timing.cache").write_text("from before")
    request = make_request(
        setup=machine.setup,
        model=str(models.save_healthy(tmp_path / "m.onnx")),
        folder=str(folder),
        feeds=[{"label": "opt", "files": {"x": str(tmp_path / "x.npy")}, "is_opt": True, "profile": 0}],
        input_types={"x": "float32"},
        output_types={"y": "float32"},
        timing_cache=str(folder / "timing.cache"),
        engine_file=None,
        gpu_uuid=None,
        run=True,
    )
    outcome = machine.execute(request, 200)
    assert outcome.succeeded, (folder / "build.log").read_text()
    np.testing.assert_allclose(np.load(folder / outcome.runs["opt"]["y"][0]), (x @ models.normal(4, 4)).clip(0), 1e-5)
    assert (folder / "timing.cache").read_bytes() != b"from before"
    assert all(file_digest(file) == file.name for file in (board.cache / "received").iterdir())


def test_an_unknown_host_key_is_refused_whatever_the_ssh_config_says(tmp_path, context, board):
    (board.folder / "known_hosts").write_text("")
    result = on_board(context, board, models.save_healthy(tmp_path / "m.onnx")).result
    assert result.status == "error"
    assert "check its host key" in result.reason
    assert not board.cache.exists()


def test_a_missing_interpreter_is_named(tmp_path, context, board):
    result = on_board(context, board, models.save_healthy(tmp_path / "m.onnx"), python="python-none").result
    assert result.status == "error"
    assert "python-none" in result.reason
    assert "target's `python`" in result.reason


class TestDuringABuild:
    """The build is a trtexec that says where it is, and never ends."""

    @pytest.fixture
    def start(self, tmp_path, context, board):
        pid_file = tmp_path / "pid"
        trtexec = write_script(
            tmp_path / "trtexec",
            f"""echo '&&&& RUNNING TensorRT.trtexec [TensorRT v100300]'
            [ "$1" = --help ] && exit
            echo $$ >{pid_file}.new && mv {pid_file}.new {pid_file} && exec sleep 600""",
        )

        def start_build():
            trial = pool.submit(on_board, context, board, models.save_healthy(tmp_path / "m.onnx"), trtexec=trtexec)
            wait_until(lambda: pid_file.exists() or trial.done())
            return trial, psutil.Process(int(pid_file.read_text()))

        with ThreadPoolExecutor() as pool:
            yield start_build
            context.supervisor.cancel()

    @staticmethod
    def client(board):
        port = board.address.partition(":")[2]
        clients = [child for child in psutil.Process().children() if child.name() == "ssh" and port in child.cmdline()]
        return max(clients, key=psutil.Process.create_time)

    def test_a_crash_keeps_its_signal_and_the_worker_has_no_secret(self, monkeypatch, start):
        monkeypatch.setenv("SSH_AUTH_SOCK", "/nowhere")
        trial, build = start()
        assert not [name for name in build.parent().environ() if "TOKEN" in name or name.startswith("SSH_")]
        build.send_signal(signal.SIGSEGV)
        assert trial.result().result.exit_signal == "SIGSEGV"

    def test_a_dropped_link_is_the_runners_trouble(self, board, start):
        trial, build = start()
        self.client(board).kill()
        result = trial.result().result
        assert (result.status, result.exit_signal, result.diagnoses) == ("error", None, [])
        assert "link to 127.0.0.1" in result.reason
        wait_until(lambda: is_gone(build) and is_clean(board))

    def test_the_board_gives_up_a_link_that_falls_silent(self, board, start, monkeypatch):
        monkeypatch.setattr(ssh, "_SILENCE_SECONDS", 5.0)
        trial, build = start()
        client = self.client(board)
        client.suspend()
        wait_until(lambda: is_gone(build) and is_clean(board))
        client.resume()
        assert trial.result().result.status == "error"


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_nothing_is_installed_for_a_board(tmp_path):
    with open_context(tmp_path) as context, pytest.raises(UsageError, match="its own TensorRT"):
        context.machine(Target(ssh="board", tensorrt="tensorrt==10.3.0"))


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("orin", ["--", "orin"]),
        ("ci@192.168.55.1:2222", ["-l", "ci", "-p", "2222", "--", "192.168.55.1"]),
        ("ssh://ci@[fe80::1%usb0]", ["-l", "ci", "--", "fe80::1%usb0"]),
    ],
)
def test_addresses(address, words):
    assert ssh.ssh_command(Target(ssh=address))[-1 - len(words) : -1] == words


@pytest.mark.parametrize("address", ["", "-v", "orin -i key", "orin:0", "orin:70000", "@orin", "orin\n"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(ValidationError, match="ssh/config"):
        Target(ssh=address)


@pytest.mark.parametrize("location", ["../private", "link", "{root}/private"])
def test_files_outside_the_models_folder_stay_here(tmp_path, location):
    (tmp_path / "private").write_text("private")
    model = models.save_with_external_weights(tmp_path / "models" / "m.onnx", location.format(root=tmp_path))
    (model.parent / "link").symlink_to(tmp_path / "private")
    upload = Upload("/job")
    upload.pack(make_request(model=str(model), engine_file=None))
    assert [name for name in upload.files if not name.startswith("code/")] == ["model/m.onnx"]
