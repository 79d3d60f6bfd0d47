import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.github_server import SERVERS_GIT
from tests.support.reports import failed, machine, passed
from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.errors import RunnerError, UsageError
from trtbot.history.store.branch import Branch
from trtbot.history.store.history import History, open_history
from trtbot.history.store.records import MachineRecord
from trtbot.history.store.storage import Folder
from trtbot.results import Environment, Jetson, Report

JOB = passed().key


def git(folder, *arguments):
    return subprocess.check_output([SERVERS_GIT, *arguments], cwd=folder, text=True, stderr=subprocess.DEVNULL).strip()


def report(**fields):
    return Report(results=[passed(**fields)])


def latencies(found):
    return [past.entry.latency_ms for past in found]


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def checkout(tmp_path, remote):
    git(tmp_path, "init", "-b", "main", "checkout")
    folder = tmp_path / "checkout"
    git(folder, "commit", "--allow-empty", "-m", "First")
    git(folder, "remote", "add", "origin", "../remote.git")
    git(folder, "push", "origin", "main")
    return folder


@pytest.fixture(params=["folder", "branch"])
def reopen(request, tmp_path, remote):
    return lambda: History(
        Folder(tmp_path / "history") if request.param == "folder" else Branch(str(remote), "records")
    )


def on_branch(checkout, name="records"):
    return open_history(Project(checkout, Config(history={"branch": name}), checkout))


def test_records_are_found_by_job_content_and_machine(reopen):
    assert list(reopen().runs()) == []
    writer = reopen()
    for ms, fields in enumerate([{}, {"model_digest": "2"}, {"on": machine("11.0")}, {"precision": "fp32"}, {}], 1):
        writer.record(report(ms=ms, **fields))
    history, content = reopen(), ("model-1", "settings-1")
    assert latencies(history.past(JOB)) == [5, 3, 2, 1]
    assert latencies(history.past(JOB, content)) == [5, 3, 1]
    assert latencies(history.past(JOB, content, MachineRecord.of(machine()))) == [5, 1]
    assert latencies(history.past(("other.onnx", *JOB[1:]))) == []
    assert history.last_environment("server") == MachineRecord.of(machine())
    assert history.last_environment("orin") is None


def test_runner_errors_are_not_recorded(reopen):
    reopen().record(report(status="error"))
    assert list(reopen().runs()) == []


def test_figures_that_json_cannot_hold_are_left_out(reopen):
    reopen().record(report(ms=float("nan"), error=float("inf")))
    assert [(past.entry.latency_ms, past.entry.error) for past in reopen().past(JOB)] == [(None, None)]


def test_racing_writers_lose_nothing(reopen):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda ms: reopen().record(report(ms=ms)), range(1, 5)))
    assert sorted(latencies(reopen().past(JOB))) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b'{"version": 1, "id', "damaged"),
        (b"\xff\x00", "damaged"),
        (b"[]", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"version": 1}', "damaged"),
        (b'{"version": 2}', "a later trtbot wrote it"),
        (None, "missing"),
    ],
    ids=range(7),
)
def test_a_damaged_record_is_skipped_with_a_warning(tmp_path, content, problem):
    for ms in (1, 2):
        History(Folder(tmp_path)).record(report(ms=ms))
    newest = max(tmp_path.glob("runs/*/*.json"))
    newest.write_bytes(content) if content else newest.unlink()
    history = History(Folder(tmp_path))
    assert latencies(history.past(JOB)) == latencies(history.past(JOB)) == [1]
    (warning,) = history.warnings
    assert newest.name in warning
    assert problem in warning


def test_folders_merge_by_copying(tmp_path):
    for ms, name in enumerate("ab", 1):
        History(Folder(tmp_path / name)).record(report(ms=ms))
    shutil.copytree(tmp_path / "a", tmp_path / "b", dirs_exist_ok=True)
    assert latencies(History(Folder(tmp_path / "b")).past(JOB)) == [2, 1]


def test_the_stored_format_stays_as_documented(tmp_path):
    History(Folder(tmp_path)).record(Report(results=[failed()]), commit="abc")
    (path,) = tmp_path.glob("runs/*/*.json")
    record = json.loads(path.read_text())
    assert (record["version"], record["id"], record["commit"]) == (1, path.stem, "abc")
    assert record["entries"][0]["signature"] == "unsupported-operator"
    (index,) = tmp_path.glob("index/*/*/*")
    assert (index.parts[-3], index.name.removeprefix(path.stem)) == ("5e08a3169e4e", ".cad1e18f26282.mca921300573c")


def test_a_jetson_is_keyed_by_its_power_mode():
    slow, fast = (
        MachineRecord.of(Environment(jetson=Jetson(model="Orin", power_mode=mode))) for mode in ("15W", "MAXN")
    )
    assert not slow.same_device(fast)
    assert slow.differences(fast) == "power mode 15W"


def test_the_branch_is_an_orphan_and_the_checkout_is_untouched(checkout, remote):
    def snapshot():
        return {path: path.read_bytes() for path in checkout.rglob("*") if path.is_file()}

    git(remote, "config", "receive.denyNonFastForwards", "true")
    before = snapshot()
    for _ in range(2):
        on_branch(checkout).record(report())
    assert snapshot() == before
    assert git(remote, "log", "--format=%s", "records").splitlines() == ["Record a run"] * 2


def test_a_branch_with_other_files_is_refused(checkout, remote):
    with pytest.raises(UsageError, match="not in use"):
        on_branch(checkout, "main").record(report())
    assert git(remote, "log", "--format=%s", "main") == "First"


def test_a_refused_push_says_why(checkout, remote):
    hook = remote / "hooks" / "pre-receive"
    hook.write_text("#!/bin/sh\necho protected branch >&2\nexit 1\n")
    hook.chmod(0o755)
    with pytest.raises(RunnerError, match="protected branch"):
        on_branch(checkout).record(report())


def test_a_push_whose_reply_is_lost_is_not_repeated(checkout, remote):
    hook = remote / "hooks" / "reference-transaction"
    hook.write_text('#!/bin/sh\n[ "$1" != committed ] || kill -9 $PPID\n')
    hook.chmod(0o755)
    on_branch(checkout).record(report())
    assert git(remote, "rev-list", "--count", "records") == "1"


def test_a_branch_needs_a_repository(tmp_path):
    with pytest.raises(UsageError, match="needs a git repository"):
        on_branch(tmp_path)
