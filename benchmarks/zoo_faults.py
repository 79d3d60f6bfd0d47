"""Damages one node of a real model, only in what TensorRT builds, and counts how often the check notices.

Usage: python benchmarks/zoo_faults.py choose|plant MODEL...
`choose` needs no GPU. It writes five faults beside each model, each of which changes the FP32 reference by over 1%.
`plant` prints a line of JSON for each fault and precision.
"""

import json
import random
import sys
import tempfile
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path
from unittest import mock

import numpy as np
import onnx

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.flows.plan import plan_jobs
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.runner.machine import Machine
from trtbot.sources.discovery import find_models
from trtbot.trial.context import RunContext
from trtbot.trial.run import run_trial

VISIBLE_CHANGE = 0.01
FAULTS, MOST_TRIED = 5, 60


def kinds_of_fault(node, weights):
    attributes = {attribute.name for attribute in node.attribute}
    sizes = weights[node.input[1]].dims if node.input[1:] and node.input[1] in weights else ()
    possible = {
        "bias": node.op_type in ("Conv", "Gemm", "LayerNormalization") and len(node.input) == 3,
        "mode": node.op_type == "Resize" and "mode" in attributes,
        "axis": node.op_type in ("Softmax", "LayerNormalization") and "axis" in attributes,
        # An untrained model's biases are zero, so it would have few other faults.
        "weight axes": node.op_type in ("Conv", "Gemm", "MatMul") and len(sizes) > 1 and sizes[-1] == sizes[-2] > 1,
    }
    return [kind for kind, is_possible in possible.items() if is_possible]


def damaged(path, name, kind):
    """Drop a bias, change a Resize's mode, or swap an axis for its neighbour."""
    model = onnx.load(path)
    for node in (node for node in model.graph.node if node.name == name):
        attributes = {attribute.name: attribute for attribute in node.attribute}
        if kind == "bias":
            del node.input[2]
        elif kind == "mode":
            attributes["mode"].s = b"linear" if attributes["mode"].s == b"nearest" else b"nearest"
        elif kind == "axis":
            attributes["axis"].i -= 1
        else:
            [weight] = (each for each in model.graph.initializer if each.name == node.input[1])
            node.input[1], swapped = "swapped", onnx.numpy_helper.to_array(weight).swapaxes(-1, -2)
            model.graph.initializer.append(onnx.numpy_helper.from_array(swapped, "swapped"))
    return model


def change(path, inputs, right, name, kind):
    try:
        wrong = Runtime(path, model=damaged(path, name, kind)).run(inputs)
    except Exception:  # the damage broke the graph, which is no silent fault
        return 0
    pairs = [(right[key].astype(float), wrong[key].astype(float)) for key in right]
    return max(np.linalg.norm(a - b) / (np.linalg.norm(a) or 1) if a.shape == b.shape else 1 for a, b in pairs)


def choose(context, jobs):
    """Take the kinds in turn, or nearly every fault would be a bias."""
    path, trial, kinds = jobs[0].path, run_trial(context, jobs[0]), {}
    if trial.result.status not in ("passed", "built"):
        return []
    graph = onnx.load(path).graph
    weights = {weight.name: weight for weight in graph.initializer}
    for node in random.Random(0).sample(list(graph.node), len(graph.node)):
        for kind in kinds_of_fault(node, weights):
            kinds.setdefault(kind, []).append((node.name, kind))
    inputs = load_feed(next(feed for feed in trial.inputs.feeds if feed.is_opt))
    right = Runtime(path).run(inputs)
    tried = islice((each for turn in zip_longest(*kinds.values()) for each in turn if each), MOST_TRIED)
    faults = ({"node": name, "kind": kind, "change": change(path, inputs, right, name, kind)} for name, kind in tried)
    return list(islice((fault for fault in faults if fault["change"] > VISIBLE_CHANGE), FAULTS))


def plant(context, job, name, kind):
    """Every graph that reaches TensorRT gets the fault, the model's segments included."""
    execute = Machine.execute

    def with_fault(machine, request, *rest):
        with tempfile.NamedTemporaryFile(suffix=".onnx") as copy:
            onnx.save(damaged(request["model"], name, kind), copy.name)
            return execute(machine, {**request, "model": copy.name}, *rest)

    with mock.patch.object(Machine, "execute", with_fault):
        return run_trial(context, job).result


def main(action, *paths):
    for path in map(Path.resolve, map(Path, paths)):
        project, listing = Project(path.parent, Config(), path.parent), path.with_suffix(".faults.json")
        jobs = plan_jobs(project, find_models(project, [path]))
        with RunContext(project, read_cache=False, write_cache=False) as context:
            if action == "choose":
                listing.write_text(json.dumps(choose(context, jobs)))
                continue
            for job in jobs:
                for fault in json.loads(listing.read_text()):
                    result = plant(context, replace(job, fresh=True), fault["node"], fault["kind"])
                    fields = {"model", "precision", "status", "stage", "reason", "comparisons"}
                    print(json.dumps(fault | result.model_dump(mode="json", include=fields)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
