"""Trials on a given target, and stand-ins for a target's interpreter and a Jetson's files."""

import contextlib
import sys

from trtbot.config import Config, ModelEntry, Target
from trtbot.config.project import Project
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.run import run_trial

ORIN = {
    "etc/nv_tegra_release": "# R36 (release), REVISION: 4.3, GCID: 38968081, BOARD: generic, EABI: aarch64\n",
    "sys/firmware/devicetree/base/model": "NVIDIA Jetson Orin Nano Developer Kit\0",
    "proc/meminfo": "MemTotal:        7802816 kB\nMemFree:  100 kB\nMemAvailable:    5000000 kB\n",
    "var/lib/nvpmodel/status": "pmode:0001 fmode:quiet",
    "etc/nvpmodel.conf": "< POWER_MODEL ID=10 NAME=7W >\n< POWER_MODEL ID=1 NAME=25W >\n",
}


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def write_script(path, body):
    """Write an executable shell script, in which $PYTHON is the tests' interpreter."""
    write_files(path.parent, {path.name: f"#!/bin/sh\nPYTHON={sys.executable}\n{body}\n"})
    path.chmod(0o755)
    return str(path)


@contextlib.contextmanager
def open_context(root, **limits):
    with RunContext(Project(root, Config(limits=limits), root)) as context:
        yield context


def trial_on(context, model, precision="fp32", **target):
    entry = ModelEntry(path=model.name)
    return run_trial(
        context, Job(model.name, model, model.parent, model.parent, entry, "t", Target(**target), precision)
    )
