import logging
import os
import pty
import subprocess
import sys

import pytest

from tests.support.models import save_healthy
from trtbot import activity, check
from trtbot.cli import progress

SCRIPT = """
import time
from trtbot import activity
from trtbot.cli import progress
progress._REDRAW_SECONDS = 0.01
progress.show_progress()
with activity.doing("[bold]net\\x1b[2J.onnx", total=3, deadline=time.monotonic() + 600):
    activity.set_stage("building")
    input()
"""


def test_a_terminal_shows_each_job_with_its_stage_and_gets_its_cursor_back():
    terminal, stderr = pty.openpty()
    variables = os.environ | {"TERM": "xterm", "COLUMNS": "100", "NO_COLOR": "", "PYTHONUTF8": "1"}
    with subprocess.Popen([sys.executable, "-c", SCRIPT], stdin=subprocess.PIPE, stderr=stderr, env=variables) as child:
        shown = b""
        while b" left" not in shown:
            shown += os.read(terminal, 4096)
        child.communicate(b"\n")
    shown += os.read(terminal, 2**16)
    assert b"[bold]net" in shown
    assert b"building" in shown
    assert "━".encode() in shown
    assert b"\x1b[2J" not in shown
    assert b"\x1b[?25h" in shown


def test_a_log_gets_a_heartbeat(monkeypatch, caplog):
    naps = iter([None])
    monkeypatch.setattr(progress.time, "sleep", lambda seconds: next(naps))
    with caplog.at_level(logging.INFO, "trtbot"), activity.doing("net.onnx"), pytest.raises(StopIteration):  # noqa: PT012
        activity.set_stage("parsing")
        progress._beat()
    assert caplog.messages[0].startswith("Still working: net.onnx, parsing, 0:")


def test_tensorrts_own_phases_are_passed_on(tmp_path, monkeypatch):
    stages = []
    monkeypatch.setattr("trtbot.runner.machine.set_stage", stages.append)
    monkeypatch.chdir(tmp_path)
    save_healthy(tmp_path / "a.onnx")
    check(precisions="fp32", cache=False)
    assert "parsing" in stages
    assert any(stage.startswith("building: ") for stage in stages)
