"""Names the ONNX nodes behind a latency that is over its budget, or has regressed."""

from dataclasses import replace

from trtbot.compare import layer_times
from trtbot.results import Result
from trtbot.results.measurements import LayerTime
from trtbot.trial.budget import over_budget
from trtbot.trial.context import RunContext
from trtbot.trial.diagnose import graph_facts
from trtbot.trial.job import Job
from trtbot.trial.run import run_trial

_MOST_NAMED = 3


def is_too_slow(result: Result) -> bool:
    regressions = result.attribution.regressions if result.attribution else []
    is_over = any(use.key == "latency" and use.measured and not use.is_met for use in result.budget)
    return is_over or any(change.what == "latency" for change in regressions)


def with_slow_layers(context: RunContext, job: Job, result: Result, earlier: Job | None = None) -> Result:
    """With the job of an earlier model, name what got slower. Without one, name what takes longest."""
    now, _ = _profile(context, job)
    before, old_nodes = _profile(context, earlier) if earlier and earlier.path.is_file() else ([], set())
    slow = layer_times.slowed(before, now, old_nodes) if before and now else layer_times.slowest(now)
    nodes = [node for layer in slow[:_MOST_NAMED] for node in layer.new_nodes or layer.nodes]
    broken = (use for use in result.budget if not use.is_met)
    diagnoses = [
        *(over_budget(use, nodes if use.key == "latency" else [], bool(before)) for use in broken),
        *(each for each in result.diagnoses if each.category != "budget"),
    ]
    return result.model_copy(update={"slow_layers": slow, "diagnoses": diagnoses})


def _profile(context: RunContext, job: Job) -> tuple[list[LayerTime], set[str]]:
    trial = run_trial(context, replace(job, times_layers=True))
    facts = graph_facts(context, trial.model) if trial.model else None
    return trial.build.outcome.layers if trial.build else [], {node.name for node in facts.nodes} if facts else set()
