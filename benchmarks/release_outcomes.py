"""Builds ONNX's node cases on the installed TensorRT-RTX, and saves what happened for `predict_node_cases`.

Usage: python -m benchmarks.release_outcomes OUTCOMES.jsonl
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.diagnose_node_cases import build_case
from benchmarks.node_cases import load_node_cases


def main(destination: Path) -> None:
    """A case that kills the process stays on record as `crash`, and a second run goes on after it."""
    lines = destination.read_text().splitlines() if destination.exists() else []
    done = {json.loads(line)["name"] for line in lines}
    with tempfile.TemporaryDirectory() as folder, destination.open("a", buffering=1) as file:
        for case in load_node_cases():
            if case.name not in done:
                print(json.dumps({"name": case.name, "failed_stage": "crash", "log": ""}), file=file)
                build = build_case(case, Path(folder))
                print(json.dumps({"name": case.name, "failed_stage": build.failed_stage, "log": build.log}), file=file)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
