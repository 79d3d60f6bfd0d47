"""Remedies that give up speed for range and precision: the fewest nodes in FP32, or all of them."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from trtbot.compare.tolerance import HEALTHY_MULTIPLE
from trtbot.investigate.blockers import blamed_nodes, nodes_of
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.minimal_subset import minimal_subset
from trtbot.investigate.remedies import Candidate, with_settings
from trtbot.model.graph_facts import NodeFacts
from trtbot.model.overflow import CONFIRMED_HEADROOM, KeptInFp32
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.branches import by_branch
from trtbot.trial.inputs import other_inputs
from trtbot.trial.job import Job
from trtbot.trial.record import Trial
from trtbot.trial.rounding import is_rounding, rounding_errors

# A value that overflows stays too large until some later node scales it down, so the search spreads downstream.
_REACHES = (0, 2, 4, 8)
_MOST_NAMED = 4
_MOST_MEASURED = 16  # feeds
_MOST_SIMULATIONS = 24
_UNSEEN_SEEDS = (11, 12, 13)


def fp32(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    if _is_lowered(trial):
        yield Candidate(
            "build in FP32",
            replace(trial.job, precision="fp32"),
            gives_up=f"the speed of {trial.job.precision.upper()}",
        )


def keep_fp32(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    """Builds are scarce, so the reference's ranges are asked first, and then a simulation."""
    if not _is_lowered(trial):
        return
    if trial.job.precision == "fp16" and trial.result.stage == "compare":
        yield from _from_ranges(trials, trial)
        yield from _from_simulation(trials, trial)
    if trials.works(replace(trial.job, precision="fp32")):
        yield from _fewest_nodes(trials, trial, lambda names: trials.works(_keeping(trial.job, names)))


def _fewest_nodes(trials: FixTrials, trial: Trial, suffices: Callable[[Sequence[str]], bool]) -> Iterator[Candidate]:
    nodes = [node for node in nodes_of(trials.context, trial) if _may_be_lowered(node)]
    nearby = next(filter(suffices, _neighbourhoods(nodes, blamed_nodes(trials.context, trial))), None)
    kept = minimal_subset(nearby, suffices) if nearby else _search_everywhere(nodes, suffices)
    count = sum(node.name in kept or node.op_type in kept for node in nodes)
    if 0 < count < len(nodes):
        listed = f" ({', '.join(kept)})" if len(kept) <= _MOST_NAMED else ""
        yield Candidate(f"keep {count} of its {len(nodes)} nodes in FP32{listed}", _keeping(trial.job, kept))


def _from_simulation(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    """Where rounding alone explains the error, as with values too small for FP16, the search needs no engine."""
    wrong = [each for each in trial.result.comparisons if each.failed]
    job, asked = replace(trial.job, entry=trial.entry or trial.job.entry), itertools.count()

    def errors(names: Sequence[str]) -> dict[str, float]:
        trials.limit.check()
        return rounding_errors(trials.context, replace(trial, entry=_keeping(job, names).entry))

    def suffices(names: Sequence[str]) -> bool:
        if next(asked) >= _MOST_SIMULATIONS:
            return False
        left = errors(names)
        return all(left.get(each.output, math.inf) * HEALTHY_MULTIPLE <= (each.tolerance or 0) for each in wrong)

    if wrong and all(each.outcome == "values" for each in wrong):
        simulated = errors([])
        if all(is_rounding(each, simulated) for each in wrong):
            yield from _fewest_nodes(trials, trial, suffices)


def _from_ranges(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    """One pass over the reference shows what needs more range, and costs no build."""
    context, model, inputs, reference = trials.context, trial.model, trial.inputs, trial.reference
    if model is None or inputs is None or reference is None or trial.rewriting is None:
        return
    job = replace(trial.job, entry=trial.entry or trial.job.entry)
    feeds = [feed for feed in inputs.feeds if feed.is_typical and feed.label in reference.usable_feeds][:_MOST_MEASURED]
    others = (other_inputs(context, job, trial.rewriting.basis, inputs, seed).feeds for seed in _UNSEEN_SEEDS)
    unseen = [feed for each in others for feed in each if feed.is_opt]
    trials.limit.check()
    try:
        ways = [
            context.graph.plan_keep_fp32(
                way.path, way.facts, job.entry.keep_fp32, own, unseen, context.reference_libraries
            )
            for way, own in by_branch(context, model, feeds)
        ]
    except GraphProcessError:
        return  # the search by builds is still to come
    for plan in _joined([plans for plans in ways if plans]):
        margin = (
            f", which leaves {CONFIRMED_HEADROOM} times the range on inputs that it was not chosen from"
            if plan.is_confirmed
            else ""
        )
        yield Candidate(
            f"keep {plan.kept} of its {plan.total} nodes in FP32{margin}", _keeping(trial.job, plan.patterns)
        )


def _joined(ways: Sequence[Sequence[KeptInFp32]]) -> Iterator[KeptInFp32]:
    """Join the plans for each way through a model's Ifs: the narrowest of each, and then the widest."""
    for rank in range(max(map(len, ways), default=0)):
        plans = [own[min(rank, len(own) - 1)] for own in ways]
        yield KeptInFp32(
            patterns=[pattern for plan in plans for pattern in plan.patterns],
            kept=sum(plan.kept for plan in plans),
            total=sum(plan.total for plan in plans),
            is_confirmed=all(plan.is_confirmed for plan in plans),
        )


def _search_everywhere(nodes: Sequence[NodeFacts], suffices: Callable[[Sequence[str]], bool]) -> list[str]:
    """Operators come first: there are few of them, and a fault in a repeated block is in every copy of it."""
    operators = list(dict.fromkeys(node.op_type for node in nodes))
    if not suffices(operators):
        return []
    operators = minimal_subset(operators, suffices)
    names = [node.name for node in nodes if node.op_type in operators]
    kept = minimal_subset(names, suffices)
    return operators if kept == names else kept


def _neighbourhoods(nodes: Sequence[NodeFacts], blamed: Sequence[NodeFacts]) -> Iterator[list[str]]:
    reached = {node.name for node in blamed}
    for distance in range(max(_REACHES) + 1) if reached else ():
        if distance in _REACHES:
            yield [node.name for node in nodes if node.name in reached]
        tensors = {tensor.name for node in nodes if node.name in reached for tensor in node.outputs}
        reached |= {node.name for node in nodes if any(tensor.name in tensors for tensor in node.inputs)}


def _is_lowered(trial: Trial) -> bool:
    """A quantized model is built as it is typed, whatever the job's precision."""
    facts = trial.model and trial.model.facts
    return trial.job.precision != "fp32" and bool(facts and facts.float_types and not facts.is_quantized)


def _may_be_lowered(node: NodeFacts) -> bool:
    return any(tensor.type is None or "float" in tensor.type for tensor in node.inputs if tensor.name)


def _keeping(job: Job, names: Sequence[str]) -> Job:
    return with_settings(job, keep_fp32=list(dict.fromkeys([*job.entry.keep_fp32, *names])))
