"""Turns a solution into what the user takes away: words, the fixed model, and the config or command to paste."""

import shutil
from pathlib import Path
from typing import Any

import yaml

from trtbot.config import ModelEntry
from trtbot.config.models import EVERY_MODEL
from trtbot.investigate.blockers import nodes_of
from trtbot.investigate.search import Solution
from trtbot.results import Fix, Result
from trtbot.trial.artifacts import job_folder, reproducing_command, shown_path
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.record import Trial

_CURES_AT_SOURCE = {
    "dynamic-batch": "take the batch from `x.shape[0]` with no `int()` or `len()`, and export with a batch of 2",
    "cut-postprocessing": "return the boxes and scores before they are filtered",
    "symmetric-int8": "quantize with `ActivationSymmetric` and `WeightSymmetric` set, in Q/DQ form",
    "dequantize": "skip the quantization, or use NVIDIA Model Optimizer for it",
    "decompose-contrib": "save the model before ONNX Runtime optimizes it",
    "convert-opset": "pass that opset as `opset_version`",
    "cast-types": "compute in int32 or float",
}


def report_fix(context: RunContext, failure: Trial, solution: Solution) -> Fix:
    job, result, rewriting = solution.trial.job, solution.trial.result, solution.trial.rewriting
    model = second_half = None
    if rewriting and job.entry.rewrites != failure.job.entry.rewrites:
        folder = job_folder(context, failure.job)
        second_half = rewriting.second_half and _keep_model(rewriting.second_half, folder)
        model = _keep_model(rewriting.model.path, folder)
    config = _config(failure.job, job, lists_models=bool(context.project.config.models))
    words = ", then ".join(step.summary for step in solution.steps)
    gives_up = ", and also ".join(dict.fromkeys(step.gives_up for step in solution.steps if step.gives_up))
    return Fix(
        summary=f"{f'This gives up {gives_up}. ' if gives_up else ''}{words[0].upper()}{words[1:]}.",
        verified="matches" if result.status == "passed" else "builds",
        model=model and shown_path(model),
        second_half=second_half and shown_path(second_half),
        config=config,
        command=None if config else f"{reproducing_command(context, job)} --no-cache",
        remedies=[step.remedy for step in solution.steps],
        gives_up=gives_up or None,
        to_accept=list(dict.fromkeys(step.remedy for step in solution.steps if step.gives_up)),
        at_source=_at_source(context, failure, solution),
        latency_ms=_median_latency(result),
        latency_before_ms=_median_latency(failure.result),
    )


def _at_source(context: RunContext, failure: Trial, solution: Solution) -> str | None:
    step = next((step for step in solution.steps if step.remedy in _CURES_AT_SOURCE), None)
    if step is None:
        return None
    names = set(step.nodes or failure.result.diagnoses[0].nodes)
    places = (node.source or node.module for node in nodes_of(context, failure) if node.name in names)
    place = None if step.remedy == "convert-opset" else next(filter(None, places), None)  # an opset is no node's
    return f"In the exporting code{f', at `{place}`' if place else ''}, {_CURES_AT_SOURCE[step.remedy]}."


def _keep_model(model: Path, folder: Path) -> Path:
    for file in model.parent.iterdir():  # a large model has its weights beside it
        shutil.copyfile(file, folder / file.name)
    return folder / model.name


def _config(before: Job, after: Job, lists_models: bool) -> str | None:
    changed = _changed_settings(before.entry, after.entry)
    if after.precision != before.precision:
        is_deployed = (
            before.deployment and before.deployment.precision and "precisions" not in before.entry.model_fields_set
        )
        listed = [before.precision] if is_deployed else before.entry.precisions
        precisions = [after.precision if each == before.precision else each for each in listed]
        changed["precisions"] = list(dict.fromkeys([*precisions, after.precision]))
    config: dict[str, Any] = {}
    if changed:  # a config that lists no models means all of them, and must go on meaning that
        config["models"] = [*([] if lists_models else [EVERY_MODEL]), {"path": after.name, **changed}]
    if after.target.tensorrt != before.target.tensorrt:
        config["targets"] = {after.target_name: {"tensorrt": after.target.tensorrt}}
    return yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True) if config else None


def _changed_settings(before: ModelEntry, after: ModelEntry) -> dict[str, Any]:
    """Return each changed key whole, since a pasted entry replaces the keys of earlier ones."""
    old, new = (entry.model_dump(mode="json", exclude_defaults=True, exclude_none=True) for entry in (before, after))
    changed: dict[str, Any] = {
        key: new.get(key, type(old.get(key))()) for key in {**old, **new} if old.get(key) != new.get(key)
    }
    if before.builder.model_dump(mode="json", exclude_unset=True) != (
        builder := after.builder.model_dump(mode="json", exclude_unset=True)
    ):
        changed["builder"] = builder  # a setting that is back at its default is spelled out, to win over a deployment's
    return changed


def _median_latency(result: Result) -> float | None:
    return result.metrics.latency.median_ms if result.metrics.latency else None
