import os

from tests.support.targets import write_files
from trtbot.worker.board import supervisor, transfer
from trtbot.worker.system import system_files


def test_pruning_keeps_the_newest_files_and_those_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(transfer, "_STORE_BYTES", 10)
    write_files(tmp_path, {f"received/{name}": "123456" for name in ("new", "old", "in-use")})
    write_files(tmp_path, {"jobs/running/a": "", "jobs/abandoned/a": ""})
    os.link(tmp_path / "received/in-use", tmp_path / "jobs/running/model")
    for name in ("received/old", "received/in-use", "jobs/abandoned"):
        os.utime(tmp_path / name, (0, 0))
    transfer._prune(tmp_path)
    assert sorted(path.name for path in tmp_path.glob("*/*")) == ["in-use", "new", "running"]


def test_a_board_that_runs_short_of_memory_stops_its_worker(tmp_path, monkeypatch):
    write_files(
        tmp_path, {"proc/meminfo": "MemTotal: 7802816 kB\nMemAvailable: 90000 kB\n", "python": "#!/bin/sh\nsleep 99"}
    )
    (tmp_path / "python").chmod(0o755)
    monkeypatch.setattr(system_files, "ROOT", tmp_path)
    monkeypatch.setattr("sys.executable", str(tmp_path / "python"))
    assert supervisor.supervise(tmp_path, print, {}, find_bindings=False) == {"memory_exceeded": True}
