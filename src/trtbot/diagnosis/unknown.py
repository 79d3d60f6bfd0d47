"""What to say about a failure that no signature recognises."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace

import yaml

from trtbot.catalogue import diagnosis_for
from trtbot.catalogue.wording import shorten
from trtbot.diagnosis.log import ending
from trtbot.diagnosis.log.records import Message
from trtbot.diagnosis.matching.explain import LONGEST_EVIDENCE, explain
from trtbot.diagnosis.matching.matcher import find_hits
from trtbot.diagnosis.matching.patterns import MessageIndex
from trtbot.diagnosis.matching.ranking import RankedHit
from trtbot.diagnosis.signatures.schema import Signature
from trtbot.diagnosis.situation import Situation
from trtbot.results import Diagnosis

_MOST_GUESSED_AT = 10
# Lines that say that something failed, and not what.
_BOILERPLATE = re.compile(
    r"Traceback \(most recent|&&&& FAILED|While parsing node|^FAILED \| Runtime|Engine could not be created"
    r"|(?:Building engine|Engine set up|Engine creation|Parsing model) failed|Failed to (?:create engine|parse onnx)"
    r"|Invalid Engine\. Please|Assertion engine(?:Ptr)? != nullptr"
    r"|process has died|non-zero exit status|terminate called"
    r"|Deserialize engine failed because file path|deserialize (?:engine|backend context) from"
)
_PREAMBLE = re.compile(r".*(?:Error Code:? \d+: (?:[\w ]{1,30}\()?|In function \w+: (?:\[\d+\] )?)")


def guessed_failure(errors: Sequence[Message], guesses: Sequence[Signature], situation: Situation) -> Diagnosis | None:
    """Give the first error that has a telling form the category of that form."""
    if not (situation.run_by_trtbot or ending.has_tensorrt_output(situation.log)):
        return None
    for error in [error for error in errors if not _BOILERPLATE.search(error.text)][:_MOST_GUESSED_AT]:
        alone = replace(situation, log=MessageIndex([error]))
        with contextlib.suppress(TimeoutError):
            if hit := next((hit for guess in guesses for hit in find_hits(guess, alone)), None):
                words = shorten(_PREAMBLE.sub("", error.text, count=1).rstrip(" .)"), 300)
                found = explain(RankedHit(hit.signature, [replace(hit, captures={"error": words})]), situation)
                return found.model_copy(update={"template": _template(shorten(error.text, LONGEST_EVIDENCE))})
    return None


def unknown_failure(errors: Sequence[Message], situation: Situation) -> Diagnosis:
    telling = [error for error in errors if not _BOILERPLATE.search(error.text)] or errors
    evidence = [shorten(message.text, LONGEST_EVIDENCE) for message in telling[:3] or situation.log.messages[-3:]]
    rejected = [situation.graph.rejected(error.node) for error in errors if error.node]
    nodes = rejected or [node for error in telling[:3] for node in situation.graph.mentioned_in(error.text)]
    is_tensorrts = situation.run_by_trtbot or ending.has_tensorrt_output(situation.log)
    entry = "unknown/silent" if not telling else "unknown" if is_tensorrts else "unknown/elsewhere"
    found = diagnosis_for(entry, error=shorten(telling[0].text, 300) if telling else "")
    found.nodes = list(dict.fromkeys(node.name for node in nodes if node.name))
    found.evidence = evidence
    found.template = _template(evidence[0]) if telling else None
    return found


def _template(error: str) -> str:
    signature = {
        "id": "my-signature",
        "category": "unknown",
        "confidence": "medium",
        "match": [_pattern_for(error)],
        "summary": "What broke, in one sentence.",
        "explanation": "Why it happens.",
        "fixes": ["What to change."],
        "examples": [f"[E] {error}"],
    }
    return yaml.safe_dump([signature], sort_keys=False, width=1000)


def _pattern_for(error: str) -> str:
    """Match the message's own words, and any numbers in place of these."""
    words = _PREAMBLE.sub("", error, count=1)[:120].strip() or error[:120]
    escaped = re.sub(r"([\\.^$*+?()\[\]{}|])", r"\\\1", words)
    return re.sub(r"\d+", r"\\d+", escaped)
