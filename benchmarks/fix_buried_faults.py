"""Checks three networks with a buried fault, and prints where each was located and how it was fixed. Needs a GPU.

    python benchmarks/fix_buried_faults.py [NAME]...

It exits 1 unless each fault is located and gets a fix that `matches`.
"""

import sys
import tempfile
import time
from pathlib import Path

import onnx
from buried_faults import buried_faults

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.flows.check import check_jobs
from trtbot.flows.plan import plan_jobs
from trtbot.sources.discovery import find_models
from trtbot.trial.context import RunContext


def check(root, name, model, precision):
    onnx.save(model, root / f"{name}.onnx")
    project, started = Project(root, Config(), root), time.monotonic()
    with RunContext(project, out=root / "out", read_cache=False, write_cache=False) as context:
        (result,) = check_jobs(
            context, plan_jobs(project, find_models(project, [root / f"{name}.onnx"]), [precision])
        ).results
    seconds, errors = time.monotonic() - started, [each.error for each in result.comparisons]
    print(f"{name}, {len(model.graph.node)} nodes, {precision}: {result.status} at {result.stage} in {seconds:.0f} s")
    print(f"  TensorRT {result.tensorrt}; errors {errors}; {result.reason or ''} {' '.join(result.notes)}")
    if not result.diagnoses:
        return False
    root_cause = result.diagnoses[0]
    print(f"  {root_cause.signature} at {root_cause.nodes}: {root_cause.summary}")
    for line in root_cause.evidence:
        print(f"  evidence: {line}")
    for attempt in root_cause.tried:
        print(f"  in vain: {attempt.outcome}")
    fixes = [fix for fix in root_cause.fixes if fix.verified != "no"]
    for fix in fixes:
        print(f"  {fix.verified}: {fix.summary} Latency: {fix.latency_before_ms} ms before, {fix.latency_ms} ms after")
    # A signature may suspect the node by its operator alone, which does not count as locating it.
    is_searched = any("Built alone" in line for line in root_cause.evidence)
    is_located = is_searched and any(node.startswith("/fault/") for node in root_cause.nodes)
    return is_located and any(fix.verified == "matches" for fix in fixes)


def main():
    faults = buried_faults()
    with tempfile.TemporaryDirectory() as folder:
        outcomes = [check(Path(folder), name, *faults[name]) for name in sys.argv[1:] or faults]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
