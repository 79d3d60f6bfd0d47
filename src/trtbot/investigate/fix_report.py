"""Turns a solution into what the user takes away: words, the fixed model, and the config or command to paste."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from trtbot.config import ModelEntry
from trtbot.investigate.search import Solution
from trtbot.results import Fix, Result
from trtbot.trial.artifacts import job_folder, reproducing_command, shown_path
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.record import Trial


def report_fix(context: RunContext, failure: Trial, solution: Solution) -> Fix:
    job, result = solution.trial.job, solution.trial.result
    model = _keep_model(job.rewritten, job_folder(context, failure.job)) if job.rewritten else None
    config = _config(failure.job, job)
    words = ", then ".join(step.summary for step in solution.steps)
    return Fix(
        summary=f"{words[0].upper()}{words[1:]}.",
        verified="matches" if result.status == "passed" else "builds",
        model=model and shown_path(model),
        config=config,
        command=None if config else _command(context, job, model),
        remedies=[step.remedy for step in solution.steps],
        latency_ms=_median_latency(result),
        latency_before_ms=_median_latency(failure.result),
    )


def _keep_model(model: Path, folder: Path) -> Path:
    for file in model.parent.iterdir():  # a large model has its weights beside it
        shutil.copyfile(file, folder / file.name)
    return folder / model.name


def _config(before: Job, after: Job) -> str | None:
    changed = _changed_settings(before.entry, after.entry)
    if after.precision != before.precision:
        precisions = [after.precision if each == before.precision else each for each in before.entry.precisions]
        changed["precisions"] = list(dict.fromkeys([*precisions, after.precision]))
    config: dict[str, Any] = {"models": [{"path": after.name, **changed}]} if changed else {}
    if after.target.tensorrt != before.target.tensorrt:
        config["targets"] = {after.target_name: {"tensorrt": after.target.tensorrt}}
    return yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True) if config else None


def _changed_settings(before: ModelEntry, after: ModelEntry) -> dict[str, Any]:
    """Return each changed key whole, since a pasted entry replaces the keys of earlier ones."""
    old, new = (entry.model_dump(mode="json", exclude_defaults=True, exclude_none=True) for entry in (before, after))
    changed: dict[str, Any] = {
        key: new.get(key, type(old.get(key))()) for key in {**old, **new} if old.get(key) != new.get(key)
    }
    if "builder" in changed:  # a setting that is back at its default is spelled out
        changed["builder"] |= after.builder.model_dump(mode="json", include=set(old.get("builder", ())))
    return changed


def _command(context: RunContext, job: Job, model: Path | None) -> str:
    command = reproducing_command(context, replace(job, path=model, name=shown_path(model)) if model else job)
    return f"{command} --no-cache" if job.fresh_timing_cache else command


def _median_latency(result: Result) -> float | None:
    return result.metrics.latency.median_ms if result.metrics.latency else None
