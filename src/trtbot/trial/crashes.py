"""Confirms a crash in a fresh process before the model is blamed for it."""

from collections.abc import Callable
from dataclasses import replace

from trtbot.runner.machine import Machine
from trtbot.runner.worker_report import WorkerReport
from trtbot.trial import blame
from trtbot.trial.build import Build, build
from trtbot.trial.context import RunContext
from trtbot.trial.inputs import Inputs
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel
from trtbot.trial.precision import PrecisionPlan


def confirmed_build(
    context: RunContext,
    job: Job,
    machine: Machine,
    model: LoadedModel,
    plan: PrecisionPlan,
    inputs: Inputs,
    meanwhile: Callable[[], object] | None = None,
) -> Build:
    first = build(context, job, machine, model, plan, inputs, meanwhile=meanwhile)
    if first.cached or not _is_crash(first.outcome):
        return first
    # A search expects most of its trials to fail, and repeats the one that matters itself.
    if job.deadline is not None and first.outcome.stage != "parse":
        return first
    again = context.once(
        ("again", first.folder),
        lambda: build(context, replace(job, fresh=True), machine, model, plan, inputs, traces=True),
    )
    ending = first.outcome.exit.signal or "an error"
    return (
        replace(again, first_crash=f"A first try ended with {ending} at {first.outcome.stage}.")
        if again.outcome.succeeded
        else again
    )


def _is_crash(outcome: WorkerReport) -> bool:
    is_the_models = not outcome.succeeded and blame.status_of_unfinished(outcome) == "failed"
    return is_the_models and (outcome.exit.signal is not None or outcome.stage == "run")
