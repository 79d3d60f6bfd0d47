"""What stands in a failed trial's way, in terms that survive a rewrite of the graph."""

import math

from trtbot.model.graph_facts import NodeFacts
from trtbot.results import Result
from trtbot.trial.context import RunContext
from trtbot.trial.diagnose import graph_facts
from trtbot.trial.load import LoadedModel
from trtbot.trial.record import Trial

BY_THE_NODE_ALONE = ("unsupported-operator", "missing-plugin")
# A rewrite that gets past the builder may trip the parser, and that is still a step forward.
_DEPTH = {"load": 0, "parse": 1, "build": 1, "run": 2, "compare": 3}


def nodes_of(context: RunContext, trial: Trial) -> list[NodeFacts]:
    facts = graph_facts(context, trial.model) if trial.model else None
    return facts.nodes if facts else []


def blamed_nodes(context: RunContext, trial: Trial) -> list[NodeFacts]:
    names = {name for diagnosis in trial.result.diagnoses for name in diagnosis.nodes}
    return [node for node in nodes_of(context, trial) if node.name in names] if names else []


def blamed_operators(context: RunContext, trial: Trial) -> list[str]:
    return sorted({node.op_type for node in blamed_nodes(context, trial)})


def leaves_the_cause(context: RunContext, trial: Trial, rewritten: LoadedModel) -> bool:
    """Tell whether every node that TensorRT refused is still there as it was, so that a build would be wasted."""
    if trial.model is None or not all(each.nodes for each in trial.result.diagnoses):
        return False
    before, after, blamed = (
        graph_facts(context, trial.model),
        graph_facts(context, rewritten),
        blamed_nodes(context, trial),
    )
    if not (before and after and blamed) or before.opset != after.opset:
        return False
    if any(each.category not in BY_THE_NODE_ALONE for each in trial.result.diagnoses):
        return False
    remaining = {(node.name, node.op_type) for node in after.nodes}
    return all((node.name, node.op_type) in remaining for node in blamed)


def got_further(context: RunContext, before: Trial, after: Trial) -> bool:
    """Tell whether a remedy removed one blocker, and so uncovered the next."""
    if after.result.status != "failed":
        return False
    if gain := _DEPTH[after.result.stage] - _DEPTH[before.result.stage]:
        return gain > 0
    if after.result.stage == "compare":
        return _worst_error(after.result) < _worst_error(before.result) / 2
    return not _blockers(context, before) <= _blockers(context, after)


def _blockers(context: RunContext, trial: Trial) -> set[str]:
    return {diagnosis.signature for diagnosis in trial.result.diagnoses}.union(blamed_operators(context, trial))


def _worst_error(result: Result) -> float:
    failed = [comparison for comparison in result.comparisons if comparison.failed]
    return max((each.error or math.inf if each.outcome == "values" else math.inf for each in failed), default=math.inf)
