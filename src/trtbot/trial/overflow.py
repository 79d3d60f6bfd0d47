"""Tells, with no GPU, whether FP16's range changes a model's outputs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from trtbot.catalogue import diagnosis_for
from trtbot.config import ModelEntry
from trtbot.model.facts import ModelFacts
from trtbot.model.inputs.feeds import Feed
from trtbot.model.overflow import Overflow, Simulation
from trtbot.model.problems import ModelProblem
from trtbot.results import Diagnosis
from trtbot.runner.cache import digest_of
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.branches import by_branch
from trtbot.trial.context import RunContext
from trtbot.trial.load import LoadedModel
from trtbot.trial.record import Trial

_Answer = TypeVar("_Answer")
_Simulation = Callable[[Path, ModelFacts, ModelEntry, list[Feed], list[Path]], _Answer]


def predict_overflow(context: RunContext, trial: Trial) -> Diagnosis | None:
    """Diagnose an FP16 engine that was built and not compared."""
    if trial.inputs is None:
        return None
    # The profile's ends are left out: they would cost a healthy model more than its build.
    feeds = [feed for feed in trial.inputs.feeds if feed.is_typical]
    overflow = find_overflow(context, trial, feeds)
    return overflow_diagnosis(overflow) if overflow else None


def find_overflow(context: RunContext, trial: Trial, feeds: Sequence[Feed]) -> Overflow | None:
    model, reference, entry = trial.model, trial.reference, trial.entry or trial.job.entry
    if trial.job.precision != "fp16" or model is None or reference is None or reference.is_random:
        return None
    feeds = [feed for feed in feeds if feed.label in reference.usable_feeds]
    if not feeds or not model.facts.float_types or model.facts.is_quantized:
        return None
    key = digest_of("overflow", model.digest, [(f.label, f.digest) for f in feeds], entry.keep_fp32, entry.tolerance)

    def fetch_or_simulate() -> Simulation:
        simulation = context.cache.fetch(key, Simulation)
        if simulation is None and (simulation := _simulate_each_way(context, trial, model, feeds)):
            model.stamps.verify()
            context.cache.store(key, simulation)
        return simulation or Simulation()

    return context.once(key, fetch_or_simulate).overflow


def _simulate_each_way(
    context: RunContext, trial: Trial, model: LoadedModel, feeds: Sequence[Feed]
) -> Simulation | None:
    """Return the first overflow, or None if there is none and some way could not be simulated."""
    answer: Simulation | None = Simulation()
    for way, its_feeds in by_branch(context, model, feeds):
        simulation = simulate(context, context.graph.simulate_overflow, trial, way, its_feeds)
        if simulation and simulation.overflow:
            return simulation
        answer = answer and simulation
    return answer


def simulate(
    context: RunContext, simulation: _Simulation[_Answer], trial: Trial, model: LoadedModel, feeds: Sequence[Feed]
) -> _Answer | None:
    """Run one of `context.graph`'s simulations. One that cannot run proves nothing, and so raises no alarm."""
    entry = trial.entry or trial.job.entry
    settings = ModelEntry(path=entry.path, keep_fp32=entry.keep_fp32, tolerance=entry.tolerance)
    libraries = context.reference_libraries
    try:
        return simulation(model.path, model.facts, settings, list(feeds), libraries)
    except (GraphProcessError, ModelProblem):
        return None


def overflow_diagnosis(overflow: Overflow) -> Diagnosis:
    peak = f"{overflow.peak:,.0f}" if overflow.peak < 1e12 else f"{overflow.peak:.3g}"
    found = diagnosis_for("half-precision-overflow", tensor=overflow.tensor, peak=peak)
    found.nodes = overflow.nodes
    found.evidence = [f"Simulating the overflow on the {overflow.inputs} inputs changes the output {overflow.effect}."]
    return found
