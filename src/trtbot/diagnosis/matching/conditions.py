"""Decides whether a signature's conditions hold, and gathers what they capture."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from packaging.specifiers import SpecifierSet

from trtbot.diagnosis.log.records import Message
from trtbot.diagnosis.matching.patterns import matches_whole, search
from trtbot.diagnosis.operators import operator_kind
from trtbot.diagnosis.signatures.schema import Conditions, NodeConditions
from trtbot.diagnosis.situation import Situation
from trtbot.model.graph_facts import NodeFacts

_RTX_COUNTS_AS = "11.0"


@dataclass
class Evidence:
    """What speaks for a signature."""

    captures: dict[str, str] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)
    nodes: list[NodeFacts] = field(default_factory=list)


def check_situation(when: Conditions, situation: Situation) -> Evidence | None:
    """Check the conditions that do not depend on the matched message."""
    if not all(_plain_conditions(when, situation)) or situation.log.find_any(*when.not_log):
        return None
    support = Evidence()
    for pattern in when.log:
        if not (found := situation.log.find(pattern)):
            return None
        support.captures.update(found[0].captures)
        support.messages.append(found[0].message)
    if when.command:
        if (captures := search(when.command, situation.command)) is None:
            return None
        support.captures.update(captures)
    if when.graph_has:
        if not (in_graph := check_nodes(when.graph_has, situation.graph.nodes)):
            return None
        support.captures.update(in_graph.captures)
        support.nodes = in_graph.nodes
    return support


def check_nodes(wanted: NodeConditions, nodes: Sequence[NodeFacts]) -> Evidence | None:
    """Return the nodes that are as wanted, with what the first of them captures."""
    fitting = [(node, captures) for node in nodes if (captures := _node_captures(wanted, node)) is not None]
    return Evidence(captures=fitting[0][1], nodes=[node for node, _ in fitting]) if fitting else None


def check_placeholders(when: Conditions, values: Mapping[str, object]) -> bool:
    all_known = all(name in values for name in (*when.known, *when.same))
    return all_known and all(values[name] == values[when.same[0]] for name in when.same)


def in_range(version: str, versions: str) -> bool:
    """A version that gives only its major number is in range if any release of that major is."""
    numbers = re.findall(r"\d+", version)[:3]
    candidates = (
        [".".join(numbers)] if len(numbers) > 1 else [f"{major}.{minor}" for major in numbers for minor in (0, 99)]
    )
    return any(_specifiers(versions).contains(candidate) for candidate in candidates)


@functools.cache
def _specifiers(versions: str) -> SpecifierSet:
    return SpecifierSet(versions)


def _plain_conditions(when: Conditions, situation: Situation) -> Iterator[bool]:
    version = _RTX_COUNTS_AS if situation.rtx else situation.version
    yield not when.stage or situation.stage in when.stage
    yield situation.stage not in when.not_stage
    yield not when.signal or situation.signal in when.signal
    yield when.stopped in (None, situation.stopped)
    yield when.rtx in (None, situation.rtx)
    yield when.jetson in (None, situation.jetson)
    yield when.trtbot in (None, situation.run_by_trtbot)
    yield not when.precision or situation.precision in when.precision
    yield not when.outcome or any(failed.outcome in when.outcome for failed in situation.failed_comparisons)
    yield not when.tensorrt or not version or in_range(version, when.tensorrt)
    yield not when.opset or (situation.opset is not None and in_range(f"{situation.opset}.0", when.opset))
    yield not when.not_command or search(when.not_command, situation.command) is None
    if when.workspace_below is not None:
        yield situation.workspace_mib is not None and situation.workspace_mib < when.workspace_below
    if when.gpu:
        yield search(when.gpu, f"{situation.gpu or ''} sm_{situation.placeholders().get('sm', '')}") is not None


def _node_captures(wanted: NodeConditions, node: NodeFacts) -> dict[str, str] | None:
    if (wanted.op and not matches_whole(wanted.op, node.op_type)) or (
        wanted.kind and operator_kind(node) not in wanted.kind
    ):
        return None
    if not all(matches_whole(pattern, node.attributes.get(name, "")) for name, pattern in wanted.attributes.items()):
        return None
    captures = {name: node.attributes[name] for name in wanted.attributes if name in node.attributes}
    if wanted.tensor_type:
        types = (tensor.type for tensor in (*node.inputs, *node.outputs) if tensor.type)
        captures["type"] = next((name for name in types if matches_whole(wanted.tensor_type, name)), "")
    if wanted.computed_inputs:
        inputs = (tensor for position, tensor in enumerate(node.inputs) if position in wanted.computed_inputs)
        captures["input"] = next((tensor.name for tensor in inputs if tensor.name and not tensor.constant), "")
    return None if "" in (captures.get("type"), captures.get("input")) else captures
