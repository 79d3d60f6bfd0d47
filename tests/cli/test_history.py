import json
import subprocess
import sys

import pytest

from tests.support.reports import failed, passed
from trtbot.history.store.history import History
from trtbot.history.store.storage import Folder
from trtbot.results import Report


def history(folder, *arguments):
    command = [sys.executable, "-m", "trtbot", "history", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_the_configs_history_is_filtered_and_a_damaged_record_reported(tmp_path):
    (tmp_path / "trtbot.yml").write_text("history: {folder: records}")
    results = [passed(), passed(precision="fp32"), passed(target="orin"), failed("other/a.onnx")]
    History(Folder(tmp_path / "records")).record(Report(results=results))
    (next(tmp_path.glob("records/runs/*")) / "20260101T0-0.json").write_text("{")
    done = history(tmp_path, "models", "--precision", "FP16", "--target", "server", "--format", "json")
    assert [series["model"] for series in json.loads(done.stdout)["series"]] == ["models/resnet.onnx"]
    assert done.returncode == 0
    assert "Skipped the history record" in done.stderr


@pytest.mark.parametrize(("arguments", "words"), [([], "no history yet"), (["--folder", "nowhere"], "not a folder")])
def test_a_missing_history_is_a_usage_error(tmp_path, arguments, words):
    done = history(tmp_path, *arguments)
    assert done.returncode == 2
    assert words in done.stderr
