"""Trials and investigations on one context for a whole test module, since starting its helpers takes seconds."""

import itertools
import time

import onnx
import pytest
import yaml

from trtbot.config import Config, Target
from trtbot.config.project import Project
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.run import investigate
from trtbot.investigate.search_limit import SearchLimit
from trtbot.sources.entries import entry_for
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.run import run_trial

_numbers = itertools.count()


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRTBOT_CACHE_DIR", str(root / ".cache"))
        opened = RunContext(Project(root, Config(), root), out=root / "out")
    with opened:
        yield opened


def job_for(context, model, precision="fp32", gpu="none", pasted="models: []", **settings):
    """`pasted` is a fix's config, which goes after the model's own entry."""
    root, name = context.project.root, f"model{next(_numbers)}.onnx"
    onnx.save(model, root / name)
    entries = [entry | {"path": name} for entry in (settings, *yaml.safe_load(pasted)["models"][-1:])]
    entry = entry_for(Config(models=entries), name)
    return Job(name, root / name, root, root, entry, "local", Target(gpu=gpu), precision)


def trial_of(context, model, **options):
    return run_trial(context, job_for(context, model, **options))


def lab_for(context, model, **options):
    trial = trial_of(context, model, **options)
    assert trial.result.status == "failed"
    return FixTrials(context, trial, time.monotonic() + 200)


def investigated(context, model, seconds=200, **options):
    result = investigate(context, trial_of(context, model, **options), time.monotonic() + seconds)
    assert result.status == "failed", result.reason
    return result


def verified_fix(result):
    """Return the root cause's verified fix, which comes first, or None."""
    return next((fix for fix in result.diagnoses[0].fixes[:1] if fix.verified != "no"), None)


def attempts(result):
    return {attempt.remedy: attempt.outcome for attempt in result.diagnoses[0].tried}


def trials_on(engine, context, failure):
    """Trials that a stand-in for the GPU runs."""
    trials = FixTrials(context, failure, time.monotonic() + 200)
    trials.limit = SearchLimit(context, time.monotonic() + 200, run=engine)
    return trials
