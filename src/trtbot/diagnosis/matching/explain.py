"""Writes a cause up as a diagnosis: its nodes, its evidence and the fixes that suit the situation."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import cast

from trtbot.catalogue import wording
from trtbot.catalogue.wording import shorten
from trtbot.diagnosis.matching.conditions import check_nodes, check_placeholders, check_situation
from trtbot.diagnosis.matching.ranking import RankedHit
from trtbot.diagnosis.releases.bugs import fixes_for_known_bug
from trtbot.diagnosis.releases.platforms import numbers
from trtbot.diagnosis.releases.refusals import first_release
from trtbot.diagnosis.releases.routes import route_to
from trtbot.diagnosis.signatures.database import shared_advice
from trtbot.diagnosis.signatures.schema import Advice
from trtbot.diagnosis.situation import Situation
from trtbot.model.graph_facts import NodeFacts
from trtbot.results import Category, Confidence, Diagnosis, Fix, NodeOrigin

LONGEST_EVIDENCE = 600
_MOST_EVIDENCE = 5
_MOST_ORIGINS = 20
_MAY_BE_A_BUG = ("compiler-bug", "no-kernel", "quantization")


def explain(cause: RankedHit, situation: Situation) -> Diagnosis:
    signature, nodes, values = cause.signature, _nodes(cause), placeholder_values(cause, situation)
    known_bug = fixes_for_known_bug(situation) if signature.category in _MAY_BE_A_BUG else []
    origins = [
        NodeOrigin(node=node.name, op_type=node.op_type, module=node.module, source=node.source)
        for node in nodes
        if node.module or node.source
    ]
    return Diagnosis(
        signature=signature.id,
        category=cast(Category, signature.category),
        confidence=_confidence(cause),
        summary=wording.fill_text(signature.summary, values),
        explanation=wording.fill_text(signature.explanation, values),
        nodes=_distinct(node.name for node in nodes),
        origins=origins[:_MOST_ORIGINS],
        count=_count(cause),
        evidence=_distinct(shorten(line, LONGEST_EVIDENCE) for line in _evidence(cause, situation))[:_MOST_EVIDENCE],
        fixes=[*known_bug, *_fixes(cause, situation, values)],
        source=signature.source,
        remedies=signature.remedies,
    )


def placeholder_values(cause: RankedHit, situation: Situation) -> wording.Values:
    nodes = _nodes(cause)
    captures = {name: text for hit in reversed(cause.hits) for name, text in hit.captures.items()}
    own_nodes = [node for hit in cause.hits for node in hit.nodes] or nodes
    operators = _distinct(node.op_type for node in own_nodes)
    since = _release_with(own_nodes, situation)
    first_named = next((hit.nodes for hit in cause.hits if any(node.name for node in hit.nodes)), nodes)
    derived = {
        "node": _distinct(node.name for node in first_named),
        "nodes": _distinct(node.name for node in nodes),
        "op": operators,
        "count": [str(_count(cause))],
        "since": since,
        "route": [route for release in since if (route := route_to(release, situation.machine))],
        "output": _distinct(comparison.output for comparison in situation.failed_comparisons),
    }
    values = {name: [text] for name, text in {**situation.placeholders(), **captures}.items()}
    return values | {name: items for name, items in derived.items() if items}


def _confidence(cause: RankedHit) -> Confidence:
    """A warning with nothing to back it may be unrelated to the failure."""
    signature = cause.signature
    is_backed = signature.when or any(not hit.message or hit.message.may_be_error for hit in cause.hits)
    return "medium" if signature.confidence == "high" and not is_backed else signature.confidence


def _nodes(cause: RankedHit) -> list[NodeFacts]:
    own = [node for hit in (*cause.hits, *cause.explained) for node in hit.nodes]
    return list({(node.name, node.op_type): node for node in (*own, *cause.hits[0].support.nodes)}.values())


def _count(cause: RankedHit) -> int:
    """The parser reports each refused node more than once, so there the nodes are counted and not the messages."""
    if any(hit.is_rejection for hit in cause.hits):
        return len(_distinct(node.name for node in _nodes(cause))) or 1
    return sum(hit.message.count if hit.message else 1 for hit in cause.hits)


def _release_with(nodes: list[NodeFacts], situation: Situation) -> list[str]:
    """Return the release that takes all these nodes, unless this one is already as new."""
    version = situation.version if "." in (situation.version or "") else None
    releases = [release for node in nodes if (release := first_release(node, version))]
    return [max(releases, key=numbers)] if releases and len(releases) == len(nodes) and not situation.rtx else []


def _evidence(cause: RankedHit, situation: Situation) -> Iterator[str]:
    when, support = cause.signature.when, cause.hits[0].support
    messages = [hit.message for hit in cause.hits if hit.message]
    messages.sort(key=lambda message: (not message.may_be_error, "While parsing" in message.text))
    yield from _distinct(message.text for message in messages)[:3]
    yield from (message.text for message in support.messages)
    if when and when.command:
        yield situation.command
    if when and when.signal:
        yield situation.signal_message.text if situation.signal_message else f"The process died of {situation.signal}."
    if when and (when.signal or when.stopped):
        last = [message for message in situation.log.messages if message is not situation.signal_message][-1:]
        yield from (f"Last message: {message.text}" for message in last)
    if support.nodes:
        operators = wording.fill_text("{op}", {"op": _distinct(node.op_type for node in support.nodes)})
        yield f"The graph has {len(support.nodes)} more node{'s' * (len(support.nodes) > 1)} of type {operators}."
    yield from (comparison.as_evidence() for comparison in situation.failed_comparisons)


def _fixes(cause: RankedHit, situation: Situation, values: wording.Values) -> Iterator[Fix]:
    if cause.signature.category in ("unsupported-form", "type-mismatch") and "route" in values:
        yield Fix(summary=wording.fill_text("Upgrade to {route}, which takes this form of {op}.", values))
    for advice in cause.signature.fixes:
        with contextlib.suppress(TimeoutError):  # a condition that takes too long does not hold
            if fix := _fix(advice, cause, situation, values):
                yield fix


def _fix(advice: Advice, cause: RankedHit, situation: Situation, values: wording.Values) -> Fix | None:
    if when := advice.when:
        support = check_situation(when, situation)
        fitting = check_nodes(when.node, _nodes(cause)) if when.node else support
        if support is None or fitting is None or not check_placeholders(when, values):
            return None
        values = {**{name: [text] for name, text in (support.captures | fitting.captures).items()}, **values}
        if when.node:
            values = {**values, "op": _distinct(node.op_type for node in fitting.nodes)}
    if advice.use:
        return next(
            filter(None, (_fix(shared, cause, situation, values) for shared in shared_advice()[advice.use])), None
        )
    return wording.fill_fix(Fix(summary=advice.summary or "", command=advice.command, config=advice.config), values)


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
