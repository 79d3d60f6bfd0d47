"""The entry point: a log and its context in, findings out."""

import math
from collections.abc import Sequence
from typing import BinaryIO

from trtbot.catalogue.wording import fill_text
from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.log import ending
from trtbot.diagnosis.matching.explain import explain, placeholder_values
from trtbot.diagnosis.matching.matcher import Hit, find_hits
from trtbot.diagnosis.matching.ranking import best_hits, group_hits, rank_causes
from trtbot.diagnosis.signatures.schema import Signature
from trtbot.diagnosis.situation import Situation, read_situation
from trtbot.diagnosis.unknown import guessed_failure, unknown_failure
from trtbot.results import Diagnosis, Findings


def diagnose(log: BinaryIO, context: FailureContext, signatures: Sequence[Signature]) -> Findings:
    """Name the causes of a failure, root first. A run that succeeded has only notes."""
    situation = read_situation(log, context)
    hits, too_slow = [], []
    for signature in signatures:
        if signature.category == "note" or (signature.rank != "guess" and _could_be_the_cause(signature, context)):
            try:
                hits += find_hits(signature, situation)
            except TimeoutError:
                too_slow.append(
                    f"The signature {signature.id} was skipped, because its pattern takes too long to match."
                )
    hits = best_hits(hits)
    guesses = [signature for signature in signatures if signature.rank == "guess"]
    harmless = [hit for hit in hits if hit.signature.category == "note"]
    suspects = [hit for hit in hits if hit.signature.category != "note"]
    diagnoses = [] if context.succeeded else _diagnoses(suspects, harmless, guesses, situation, context)
    succeeded = context.succeeded or ending.shows_success(situation.log)
    return Findings(
        outcome="failed" if diagnoses else "succeeded" if succeeded else "unrecognised",
        has_tensorrt_output=bool(hits) or ending.has_tensorrt_output(situation.log),
        diagnoses=diagnoses,
        notes=_notes(harmless, situation) + too_slow,
    )


def _could_be_the_cause(signature: Signature, context: FailureContext) -> bool:
    if context.succeeded:
        return False
    # An engine whose outputs were compared was built and ran, so the errors in its log did no harm.
    return signature.category == "accuracy" or not any(comparison.failed for comparison in context.comparisons)


def _diagnoses(
    hits: list[Hit], harmless: list[Hit], guesses: list[Signature], situation: Situation, context: FailureContext
) -> list[Diagnosis]:
    recovered = ending.recovered_until(situation.log)
    noted = {hit.message for hit in harmless}
    errors = [
        error for error in ending.read_errors(situation.log) if error.last_position > recovered and error not in noted
    ]
    current = [hit for hit in hits if not hit.message or hit.message.last_position > recovered]
    told = context.succeeded is False or context.parser_errors or situation.failed_comparisons
    if not (told or errors or situation.signal or situation.stopped or any(map(_shows_failure, current))):
        return []
    causes = rank_causes(current)
    found = [explain(cause, situation) for cause in causes]
    if not causes:
        return [guessed_failure(errors, guesses, situation) or unknown_failure(errors, situation)]
    if causes[0].signature.follows_errors:
        first = min((hit.message.position for hit in current if hit.message), default=math.inf)
        earlier = [error for error in errors if error.position < first]
        return list(filter(None, [guessed_failure(earlier, guesses, situation), *found]))
    return found


def _shows_failure(hit: Hit) -> bool:
    return hit.message is not None and (hit.message.severity == "plain" or hit.signature.warning_is_enough)


def _notes(hits: list[Hit], situation: Situation) -> list[str]:
    return [fill_text(note.signature.summary, placeholder_values(note, situation)) for note in group_hits(hits)]
