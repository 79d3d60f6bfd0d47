"""Predicts which nodes a release refuses, from data and with no TensorRT at hand."""

import functools
from collections.abc import Iterator
from typing import Literal

from trtbot.config.values import Section
from trtbot.diagnosis.matching.patterns import matches_whole
from trtbot.diagnosis.releases.platforms import Release, numbers
from trtbot.diagnosis.shipped import read_shipped
from trtbot.model.graph_facts import GraphFacts, NodeFacts
from trtbot.results.predictions import Prediction, Refusal


class Rule(Section):
    """All of the conditions that are given must hold."""

    reason: str
    source: Literal["parser", "changelog", "run"]
    since: str | None = None
    rtx_since: str | None = None
    is_ignored: bool = False
    op: str = ""  # names, parted by spaces
    not_op: str = ""
    tensor_type: str | None = None
    attributes: dict[str, str] = {}
    input_from_data: int | None = None
    inputs_over: int | None = None
    outputs_over: int | None = None
    rank_over: int | None = None

    def first_release(self, is_rtx: bool) -> str | None:
        return self.rtx_since if is_rtx else self.since

    def holds_in(self, release: Release) -> bool:
        first = self.first_release(release.is_rtx)
        return first is None or numbers(release.version) < numbers(first)


def predict(graph: GraphFacts, release: Release) -> Prediction:
    refusals: dict[str, Refusal] = {}
    for node in graph.nodes:
        for rule, reason in _rules_against(node):
            if rule.holds_in(release):
                refusal = Refusal(reason=reason, is_ignored=rule.is_ignored, since=rule.first_release(release.is_rtx))
                refusals.setdefault(reason, refusal).nodes.append(node.name)
                break
    return Prediction(release=release.title, refusals=list(refusals.values()))


def first_release(node: NodeFacts, version: str | None) -> str | None:
    """Return the classic TensorRT that takes a node which `version` refuses, where one is known."""
    rules = [rule for rule, _ in _rules_against(node) if not version or rule.holds_in(Release(version))]
    firsts = [rule.since for rule in rules if rule.since]
    return max(firsts, key=numbers) if firsts and len(firsts) == len(rules) else None


def _rules_against(node: NodeFacts) -> Iterator[tuple[Rule, str]]:
    if node.domain and not node.domain.startswith("ai.onnx"):
        return  # a plugin or one of the model's functions may stand behind it
    # The parser converts stored weights of types that it has no tensors of.
    types = [tensor.type for tensor in (*node.inputs, *node.outputs) if tensor.type and not tensor.constant]
    for rule in _rules_for(node.op_type):
        refused = next((name for name in types if matches_whole(rule.tensor_type or ".*", name)), None)
        if (refused or not rule.tensor_type) and all(_conditions(rule, node)):
            yield rule, rule.reason.format(op=node.op_type, type=refused)


def _conditions(rule: Rule, node: NodeFacts) -> Iterator[bool]:
    yield all(matches_whole(pattern, node.attributes.get(name, "")) for name, pattern in rule.attributes.items())
    if rule.input_from_data is not None:
        yield any(tensor.from_data for tensor in node.inputs[rule.input_from_data :][:1])
    if rule.inputs_over is not None:
        yield sum(bool(tensor.name) for tensor in node.inputs) > rule.inputs_over
    if rule.outputs_over is not None:
        yield sum(bool(tensor.name) for tensor in node.outputs) > rule.outputs_over
    if rule.rank_over is not None:
        yield any((tensor.rank or 0) > rule.rank_over for tensor in node.inputs[:1])


@functools.cache
def _rules_for(op_type: str) -> list[Rule]:
    return [rule for rule in _rules() if op_type in (rule.op or op_type).split() and op_type not in rule.not_op.split()]


@functools.cache
def _rules() -> list[Rule]:
    return list(map(Rule.model_validate, read_shipped("releases/refusals.yaml")))
