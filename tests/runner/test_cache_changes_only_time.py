"""Any sequence of edits, kills and cache damage gives the same verdicts with and without the cache."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import trtbot
from tests.support import models
from tests.support.properties import run_machine
from trtbot.errors import RunnerError
from trtbot.model.stamps import Stamps

MODELS = {
    "healthy": models.save_healthy,
    "retrained": lambda path: models.save_healthy(path, seed=1),
    "broken": lambda path: models.save(path, models.UNKNOWN_OPERATOR),
    "external": models.save_with_external_weights,
    "dynamic": models.save_embedding,
}
SETTINGS = [
    "precisions: fp32",
    "precisions: fp16",
    "precisions: fp16, keep_fp32: MatMul",
    "precisions: fp32, dims: {sequence: 300}",
]


def verdicts(cache):
    results = trtbot.check(fix=False, cache=cache).results
    return [(each.key, each.status, each.stage, each.shapes, [d.signature for d in each.diagnoses]) for each in results]


class Checkout(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.cache = self.folder / ".cache"
        self.variables = mock.patch.dict(os.environ, TRTBOT_CACHE_DIR=str(self.cache))
        self.variables.start()
        os.chdir(self.folder)
        self.edit_model("healthy")
        self.edit_config(SETTINGS[0])

    def teardown(self):
        self.variables.stop()
        os.chdir("/")
        shutil.rmtree(self.folder)

    @rule(kind=st.sampled_from(list(MODELS)))
    def edit_model(self, kind):
        MODELS[kind](self.folder / "m.onnx")

    @rule(size=st.sampled_from([10, 64]))
    def edit_weights(self, size):
        (self.folder / "weights.bin").write_bytes(bytes(size))

    @rule(settings=st.sampled_from(SETTINGS))
    def edit_config(self, settings):
        (self.folder / "trtbot.yml").write_text(f"models: [{{path: '*.onnx', {settings}}}]")

    @rule(kind=st.sampled_from(list(MODELS)), delay=st.sampled_from([0.3, 0.45, 0.6]), kill=st.booleans())
    def disturb_a_run(self, kind, delay, kill):
        command = [sys.executable, "-m", "trtbot", "check", "--no-fix"]
        self.edit_model(kind)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            time.sleep(delay)
            if kill:
                run.kill()
            else:
                self.edit_model("broken" if kind != "broken" else "healthy")
        self.edit_model(kind)

    @rule(step=st.integers(1, 4), content=st.sampled_from([None, b"", b"{}"]))
    def damage_the_cache(self, step, content):
        for file in sorted(path for path in self.cache.glob("entries/*/*") if path.is_file())[::step]:
            file.unlink() if content is None else file.write_bytes(content)

    @invariant()
    def the_cache_changes_no_verdict(self):
        assert verdicts(cache=True) == verdicts(cache=False)


def test_the_cache_changes_time_and_nothing_else(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    run_machine(Checkout, examples=2, steps=5)


def test_a_file_that_is_replaced_after_hashing_is_noticed(tmp_path):
    stamps = Stamps(path := models.save_healthy(tmp_path / "m.onnx"))
    stamps.verify()
    models.save_healthy(tmp_path / "new.onnx").replace(path)
    with pytest.raises(RunnerError, match="changed while it was being checked"):
        stamps.verify()
