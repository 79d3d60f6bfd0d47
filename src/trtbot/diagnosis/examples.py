"""Runs the examples that signatures carry."""

import io
from collections.abc import Callable, Sequence

from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.diagnose import diagnose
from trtbot.diagnosis.signatures.schema import Example, Signature
from trtbot.model.graph_facts import GraphFacts
from trtbot.results import Environment, Findings, OutputComparison

Describe = Callable[[str], GraphFacts]  # of a model in ONNX's text syntax


def run_example(example: Example, signatures: Sequence[Signature], describe: Describe) -> Findings:
    comparisons = [OutputComparison(output="y", inputs="opt", outcome=example.outcome)] if example.outcome else []
    context = FailureContext(
        stage=example.stage,
        exit_signal=example.signal,
        timed_out=example.stopped == "timeout",
        memory_exceeded=example.stopped == "memory",
        environment=Environment(tensorrt=example.tensorrt) if example.tensorrt else None,
        precision=example.precision,
        graph=describe(example.model) if example.model else None,
        comparisons=comparisons,
    )
    return diagnose(io.BytesIO(example.log.encode(errors="replace")), context, signatures)


def failed_examples(signature: Signature, signatures: Sequence[Signature], describe: Describe) -> list[str]:
    """Return a complaint for each example that the signature does not win against all the others."""
    complaints = []
    for number, example in enumerate(signature.examples, 1):
        findings = run_example(example, signatures, describe)
        first = findings.diagnoses[0].signature if findings.diagnoses else None
        if signature.category != "note" and first != signature.id:
            complaints.append(f"example {number} gives {first or 'no diagnosis'}")
        elif signature.category == "note" and first:
            complaints.append(f"example {number} gives {first}, and not only a note")
        elif signature.category == "note" and set(run_example(example, [signature], describe).notes).isdisjoint(
            findings.notes
        ):
            complaints.append(f"example {number} does not give this note")
    return complaints
