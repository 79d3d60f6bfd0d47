"""Whatever happens to a pull request, its check is green only if what would be merged has passed or is excused.

The expectation comes from git's own merge and a plain reading of the config, and not from trtbot's.
"""

import contextlib
import io
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

import pytest
import yaml
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.support import reports
from tests.support.fleet import Run, run_stage
from tests.support.github import NUMBER, HostedRepository, git
from tests.support.github_server import Fault
from tests.support.properties import run_machine
from trtbot.errors import TrtbotError
from trtbot.github.client.actions import ActionsJob
from trtbot.github.services import Services
from trtbot.github.state.packing import unpack
from trtbot.github.state.plan import Plan

NAMES = ["a.onnx", "b.onnx", "c.onnx"]
FILES = st.dictionaries(
    st.sampled_from([*NAMES, "README.md", "sample.npz"]),
    st.sampled_from(["good 1", "good 2", "good 3", "bad"]),
    max_size=2,
)
SETTINGS = st.sampled_from(
    [{}, {"builder": {"workspace": "1GiB"}}, {"builder": {"tf32": False}}, {"expect_failure": "known"}]
)
EDITS = st.none() | st.tuples(st.sampled_from(NAMES), SETTINGS)
FAULTS = st.none() | st.builds(
    Fault,
    st.sampled_from(
        ["GET .*check-runs", "POST .*check-runs", "PATCH .*check-runs", "statuses", "pulls", "upload-pack", "."]
    ),
    times=st.sampled_from([1, 4, 50]),
    carried_out=st.booleans(),
)
COMMANDS = st.sampled_from(["run", "retry", "retry fp32", "retry a", "retry b workspace=2G", "retry fp16", "fix"])


def config_text(settings):
    """Entries lie far apart, so that git can merge edits of different ones."""
    entries = [
        {"path": f"{name[0]}*.onnx", "precisions": "fp32", "samples": "sample.npz", **settings.get(name, {})}
        for name in NAMES
    ]
    return "models:\n" + "".join(
        f"  - {yaml.safe_dump(entry, default_flow_style=True, width=999)}#\n#\n#\n" for entry in entries
    )


def settings_in(text):
    keys = ("builder", "expect_failure")
    return {
        name: {key: entry[key] for key in keys if key in entry}
        for name, entry in zip(NAMES, yaml.safe_load(text)["models"], strict=True)
    }


def what_is_built(content, sample, builder):
    return content, sample, bool(builder.get("workspace")), builder.get("tf32", True)


def works(built):
    return "bad" not in built[:2] and built[3]


