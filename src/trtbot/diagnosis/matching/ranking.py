"""Sorts hits into causes, root first, and drops the errors that merely follow from them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import get_args

from trtbot.diagnosis.log.records import Message
from trtbot.diagnosis.matching.matcher import Hit
from trtbot.diagnosis.signatures.schema import OwnSignature, Rank, Signature

_RANKS = get_args(Rank)
# For these the reason is logged for a tactic, and only the follow-on error names the layer.
_FAULTS_OF_A_LAYER = ("compiler-bug", "no-kernel", "workspace", "out-of-memory", "dla", "quantization")
_CONFIDENCES = ("high", "medium", "low")


@dataclass(eq=False)
class RankedHit:
    signature: Signature
    hits: list[Hit]
    explained: list[Hit] = field(default_factory=list)  # hits of other signatures, whose nodes are part of this cause


def best_hits(hits: Iterable[Hit]) -> list[Hit]:
    """Give each message to the one signature that fits it best."""
    best: dict[Message | Hit, Hit] = {}
    for hit in hits:
        key = hit.message or hit
        if key not in best or _fit(hit) >= _fit(best[key]):
            best[key] = hit
    return sorted(best.values(), key=_position)


def group_hits(hits: Iterable[Hit]) -> list[RankedHit]:
    causes: dict[str, RankedHit] = {}
    for hit in hits:
        causes.setdefault(hit.signature.id, RankedHit(hit.signature, [])).hits.append(hit)
    return list(causes.values())


def rank_causes(hits: Sequence[Hit]) -> list[RankedHit]:
    ranked = _without_follow_ons(sorted(group_hits(_without_symptoms(hits)), key=_order))
    for cause in ranked:
        if cause.signature.category in _FAULTS_OF_A_LAYER and not any(hit.nodes for hit in cause.hits):
            cause.explained += [hit for hit in hits if hit.nodes and hit.signature.category in _FAULTS_OF_A_LAYER]
    return ranked[:1] if ranked and ranked[0].signature.rank == "fallback" else ranked


def _fit(hit: Hit) -> tuple[int, bool, bool, int, int]:
    signature = hit.signature
    return (
        -_tier(hit),
        isinstance(signature, OwnSignature),
        signature.rank == "root",
        _conditions(signature),
        hit.length,
    )


def _conditions(signature: Signature) -> int:
    when = signature.when
    return len(when.model_fields_set) + len(when.node.model_fields_set if when.node else ()) if when else 0


def _tier(hit: Hit) -> int:
    """Root causes and plain causes stand side by side."""
    return max(_RANKS.index(hit.signature.rank), 1)


def _without_symptoms(hits: Sequence[Hit]) -> list[Hit]:
    """Keep the best tier. A refused node that it does not account for is a blocker of its own, so it stays too."""
    kept: list[Hit] = []
    for tier in sorted(set(map(_tier, hits))):
        named = {node.name for hit in kept for node in hit.nodes}
        is_best = not kept
        parser_failed = any(hit.is_rejection for hit in kept)
        kept += [
            hit
            for hit in hits
            if _tier(hit) == tier
            and (is_best or (parser_failed and hit.is_rejection and hit.nodes[0].name not in named))
        ]
    return kept


def _position(hit: Hit) -> float:
    return hit.message.position if hit.message else math.inf


def _order(cause: RankedHit) -> tuple[int, bool, float, int, int]:
    signature = cause.signature
    errors = [hit for hit in cause.hits if not hit.message or hit.message.may_be_error]
    first = (errors or cause.hits)[0]
    return (
        _RANKS.index(signature.rank),
        not errors,
        _position(first),
        _CONFIDENCES.index(signature.confidence),
        -_conditions(signature),
    )


def _without_follow_ons(causes: list[RankedHit]) -> list[RankedHit]:
    remaining = list(causes)
    for cause in causes:
        if cause not in remaining:
            continue
        for other in [other for other in remaining if other is not cause and _explains(cause, other)]:
            cause.explained += [hit for hit in (*other.hits, *other.explained) if hit.is_rejection]
            remaining.remove(other)
    return remaining


def _explains(cause: RankedHit, other: RankedHit) -> bool:
    return bool({other.signature.id, other.signature.category} & set(cause.signature.explains))
