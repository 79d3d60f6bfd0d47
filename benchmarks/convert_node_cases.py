"""Looks for false alarms of trtbot's own making, on ONNX's node cases.

Of the cases that build in FP32, how many still build after conversion to FP16, and for how many can ONNX Runtime run
the generated inputs?

Usage: python -m benchmarks.convert_node_cases [SAMPLE SIZE]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.in_process import build
from benchmarks.node_cases import load_node_cases
from trtbot.config import Limits, ModelEntry
from trtbot.graph.inspection.model_facts import inspect_model
from trtbot.graph.precision.convert import convert_model
from trtbot.graph.reference.onnx_runtime import compute_reference, load_feed
from trtbot.model.inputs.feeds import write_feeds
from trtbot.model.shapes.plan import plan_shapes

ENTRY = ModelEntry(path="case")


def faults_of(case, folder):
    """Return what went wrong with a case, or None if it does not build in FP32 with its own inputs."""
    path = folder / "case.onnx"
    path.write_bytes(case.model.SerializeToString())
    facts = inspect_model(path, Limits())
    if not all(port.is_plain for port in (*facts.inputs, *facts.outputs)):
        return None
    own_feed = dict(zip((port.name for port in facts.inputs), case.data_sets[0][0], strict=False))
    if build(path, own_feed).failed_stage:
        return None
    faults = {}
    feeds = write_feeds(facts.inputs, ENTRY, [plan_shapes(facts.inputs, ENTRY)], [], folder)
    if not all(port.value is None for port in facts.inputs) and build(path, load_feed(feeds[0])).failed_stage:
        faults["does not build with generated inputs"] = ""
    if refused := compute_reference(path, facts, feeds, folder, [], measure_noise=True).refused_feeds:
        faults["generated inputs refused"] = next(iter(refused.values()))
    if "float32" in facts.float_types and not facts.is_quantized:
        convert_model(path, folder / "half.onnx", "fp16", [])
        if (half := build(folder / "half.onnx", own_feed)).failed_stage:
            faults["does not build in FP16"] = " ".join(line for line in half.log.splitlines() if line[:3] == "[E]")
    return faults


totals = Counter()
for case in load_node_cases(int(sys.argv[1]) if sys.argv[1:] else None):
    with tempfile.TemporaryDirectory() as scratch:
        faults = faults_of(case, Path(scratch))
    if faults is not None:
        totals.update(["build in FP32", *faults])
        for fault, detail in faults.items():
            print(f"{case.name}: {fault}: {detail[-250:]}", flush=True)
print(dict(totals))
