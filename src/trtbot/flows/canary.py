"""Tells a broken machine from a broken model, by trying a model that cannot be at fault."""

import logging
from pathlib import Path

from trtbot.config import ModelEntry, Target
from trtbot.errors import RunnerError
from trtbot.results import Category, Precision, Result
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.run import Trial, run_trial

logger = logging.getLogger("trtbot")

_NAME = "canary.onnx"
# No fault of a machine shows as one of these.
_OF_THE_MODEL: tuple[Category, ...] = (
    "unsupported-operator",
    "unsupported-form",
    "missing-plugin",
    "invalid-model",
    "shape-profile",
    "shape-mismatch",
    "type-mismatch",
    "quantization",
    "size-limit",
    "usage",
)


def clear_or_blame_runner(context: RunContext, trial: Trial) -> None:
    """After a failure that may be the machine's, try the canary. If it fails too, the result becomes `error`."""
    result, build = trial.result, trial.build
    # A cached failure was cleared when it was new.
    if build is None or build.cached or build.outcome.trouble or not _may_be_the_machine(result):
        return
    canary = _canary_beside(context, trial, build.outcome.gpu_uuid)
    if canary and canary.status in ("passed", "built"):
        if result.status == "error":
            result.notes.append("A model of one Conv works on this runner, so its TensorRT is not broken as a whole.")
        return
    context.cache.discard(build.cache_key)
    if canary:
        result.status = "error"
        result.reason = (
            "The model is not to blame: a model of one Conv fails on this runner too. "
            f"{describe_failure(canary)} Run `trtbot doctor` there."
        )


def run_canary(context: RunContext, target_name: str, target: Target) -> Trial:
    """Build, run and compare a model of one Conv: once for a target in a run, and never from the cache."""

    def run() -> Trial:
        logger.info("Trying a model of one Conv on %s", target_name)
        path = context.once("canary model", lambda: _write_model(context))
        precision: Precision = "fp32" if target.dla_core is None else "fp16"  # a DLA has no FP32
        entry = ModelEntry(path=_NAME)
        return run_trial(
            context, Job(_NAME, path, path.parent, path.parent, entry, target_name, target, precision, fresh=True)
        )

    return context.once(("canary", target.model_dump_json()), run)


def describe_failure(result: Result) -> str:
    causes = [cause.summary for cause in result.diagnoses if cause.category != "unknown" or not result.reason]
    return " ".join(filter(None, [result.reason, *causes[:1]])) or f"It stopped at the {result.stage} stage."


def _canary_beside(context: RunContext, trial: Trial, gpu_uuid: str | None) -> Result | None:
    """Return the canary's result on the trial's own GPU; or None if TensorRT never got to say, which proves nothing."""
    target, environment = trial.job.target, trial.result.environment
    if environment and environment.gpu and gpu_uuid != environment.gpu.uuid:
        target = target.model_copy(update={"gpu": gpu_uuid})
    try:
        canary = run_canary(context, trial.job.target_name, target)
    except (RunnerError, OSError):
        return None
    return canary.result if canary.build and not canary.build.outcome.trouble else None


def _may_be_the_machine(result: Result) -> bool:
    cause = next(iter(result.diagnoses), None)
    is_plainly_the_model = cause is not None and cause.category in _OF_THE_MODEL and cause.confidence != "low"
    return result.status in ("failed", "error") and not is_plainly_the_model


def _write_model(context: RunContext) -> Path:
    path = context.new_folder() / _NAME
    context.graph.write_canary(path=path)
    return path
