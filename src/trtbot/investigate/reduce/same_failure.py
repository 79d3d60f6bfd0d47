"""Tells whether a piece fails as the whole model did. Cutting a graph can break it in new ways, which do not count."""

import re
from collections.abc import Collection

from trtbot.diagnosis.context import FailureContext, ParserError
from trtbot.results import Diagnosis
from trtbot.trial.context import RunContext
from trtbot.trial.diagnose import graph_facts, read_log
from trtbot.trial.record import Trial

_VARYING = re.compile(r"\S*[\d/_]\S*")  # numbers, and the names of nodes and tensors


def fails_alike(whole: Trial, piece: Trial) -> bool:
    before, after = whole.result, piece.result
    if (after.status, after.stage, after.exit_signal) != ("failed", before.stage, before.exit_signal):
        return False
    if before.stage == "compare":
        return True  # whether an error shows as NaN, a shape or a value depends on the nodes after it
    if not before.diagnoses or not after.diagnoses or _cause(before.diagnoses[0]) != _cause(after.diagnoses[0]):
        return False
    return _refusals(piece) <= _refusals(whole)


def may_fail_alike(context: RunContext, whole: Trial, names: Collection[str]) -> bool:
    """Rule out, with no build, nodes that lack the refused operator or what the signature looks for in the graph."""
    result, graph = whole.result, whole.model and graph_facts(context, whole.model)
    errors = [ParserError(**error) for error in whole.build.outcome.parser_errors] if whole.build else []
    if not (graph and errors and whole.build and result.diagnoses):
        return True
    nodes = [node for node in graph.nodes if node.name in names]
    refused = {error.node_operator for error in errors}
    if refused <= {node.op_type for node in graph.nodes} and refused.isdisjoint(node.op_type for node in nodes):
        return False
    failure = FailureContext(
        stage=result.stage,
        succeeded=False,
        environment=result.environment,
        precision=result.precision,
        graph=graph.model_copy(update={"nodes": nodes}),
        parser_errors=errors,
    )
    causes = read_log(context, whole.build.log, failure).diagnoses
    return any(cause.signature == result.diagnoses[0].signature for cause in causes)


def _cause(diagnosis: Diagnosis) -> tuple[str, str]:
    is_unknown = diagnosis.signature == "unknown"
    return diagnosis.signature, _VARYING.sub("", diagnosis.summary) if is_unknown else ""


def _refusals(trial: Trial) -> set[tuple[object, ...]]:
    """Return the places in the parser's source that refused a node, each with the operator."""
    errors = trial.build.outcome.parser_errors if trial.build else []
    return {(error.get("node_operator"), error.get("function"), error.get("line")) for error in errors}
