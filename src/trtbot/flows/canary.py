"""Tells a broken machine from a broken model, by trying a model that cannot be at fault."""

import logging
from pathlib import Path

from trtbot.config import ModelEntry, Target
from trtbot.errors import RunnerError
from trtbot.results import Precision, Result
from trtbot.trial import blame
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.record import Trial
from trtbot.trial.run import run_trial

logger = logging.getLogger("trtbot")

_NAME = "canary.onnx"


def clear_or_blame_runner(context: RunContext, trial: Trial) -> None:
    """After a failure that may be the machine's, try the canary. If it fails too, the result becomes `error`."""
    result, build = trial.result, trial.build
    # A cached failure was cleared when it was new.
    if build is None or build.cached or build.outcome.trouble or not blame.may_be_the_machine(result):
        return
    canary = _canary_beside(context, trial, build.outcome.gpu_uuid)
    if canary:
        blame.weigh_canary(result, canary)
    if canary is None or result.status == "error":
        context.cache.discard(build.cache_key)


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


def _write_model(context: RunContext) -> Path:
    path = context.new_folder() / _NAME
    context.graph.write_canary(path=path)
    return path
