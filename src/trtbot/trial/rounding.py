"""Tells the error that FP16 itself makes from an engine's own."""

from collections.abc import Mapping

from trtbot.compare.tolerance import HEALTHY_MULTIPLE
from trtbot.results import OutputComparison
from trtbot.trial.context import RunContext
from trtbot.trial.overflow import simulate
from trtbot.trial.record import Trial


def rounding_errors(context: RunContext, trial: Trial) -> dict[str, float]:
    """Return each output's error in a simulation of FP16, or nothing if there is none."""
    if trial.job.precision != "fp16" or trial.model is None or trial.inputs is None:
        return {}
    return simulate(context, context.graph.rounding_errors, trial, trial.model, trial.inputs.feeds) or {}


def is_rounding(comparison: OutputComparison, errors: Mapping[str, float]) -> bool:
    error = 1.0 if comparison.error is None else comparison.error
    return comparison.outcome != "unstable" and error <= HEALTHY_MULTIPLE * errors.get(comparison.output, 0)
