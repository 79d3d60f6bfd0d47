"""Remedies that rewrite the graph. A rewrite is built only if it changed something and ONNX Runtime confirms it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from trtbot.errors import RunnerError, UsageError
from trtbot.investigate.blockers import blamed_operators
from trtbot.investigate.equivalence import find_difference
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.remedies import Candidate, DeadEnd, Remedy
from trtbot.model.rewritten import Rewritten
from trtbot.trial.context import RunContext
from trtbot.trial.inputs import checked_inputs
from trtbot.trial.load import LoadedModel, load
from trtbot.trial.record import Trial

FIXED_NAME = "fixed.onnx"


def rewriting(*rewrites: str) -> Remedy:
    """Return a remedy that tries each of these rewrites from `trtbot.graph.rewrites.registry`."""

    def remedy(trials: FixTrials, trial: Trial) -> Iterator[Candidate | DeadEnd]:
        for rewrite in rewrites:
            trials.limit.check()
            try:
                change = _try_rewrite(trials, trial, rewrite)
            except (RunnerError, UsageError, OSError) as error:
                change = DeadEnd(f"The graph could not be rewritten: {error}")
            if change:
                yield change

    return remedy


def _try_rewrite(trials: FixTrials, trial: Trial, rewrite: str) -> Candidate | DeadEnd | None:
    context, job, inputs = trials.context, trial.job, trial.inputs
    if trial.model is None or inputs is None:
        return None
    path, outcome = _rewrite(context, trial.model, rewrite, blamed_operators(context, trial))
    if outcome is None:
        return None
    original = load(context, job.path, job.boundary)
    inputs, reference = checked_inputs(context, job, original, inputs, measure_noise=False)
    if reference.error:
        doubt: str | None = "there is no reference from ONNX Runtime to confirm it"
    else:
        doubt = find_difference(context, job, inputs, original, load(context, path, path.parent))
    if doubt:
        return DeadEnd(f"Tried to {outcome.summary}, but {doubt}.")
    if outcome.needs_fp32:
        return Candidate(f"{outcome.summary} (in FP32 only)", replace(job, rewritten=path, precision="fp32"))
    return Candidate(outcome.summary, replace(job, rewritten=path))


def _rewrite(
    context: RunContext, model: LoadedModel, rewrite: str, suspects: list[str]
) -> tuple[Path, Rewritten | None]:
    def call() -> tuple[Path, Rewritten | None]:
        path = context.new_folder() / FIXED_NAME
        outcome = context.graph.rewrite_file(
            source=model.path,
            destination=path,
            rewrite=rewrite,
            suspects=suspects,
        )
        return path, outcome

    return context.once(("rewrite", model.digest, rewrite, *suspects), call)
