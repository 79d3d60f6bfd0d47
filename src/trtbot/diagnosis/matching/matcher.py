"""Finds where a signature fits."""

from dataclasses import dataclass, replace

from trtbot.diagnosis.log.records import Message
from trtbot.diagnosis.matching.conditions import Evidence, check_nodes, check_placeholders, check_situation
from trtbot.diagnosis.matching.patterns import Found
from trtbot.diagnosis.signatures.schema import Conditions, Signature
from trtbot.diagnosis.situation import Situation
from trtbot.model.graph_facts import NodeFacts

# TensorRT also warns about these, for shapes and types that the build then does without.
_ALWAYS_AN_ERROR = ("unsupported-form", "shape-mismatch", "shape-profile", "type-mismatch")
_EVERY_SUCH_NODE = ("unsupported-operator", "missing-plugin")


@dataclass(frozen=True, eq=False)
class Hit:
    """One place where a signature fits. A signature without `match` fits the situation as a whole."""

    signature: Signature
    message: Message | None
    captures: dict[str, str]
    nodes: list[NodeFacts]
    length: int  # of the matched text
    support: Evidence  # from the conditions that all of the signature's hits share

    @property
    def is_rejection(self) -> bool:
        """Whether it is about a node that the parser refused."""
        return bool(self.message and self.message.node and self.nodes)


def find_hits(signature: Signature, situation: Situation) -> list[Hit]:
    when = signature.when or Conditions()
    matches = situation.log.find_any(*signature.match)
    if signature.category in _ALWAYS_AN_ERROR and not signature.warning_is_enough:
        matches = [found for found in matches if found.message.may_be_error]
    if (signature.match and not matches) or (support := check_situation(when, situation)) is None:
        return []
    hits = [_hit_at(found, signature, support, situation) for found in matches]
    if not signature.match:
        hits = [Hit(signature, None, support.captures, situation.graph.nodes if when.node else [], 0, support)]
    if when.node:
        fitting = ((hit, check_nodes(when.node, hit.nodes)) for hit in hits)
        hits = [replace(hit, nodes=fit.nodes, captures={**fit.captures, **hit.captures}) for hit, fit in fitting if fit]
    if signature.category in _EVERY_SUCH_NODE and signature.confidence == "high":
        support.nodes += _others_of_the_same_operator(hits, situation)
    return [hit for hit in hits if check_placeholders(when, situation.placeholders() | _captured(hit))]


def _hit_at(found: Found, signature: Signature, support: Evidence, situation: Situation) -> Hit:
    captures = support.captures | found.captures
    return Hit(signature, found.message, captures, _nodes_of(found, situation), found.length, support)


def _others_of_the_same_operator(hits: list[Hit], situation: Situation) -> list[NodeFacts]:
    """The parser may stop at the first node of an operator that it cannot import."""
    named = {node.name for hit in hits for node in hit.nodes}
    operators = {(node.domain, node.op_type) for hit in hits for node in hit.nodes}
    nodes = situation.graph.nodes if operators else []
    return [node for node in nodes if (node.domain, node.op_type) in operators and node.name not in named]


def _captured(hit: Hit) -> dict[str, str]:
    from_nodes = {"node": hit.nodes[0].name, "op": hit.nodes[0].op_type} if hit.nodes else {}
    return hit.captures | {name: value for name, value in from_nodes.items() if value}


def _nodes_of(found: Found, situation: Situation) -> list[NodeFacts]:
    """Return the nodes that a message is about, from the surest sign to the weakest."""
    graph, captures, rejected = situation.graph, found.captures, found.message.node
    if rejected and (rejected.op_type is None or captures.get("op", rejected.op_type) == rejected.op_type):
        node = graph.rejected(rejected)
        if node.op_type or "op" not in captures:
            return [node]
    if "node" in captures and (nodes := graph.of_layer(captures["node"])):
        return [node if node.op_type else node.model_copy(update={"op_type": captures.get("op", "")}) for node in nodes]
    if "op" in captures:
        return _rejected_with(captures["op"], situation) or graph.of_operator(captures["op"])
    if "tensor" in captures and (nodes := graph.of_tensor(captures["tensor"])):
        return nodes
    return graph.mentioned_in(found.message.text)


def _rejected_with(op_type: str, situation: Situation) -> list[NodeFacts]:
    """A registry's message names only the operator. The parser's report, elsewhere in the log, has the domain."""
    reports = (message.node for message in situation.log.messages if message.node)
    return next(([situation.graph.rejected(node)] for node in reports if node.op_type == op_type), [])