class PullRequest(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.hosted = HostedRepository(tempfile.mkdtemp())
        self.running = []
        self.built = set()

    def teardown(self):
        self.hosted.server.close()
        shutil.rmtree(self.hosted.folder)

    @initialize(files=FILES)
    def open(self, files):
        self.hosted.push_to_main({"trtbot.yml": config_text({}), **dict.fromkeys([*NAMES, "sample.npz"], "good 0")})
        git(self.hosted.bare, "branch", "release", self.hosted.main)
        self.base = "main"
        self.push({"a.onnx": "good 1"} | files, None, None, finish=True)

    @rule(files=FILES, edit=EDITS, fault=FAULTS, finish=st.booleans())
    def push(self, files, edit, fault, finish):
        self.hosted.push_to_pull_request(files | self.edited(self.hosted.head or self.hosted.main, edit))
        self.plan("pull_request", self.pull_event("synchronize"), fault, finish)

    @rule(files=FILES, edit=EDITS, fault=FAULTS)
    def move_the_base(self, files, edit, fault):
        self.plan("push", self.hosted.push_to_main(files | self.edited(self.hosted.main, edit)), fault, finish=True)

    @rule(fault=FAULTS, finish=st.booleans())
    def change_the_base(self, fault, finish):
        self.base = "release" if self.base == "main" else "main"
        self.plan("pull_request", self.pull_event("edited") | {"changes": {"base": {}}}, fault, finish)

    @rule(command=COMMANDS, fault=FAULTS, finish=st.booleans())
    def comment(self, command, fault, finish):
        self.plan("issue_comment", self.hosted.comment(f"/trtbot {command}"), fault, finish)

    @precondition(lambda self: self.running)
    @rule(
        which=st.integers(0, 3),
        ending=st.sampled_from(["finishes", "finishes", "is cancelled", "vanishes"]),
        fault=FAULTS,
    )
    def end_a_run(self, which, ending, fault):
        run = self.running.pop(which % len(self.running))
        if ending == "finishes":
            self.build(run)
        if ending != "vanishes":
            self.stage(run.job, "report", fault)

    @invariant()
    def green_means_checked(self):
        github, head = self.hosted.github, self.hosted.head
        checks = [run["conclusion"] for run in github.check_runs if run["head_sha"] == head][-1:]
        statuses = [status["state"] for status in github.statuses if status["sha"] == head][-1:]
        if not {"success", "neutral"} & {*checks, *statuses}:
            return
        base = git(self.hosted.bare, "rev-parse", self.base)
        merge = subprocess.run(
            ["git", "-C", self.hosted.bare, "merge-tree", "--write-tree", base, head], capture_output=True, text=True
        )
        if merge.returncode:  # GitHub does not merge a conflict
            return
        before, after = self.read(base), self.read(merge.stdout.strip())
        for name, (built, excuse) in after.items():
            if (built, excuse) != before[name]:
                assert (name, built) in self.built
                assert works(built) or excuse

    def read(self, tree):
        config, sample, *contents = (
            git(self.hosted.bare, "show", f"{tree}:{name}") for name in ("trtbot.yml", "sample.npz", *NAMES)
        )
        return {
            name: (what_is_built(content, sample, settings.get("builder", {})), settings.get("expect_failure"))
            for (name, settings), content in zip(settings_in(config).items(), contents, strict=True)
        }

    def edited(self, commit, edit):
        if edit is None:
            return {}
        return {
            "trtbot.yml": config_text(settings_in(git(self.hosted.bare, "show", f"{commit}:trtbot.yml")) | dict([edit]))
        }

    def pull_event(self, action):
        pull = self.hosted.github.pulls[NUMBER]
        pull["base"] |= {"ref": self.base, "sha": git(self.hosted.bare, "rev-parse", self.base)}
        return self.hosted._event(action=action, number=NUMBER, pull_request=pull)

    def plan(self, event_name, event, fault, finish):
        job = self.hosted.job(event_name, event)
        self.stage(job, "plan", fault)
        if "plan" in job.outputs:
            self.running.append(Run(job, unpack(job.outputs["plan"], Plan)))
            if finish:
                self.build(self.running[-1])
                self.stage(self.running.pop().job, "report", None)

    def stage(self, job, name, fault):
        """A job that fails over an outage shows red, and is run again."""
        self.hosted.server.faults = [Fault(**vars(fault))] if fault else []
        with contextlib.suppress(TrtbotError), contextlib.redirect_stdout(io.StringIO()):
            if run_stage(job, name) in (0, 1):
                fault = None
        self.hosted.server.faults = []
        if fault:
            self.stage(job, name, None)

    def build(self, run):
        """Stand in for TensorRT, on the very files and settings that the check job would be given."""
        with mock.patch.dict(os.environ, run.job.variables):
            scratch = Path(tempfile.mkdtemp(dir=run.job.folder))
            project = (
                Services(ActionsJob.from_environment(), scratch, run.job.out, False).sources(run.plan.revision).project
            )

        def result(row):
            builder = project.config.models[NAMES.index(row.model)].builder.model_dump()
            built = what_is_built(*((project.root / name).read_text() for name in (row.model, "sample.npz")), builder)
            if row.experiment is None:
                self.built.add((row.model, built))
            make = reports.passed if works(built) or row.experiment is not None else reports.failed
            return make(row.model, target=row.target, precision=row.precision)

        run.answer(result)


@pytest.mark.timeout(3600)
def test_the_check_is_green_only_for_a_merge_that_passed(monkeypatch):
    monkeypatch.setattr("trtbot.github.client.api.FIRST_PAUSE_SECONDS", 0.0)
    monkeypatch.setattr("trtbot.git.RETRY_PAUSES", (0.0, 0.0))
    run_machine(PullRequest, examples=5, steps=8)
