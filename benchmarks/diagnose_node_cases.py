"""How many of ONNX's node cases that fail get a specific diagnosis that names a node.

Usage: python -m benchmarks.diagnose_node_cases [OUTCOMES.jsonl]
It builds them on the installed TensorRT, or reads what `release_outcomes` recorded on another.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.in_process import Build, build
from benchmarks.node_cases import load_node_cases, save_case
from trtbot.diagnosis.signatures.database import built_in_signatures
from trtbot.graph.walk import all_nodes, node_name

SPECIFIC = {signature.id for signature in built_in_signatures() if signature.rank in ("root", "cause")}
SPECIFIC.add("parser-crash")


def build_case(case, folder):
    return build(*save_case(case, folder))


def outcomes_of(folder, recorded):
    if not recorded:
        return ((case, build_case(case, folder)) for case in load_node_cases())
    records = {record.pop("name"): record for record in map(json.loads, recorded.read_text().splitlines())}
    return ((case, Build(save_case(case, folder)[0], **records[case.name])) for case in load_node_cases())


def is_specific(diagnosis, case):
    """A catch-all does not count, and neither does a name that is not one of the model's nodes."""
    in_model = {node_name(node) for node in all_nodes(case.model)}
    return diagnosis.signature in SPECIFIC and bool(diagnosis.nodes) and set(diagnosis.nodes) <= in_model


def main(recorded):
    tally, signatures = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for case, outcome in outcomes_of(Path(folder), recorded):
            diagnoses, stage = outcome.diagnoses(), outcome.failed_stage
            is_right = is_specific(diagnoses[0], case) if stage else not diagnoses
            tally.update({stage: 1, (stage, "right"): is_right})
            signatures.update(diagnosis.signature for diagnosis in diagnoses[:1])
            if not is_right:
                print(
                    f"{case.name}: {stage}, {diagnoses[0].signature} {diagnoses[0].nodes} {diagnoses[0].evidence[:1]}"
                )
    print(*(f"{count:5} {signature}" for signature, count in signatures.most_common()), sep="\n")
    for stage in ("parse", "build"):
        print(f"{tally[stage, 'right']} of {tally[stage]} that fail to {stage} have a specific signature and a node.")
    print(f"{tally[None] - tally[None, 'right']} of {tally[None]} models that build have a diagnosis.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
