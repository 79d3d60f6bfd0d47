"""Which backend a real worker chooses, and what it says when it has none."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import polygraphy
import pytest

import trtbot.worker
from tests.support import trtexec_double


@pytest.fixture
def probe(tmp_path):
    def ask(backend="auto", trtexec=None, bindings=True):
        (tmp_path / "numpy").symlink_to(Path(np.__file__).parent)
        (tmp_path / "numpy.libs").symlink_to(Path(np.__file__).parents[1] / "numpy.libs")
        folders = [Path(package.__file__).parent for package in (trtbot.worker, polygraphy)]
        # Without its site packages, the interpreter has NumPy alone, as a board without the bindings does.
        done = subprocess.run(
            [sys.executable, *([] if bindings else ["-S"]), *folders],
            input=json.dumps({"probe": {"backend": backend, "trtexec": trtexec and str(trtexec)}}) + "\n",
            env={**os.environ, "PATH": str(tmp_path), "PYTHONPATH": str(tmp_path)},
            capture_output=True,
            text=True,
            check=False,
        )
        return json.loads(done.stdout) if done.stdout else done.stderr

    return ask


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ({}, "polygraphy"),
        ({"bindings": False}, "trtexec"),
        ({"backend": "trtexec"}, "trtexec"),
        ({"trtexec": "trtexec"}, "trtexec"),
    ],
)
def test_the_bindings_come_first_unless_the_target_says_otherwise(probe, tmp_path, options, chosen):
    trtexec_double.install(tmp_path, "8.6.2")
    assert probe(**options)["environment"].get("backend", "polygraphy") == chosen


@pytest.mark.skipif(Path("/usr/src/tensorrt").exists(), reason="this machine has trtexec")
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"bindings": False}, "No TensorRT is installed for .* `tensorrt` \\(`pip install tensorrt nvidia.* `rtx`"),
        ({"backend": "polygraphy", "bindings": False}, "Python bindings are not installed"),
        ({"backend": "trtexec"}, "not on PATH"),
        ({"trtexec": "/no/trtexec"}, "/no/trtexec is not a program"),
    ],
)
def test_a_missing_tensorrt_is_explained(probe, options, words):
    assert re.search(words, probe(**options)["trouble"])


def test_an_old_trtexec_is_refused(probe, tmp_path):
    assert "needs 8.5 or later" in probe(trtexec=trtexec_double.install(tmp_path, "8.2.1"))["trouble"]


def test_a_trtexec_that_cannot_start_leaves_the_reason_in_the_log(probe, tmp_path):
    complaint = "error while loading shared libraries: libnvinfer.so.10"
    (program := tmp_path / "trtexec").write_text(f"#!/bin/sh\necho '{complaint}' >&2; exit 127\n")
    program.chmod(0o755)
    assert complaint in probe(trtexec=program)
