"""Counts latency alarms over runs of unchanged models, and then for models with 20% more layers. Needs a GPU.

Usage: python benchmarks/latency_alarms.py HISTORY_FOLDER [--runs 20]

Each run rebuilds from a file with another doc string. trtbot does not compare the timings of identical files, so
identical files would prove nothing. The runs are recorded in the folder, for `trtbot history --folder`.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from trtbot.config import Config
from trtbot.config.project import Project
from trtbot.flows.baseline import attribute
from trtbot.flows.check import check_jobs
from trtbot.flows.plan import plan_jobs
from trtbot.history.store.history import History
from trtbot.history.store.storage import Folder
from trtbot.sources.discovery import find_models
from trtbot.trial.context import RunContext

LAYERS = 25
# Operator, its attributes, and the shapes of the input and of the weights that all layers share.
MODELS = {
    "convolutions": ("Conv", {"pads": [1, 1, 1, 1]}, [8, 32, 128, 128], [32, 32, 3, 3]),
    "matmuls": ("MatMul", {}, [4096, 512], [512, 512]),
}


def write_model(path, layers, label):
    operator, attributes, shape, weight_shape = MODELS[path.stem]
    weights = np.random.default_rng(0).normal(0, np.prod(weight_shape[1:]) ** -0.5, weight_shape).astype(np.float32)
    nodes = []
    for index in range(layers):
        nodes.append(helper.make_node(operator, [f"x{index}", "w"], [f"y{index}"], **attributes))
        nodes.append(helper.make_node("Tanh", [f"y{index}"], [f"x{index + 1}"]))
    first, last = (helper.make_tensor_value_info(f"x{index}", TensorProto.FLOAT, shape) for index in (0, layers))
    graph = helper.make_graph(nodes, path.stem, [first], [last], [numpy_helper.from_array(weights, "w")])
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8, doc_string=label), path
    )


def run(project, history, layers, label):
    for name in MODELS:
        write_model(project.root / f"{name}.onnx", layers, label)
    jobs = plan_jobs(project, find_models(project), ["fp16"])
    began = time.perf_counter()
    with RunContext(project, read_cache=False, write_cache=False) as context:
        report = attribute(context, jobs, check_jobs(context, jobs, fix=False), history)
    timings = [
        f"{result.metrics.latency.median_ms:.4f} ms" if result.metrics.latency else "not timed"
        for result in report.results
    ]
    changes = [change for result in report.results if result.attribution for change in result.attribution.changes]
    alarms = [change for change in changes if change.what == "latency"]
    statuses = [result.status for result in report.results]
    print(
        f"{label} ({time.perf_counter() - began:.1f} s):", *statuses, *timings, *(a.summary for a in alarms), flush=True
    )
    return report, alarms


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=20)
    arguments = parser.parse_args()
    history = History(Folder(arguments.folder))
    false_alarms = 0
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch), Config(), Path(scratch))
        for number in range(1, arguments.runs + 1):
            report, alarms = run(project, history, LAYERS, f"run {number}")
            history.record(report)
            false_alarms += len(alarms)
        _, alarms = run(project, history, LAYERS * 6 // 5, "20% more layers")
    caught = sum(alarm.kind == "regression" for alarm in alarms)
    print(f"On {history.last_environment('local')}:")
    print(f"{false_alarms} alarms in {arguments.runs} runs of {len(MODELS)} unchanged models")
    print(f"{caught} of {len(MODELS)} slower models raised an alarm")
    raise SystemExit(false_alarms > 0 or caught < len(MODELS))


if __name__ == "__main__":
    main()
