"""Checks ONNX's node cases end to end, counts the verified fixes, and holds each to its case's expected outputs.

    python benchmarks/fix_node_cases.py [--sample N] [--jobs N] [--details FILE.jsonl]

trtbot sees only the model. The case's own inputs and outputs are used afterwards, to judge the fix.
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from node_cases import load_node_cases
from onnx.reference import ReferenceEvaluator

from trtbot.config import Config
from trtbot.config.loader import parse_config
from trtbot.config.project import Project
from trtbot.flows.fix_edits import collect_edits
from trtbot.flows.plan import plan_jobs
from trtbot.graph.reference.onnx_runtime import Runtime
from trtbot.investigate.run import investigate_model
from trtbot.sources.discovery import find_models
from trtbot.sources.entries import Entries
from trtbot.trial.context import RunContext
from trtbot.trial.run import run_trial

SECONDS_PER_CASE = 120


def as_array(value):
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.asarray(value)


def in_onnx_runtime(path, feed):
    return list(Runtime(path).run(feed).values())


def in_onnx_reference(path, feed):
    return ReferenceEvaluator(str(path)).run(None, feed)


def gives_expected_outputs(case, path, run):
    ports = onnx.load(path).graph.input
    types = [onnx.helper.tensor_dtype_to_np_dtype(port.type.tensor_type.elem_type) for port in ports]
    for inputs, outputs in case.data_sets:
        feed = {port.name: as_array(x).astype(dtype) for port, x, dtype in zip(ports, inputs, types, strict=True)}
        for actual, expected in zip(run(path, feed), map(as_array, outputs), strict=True):
            if actual.shape != expected.shape or not np.allclose(actual, expected, case.rtol, case.atol, True):
                return False
    return True


def judge(case, original, fixed):
    """Use the case's own tolerance. Where that is tighter than ONNX Runtime itself, use ONNX's evaluator."""
    if gives_expected_outputs(case, fixed, in_onnx_runtime):
        return "agrees"
    if not gives_expected_outputs(case, original, in_onnx_runtime) and gives_expected_outputs(
        case, fixed, in_onnx_reference
    ):
        return "agrees in ONNX's evaluator; ONNX Runtime misses on the original too"
    return "DISAGREES"


def has_a_reference(path):
    try:
        Runtime(path)
    except Exception:
        return False
    return True


def keeps_values(fix):
    return {"symmetric-int8", "dequantize", "dynamic-batch"}.isdisjoint(fix.remedies)


def status_once_applied(context, trial, fix):
    """Write the fix as `trtbot fix --write` does, read the file back, and check with no search and no cache."""
    edits = collect_edits([trial.result], fix.to_accept, Entries(context.project.config))
    config = parse_config(edits.applied_to(b"", "trtbot.yml"), "trtbot.yml")
    project = replace(context.project, config=config)
    (job,) = plan_jobs(project, find_models(project, [trial.job.path]), ["fp32"])
    return run_trial(context, replace(job, fresh=True)).result.status


def check_case(context, case):
    path = context.project.root / f"{case.name}.onnx"
    onnx.save(case.model, path)
    (job,) = plan_jobs(context.project, find_models(context.project, [path]), ["fp32"])
    trial = run_trial(context, job)
    row = {"case": case.name, "status": trial.result.status}
    if trial.result.status != "failed":
        return row
    started = time.monotonic()
    has_reference = has_a_reference(path)
    investigate_model(context, [trial], started + SECONDS_PER_CASE)
    root = trial.result.diagnoses[0]
    row |= {
        "seconds": time.monotonic() - started,
        "signature": root.signature,
        "tried": [a.outcome for a in root.tried],
    }
    row["has_reference"] = has_reference
    if root.fixes and (fix := root.fixes[0]).verified != "no":
        row |= {"verified": fix.verified, "remedies": " + ".join(dict.fromkeys(fix.remedies))}
        is_exact = fix.model and not fix.second_half and keeps_values(fix)
        row["judged"] = judge(case, path, Path(fix.model)) if is_exact else "not an exact rewrite"
        row["applied"] = status_once_applied(context, trial, fix)
    return row


def report(rows):
    failed = [row for row in rows if row["status"] == "failed"]
    fixed = [row for row in failed if "verified" in row]
    print(f"{len(rows)} cases, {len(failed)} failed, {len(fixed)} got a verified fix")
    print(f"{sum(not row['has_reference'] for row in failed)} of the failures have no reference in ONNX Runtime")
    print(f"median search: {np.median([row['seconds'] for row in failed] or [0]):.1f} s")
    for column in ("verified", "judged", "applied", "remedies"):
        for value, count in Counter(row[column] for row in fixed).most_common():
            print(f"{count:5} {column}: {value}")
    for row in fixed:
        if row["judged"] == "DISAGREES":
            print("disagrees:", row["case"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sample", type=int, help="check this many cases, chosen at random")
    parser.add_argument("--jobs", type=int, default=1, help="cases at once")
    parser.add_argument("--details", type=Path, help="write a line of JSON for each case")
    arguments = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(arguments.jobs) as pool:
        root = Path(folder)
        with RunContext(Project(root, Config(), root), out=root / "out") as context:
            for row in pool.map(lambda case: check_case(context, case), load_node_cases(arguments.sample)):
                rows.append(row)
                if arguments.details:
                    with arguments.details.open("a") as details:
                        print(json.dumps(row), file=details)
    report(rows)


if __name__ == "__main__":
    main()
