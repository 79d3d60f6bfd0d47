"""How many of ONNX's node cases that fail on TensorRT-RTX get a specific diagnosis that names a node.

Usage: python -m benchmarks.diagnose_node_cases [SAMPLE_SIZE]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import onnx
from onnx.backend.test.case.test_case import TestCase

from benchmarks.in_process import Build, build
from benchmarks.node_cases import load_node_cases
from trtbot.diagnosis.signatures.database import built_in_signatures
from trtbot.graph.walk import all_nodes, node_name
from trtbot.results import Diagnosis

SPECIFIC = {signature.id for signature in built_in_signatures() if signature.rank in ("root", "cause")}


def build_case(case: TestCase, folder: Path) -> Build:
    path = folder / f"{case.name}.onnx"
    onnx.save(case.model, path)
    inputs, _ = case.data_sets[0]
    arrays = [onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value for value in inputs]
    return build(path, dict(zip((value.name for value in case.model.graph.input), arrays, strict=False)))


def is_specific(diagnosis: Diagnosis, case: TestCase) -> bool:
    """A catch-all does not count, and neither does a name that is not one of the model's nodes."""
    in_model = {node_name(node) for node in all_nodes(case.model)}
    return diagnosis.signature in SPECIFIC and bool(diagnosis.nodes) and set(diagnosis.nodes) <= in_model


def main(sample: int | None) -> None:
    tally: Counter[str] = Counter()
    signatures: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for case in load_node_cases(sample):
            outcome = build_case(case, Path(folder))
            diagnoses = outcome.diagnoses()
            kind = "failed" if outcome.failed_stage else "built"
            is_right = is_specific(diagnoses[0], case) if outcome.failed_stage else not diagnoses
            tally.update({kind: 1, f"{kind} right": is_right})
            signatures.update(diagnosis.signature for diagnosis in diagnoses[:1])
            if not is_right:
                print(f"{case.name}: {kind}, {diagnoses[0].signature} {diagnoses[0].nodes} {diagnoses[0].evidence[:1]}")
    print(*(f"{count:5} {signature}" for signature, count in signatures.most_common()), sep="\n")
    share = tally["failed right"] / max(tally["failed"], 1)
    print(f"{tally['failed right']} of {tally['failed']} failures ({share:.1%}) have a specific signature and a node.")
    print(f"{tally['built'] - tally['built right']} of {tally['built']} models that build have a diagnosis.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else None)
