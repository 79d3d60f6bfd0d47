"""Builds the saved node cases on this interpreter's TensorRT, and records what it printed.

Usage: python -m benchmarks.release_outcomes CASES OUTCOMES.jsonl [--part N OF] [--parse-only]
A case that kills the builder stays on record as `crash`, and a second run goes on after it.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.raw_build import parser_crashes, raw_build, trt


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", type=Path, help="the folder that `node_cases` wrote")
    parser.add_argument("outcomes", type=Path)
    parser.add_argument("--part", type=int, nargs=2, default=(0, 1), help="take every OF-th case, from the N-th")
    parser.add_argument("--parse-only", action="store_true")
    arguments = parser.parse_args()
    with arguments.outcomes.open("a", buffering=1) as file:
        done = {json.loads(line)["name"] for line in arguments.outcomes.read_text().splitlines()}
        paths = sorted(arguments.cases.glob("*.onnx"))[arguments.part[0] :: arguments.part[1]]
        paths = [path for path in paths if path.stem not in done]
        crashes = parser_crashes(paths)
        for path in paths:
            record = {"name": path.stem, "tensorrt": trt.__version__, "log": "", "parser_errors": []}
            if path in crashes:
                print(json.dumps({**record, "failed_stage": "parse", "crash": crashes[path]}), file=file)
                continue
            print(json.dumps({**record, "failed_stage": "crash"}), file=file)
            outcome = raw_build(path, dict(np.load(path.with_suffix(".npz"))), parse_only=arguments.parse_only)
            print(json.dumps({**record, **outcome}), file=file)


if __name__ == "__main__":
    main()
