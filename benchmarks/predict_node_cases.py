"""How well `--also-for` predicts what a real TensorRT did with ONNX's node cases.

Usage: python -m benchmarks.predict_node_cases RELEASE OUTCOMES.jsonl   (the outcomes of `release_outcomes`)
"""

import json
import sys
from collections import Counter
from pathlib import Path

from benchmarks.node_cases import load_node_cases
from trtbot.diagnosis.releases.platforms import parse_release
from trtbot.diagnosis.releases.refusals import predict
from trtbot.graph.inspection.describe import describe_model


def main(release: str, outcomes: Path) -> None:
    failed = {record["name"]: bool(record["failed_stage"]) for record in map(json.loads, outcomes.open())}
    tally: Counter[tuple[bool, bool]] = Counter()
    for case in load_node_cases():
        refusals = predict(describe_model(case.model), parse_release(release)).refusals
        refusals = [each for each in refusals if not each.is_ignored]
        tally[failed[case.name], bool(refusals)] += 1
        if refusals and not failed[case.name]:
            print(f"{case.name} builds, against the prediction that {refusals[0].reason}")
    agreed, built = tally[True, True] + tally[False, False], tally[False, False] + tally[False, True]
    print(f"{agreed} of {tally.total()} agree ({agreed / tally.total():.1%}).")
    print(f"{tally[False, True]} of {built} that build are predicted to fail ({tally[False, True] / built:.1%}).")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
