"""Stands in for a GPU: an "engine" is ONNX Runtime on a graph that a test has spoiled."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import onnx

from trtbot.compare.tolerance import Policy
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.model.conversion import Conversion
from trtbot.runner.worker_report import WorkerReport
from trtbot.trial.build import Build
from trtbot.trial.diagnose import explain
from trtbot.trial.inputs import inputs_for, reference_for
from trtbot.trial.load import load
from trtbot.trial.record import Trial
from trtbot.trial.rewrites import apply_rewrites
from trtbot.trial.run import unfinished_result
from trtbot.trial.verdict import judge


class SpoiledEngine:
    """Takes the place of `run_trial`. `spoil(model, job, run)` alters the graph for each of an engine's two runs."""

    def __init__(self, spoil):
        self.spoil = spoil
        self.builds = 0

    def __call__(self, context, job):
        self.builds += 1
        rewriting = apply_rewrites(context, load(context, job.path, job.boundary), job.entry.rewrites)
        model, inputs = rewriting.model, inputs_for(context, job, rewriting.basis)
        reference = reference_for(context, rewriting.basis, inputs, measure_noise=True)
        build = self._build(replace(job, path=model.path), inputs, context.new_folder())
        verdict = judge(
            build,
            reference,
            rewriting.basis.facts,
            SimpleNamespace(can_run=True),
            Policy(job.precision, takes_best_run=job.stands_in),
        )
        result = unfinished_result(job)
        result.status, result.stage, result.comparisons = verdict.status, verdict.stage, verdict.comparisons
        result.diagnoses = explain(context, job, model, build, verdict, None).diagnoses
        result.shapes = inputs.plan.profile
        return Trial(job, result, model, inputs=inputs, reference=reference, build=build, rewriting=rewriting)

    def _build(self, job, inputs, folder):
        runs = {feed.label: {} for feed in inputs.feeds}
        for run in range(2):
            model = onnx.load(job.path)
            self.spoil(model, job, run)
            runtime = Runtime(job.path, model=model)
            for feed in inputs.feeds:
                for position, (name, values) in enumerate(runtime.run(load_feed(feed)).items()):
                    np.save(file := folder / f"{feed.label}-{position}-{run}.npy", values)
                    runs[feed.label].setdefault(name, []).append(file.name)
        outcome = WorkerReport(stage="run", finished=True, engine_bytes=1, runs=runs)
        build = Build(outcome, Conversion(), folder, cached=False, cache_key="")
        build.log.touch()
        return build


def node_named(model, name):
    return next((node for node in model.graph.node if node.name == name), None)


def rework_output(model, node, *steps):
    """Pass a node's first output through more nodes, each given as an operator, its constants and its attributes."""
    position, result = list(model.graph.node).index(node), node.output[0]
    node.output[0] = current = f"{result}_0"
    for number, (operator, constants, attributes) in enumerate(steps, start=1):
        names = [f"{result}_{number}_{index}" for index in range(len(constants))]
        for name, value in zip(names, constants, strict=True):
            model.graph.initializer.append(onnx.numpy_helper.from_array(np.float32(value), name))
        output = result if number == len(steps) else f"{result}_{number}"
        model.graph.node.insert(
            position + number, onnx.helper.make_node(operator, [current, *names], [output], **attributes)
        )
        current = output


def scale_output(model, name, factor):
    if node := node_named(model, name):
        rework_output(model, node, ("Mul", [factor], {}))


def round_to_fp16(model, job, run):
    """What a faultless FP16 engine does, for graphs whose tensors are all floats."""
    for name in [node.name for node in model.graph.node if job.precision == "fp16"]:
        rework_output(model, node_named(model, name), ("Cast", [], {"to": 10}), ("Cast", [], {"to": 1}))
