import subprocess
import sys

from trtbot.scratch import scratch_folder

KILLED = """
import os, pathlib, sys
from trtbot.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1])):
    os.kill(os.getpid(), 9)
"""


def test_a_killed_runs_folder_is_swept_and_no_other(tmp_path):
    (theirs := tmp_path / "trtbot-notes").mkdir()
    with scratch_folder(tmp_path) as live:
        subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=False)
        assert len(list(tmp_path.iterdir())) == 3
        with scratch_folder(tmp_path) as new:
            assert set(tmp_path.iterdir()) == {theirs, live, new}
    assert list(tmp_path.iterdir()) == [theirs]
