"""Checks real architectures with no config, and then with one node damaged only in what TensorRT builds.

Usage: python benchmarks/zoo.py FOLDER [--runs N] [--faults N]
FOLDER holds the models of `zoo_models.py` or `published_models.py`. With no GPU, no fault can be caught.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import onnx

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.flows.local import check_project
from trtbot.flows.plan import plan_jobs
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.runner.machine import Machine
from trtbot.sources.discovery import find_models
from trtbot.trial.context import RunContext
from trtbot.trial.run import run_trial

VISIBLE_CHANGE = 0.01


def damage(node):
    """Drop a bias, change a Resize's mode or swap an axis. Return whether the node has one of these."""
    attributes = {attribute.name: attribute for attribute in node.attribute}
    if node.op_type in ("Conv", "Gemm", "LayerNormalization") and len(node.input) == 3:
        del node.input[2]
    elif node.op_type == "Resize" and "mode" in attributes:
        attributes["mode"].s = b"linear" if attributes["mode"].s == b"nearest" else b"nearest"
    elif node.op_type == "Softmax" and "axis" in attributes:
        attributes["axis"].i -= 1
    else:
        return False
    return True


def damaged(path, name):
    model = onnx.load(path)
    for node in model.graph.node:
        if node.name == name:
            damage(node)
    return model


def is_visible(trial, name):
    path, inputs = trial.job.path, load_feed(trial.inputs.feeds[0])
    try:
        right, wrong = Runtime(path).run(inputs), Runtime(path, model=damaged(path, name)).run(inputs)
    except Exception:  # the damage broke the graph, which is no silent fault
        return False
    pairs = ((right[key].astype(float), wrong[key].astype(float)) for key in right)
    return any(a.shape != b.shape or np.linalg.norm(a - b) > VISIBLE_CHANGE * np.linalg.norm(a) for a, b in pairs)


def status_with_fault(context, job, name):
    """Every graph that reaches TensorRT gets the fault, the model's segments included."""
    execute = Machine.execute

    def with_fault(machine, request, *rest):
        with tempfile.NamedTemporaryFile(suffix=".onnx") as copy:
            onnx.save(damaged(request["model"], name), copy.name)
            return execute(machine, {**request, "model": copy.name}, *rest)

    with mock.patch.object(Machine, "execute", with_fault):
        return run_trial(context, job).result.status


def plant_faults(project, per_model):
    tally = Counter()
    for model in find_models(project, []):
        with RunContext(project, read_cache=False, write_cache=False) as context:
            jobs = plan_jobs(project, [model])
            healthy = run_trial(context, jobs[0])
            if healthy.result.status not in ("passed", "built"):
                continue
            names = [node.name for node in onnx.load(model.path).graph.node if damage(node)]
            random.Random(0).shuffle(names)
            for name in filter(lambda name: is_visible(healthy, name), names[:per_model]):
                for job in jobs:
                    status = status_with_fault(context, job, name)
                    tally[job.precision, status] += 1
                    print(model.name, job.precision, name, status, flush=True)
    print(*(f"{precision} with a fault: {count} {status}" for (precision, status), count in tally.items()), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--runs", type=int, default=3, help="checks in a row, whose verdicts must agree")
    parser.add_argument("--faults", type=int, default=5, help="for each model")
    arguments = parser.parse_args()
    project = Project(arguments.folder, Config(), arguments.folder)
    runs = [check_project(project, fix=False, cache=False).results for _ in range(arguments.runs)]
    for results in zip(*runs, strict=True):
        first = results[0]
        varies = any(low != high for low, _, high in first.shapes.values())
        why = first.diagnoses[0].summary if first.diagnoses else first.reason or ""
        statuses = "/".join(dict.fromkeys(result.status for result in results))
        print(first.model, first.precision, statuses, "dynamic" if varies else "static", why[:160], flush=True)
    if arguments.faults:
        plant_faults(project, arguments.faults)


if __name__ == "__main__":
    main()
