"""Verdicts on outputs that came from ONNX Runtime in place of an engine, so that they are tested with no GPU."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.support import models
from trtbot.compare.tolerance import Policy
from trtbot.config import Limits, ModelEntry
from trtbot.graph.inspection.model_facts import inspect_model
from trtbot.graph.reference.onnx_runtime import compute_reference, load_feed
from trtbot.model.inputs.feeds import write_feeds
from trtbot.model.reference import Reference
from trtbot.model.shapes.plan import plan_shapes
from trtbot.runner.worker_report import WorkerReport
from trtbot.trial.verdict import judge

CLASSIFIER = """(float[batch,64] x) => (float[batch,64] y, int64[batch,1] best) {
    m = MatMul(x, w)  y = Add(m, mask)  best = ArgMax<axis=1>(y) }"""
WITH_GPU = SimpleNamespace(can_run=True)


@pytest.fixture
def case(tmp_path):
    # Weights that were once FP16 must still show a noise floor.
    weights = models.normal(64, 64).astype(np.float16).astype(np.float32)
    return case_for(models.save(tmp_path / "a.onnx", CLASSIFIER, w=weights, mask=np.float32([-3.4e38] + [0] * 63)))


def case_for(path):
    folder = path.parent
    facts, entry = inspect_model(path, Limits()), ModelEntry(path="a")
    feeds = write_feeds(facts.inputs, entry, [plan_shapes(facts.inputs, entry)], [], folder)
    reference = compute_reference(path, facts, feeds, folder, [], True).model_copy(update={"folder": folder})
    runs = {label: {name: [file] for name, file in run.jittered.items()} for label, run in reference.runs.items()}
    outcome = WorkerReport(stage="run", finished=True, engine_bytes=1, runs=runs)
    build = SimpleNamespace(outcome=outcome, folder=folder)
    return SimpleNamespace(build=build, reference=reference, facts=facts, feeds=feeds)


def verdict(case):
    return judge(case.build, case.reference, case.facts, WITH_GPU, Policy("fp16"))


def test_rounding_noise_passes_at_every_shape(case):
    passed = verdict(case)
    assert (passed.status, {each.inputs for each in passed.comparisons}) == ("passed", {"min", "opt", "max"})
    assert all(1e-4 < each.noise_floor < 1e-2 for each in passed.comparisons if each.output == "y")


def test_truncating_like_tf32_passes_in_a_network_that_amplifies_drift(tmp_path):
    graph = "(float[8,4096] x) => (float[8,64] y) { a = Abs(x)  sums = MatMul(a, w)  y = Sub(sums, mean) }"
    weights, mean = np.abs(np.random.default_rng(0).standard_normal((4096, 64), np.float32)), np.float32(2607)
    case = case_for(models.save(tmp_path / "a.onnx", graph, w=weights, mean=mean))
    (inputs,) = map(load_feed, case.feeds)
    left, right = ((each.view(np.uint32) >> 13 << 13).view(np.float32) for each in (np.abs(inputs["x"]), weights))
    np.save(tmp_path / "truncated.npy", left @ right - mean)
    case.build.outcome.runs["opt"]["y"] = ["truncated.npy"]
    (comparison,) = verdict(case).comparisons
    assert comparison.outcome == "match"
    assert comparison.error > Policy("fp16").minimum


def test_one_wrong_shape_is_enough_to_fail(case):
    np.save(case.build.folder / "wrong.npy", models.normal(4, 64))
    case.build.outcome.runs["max"]["y"] = ["wrong.npy"]
    assert [(each.output, each.inputs) for each in verdict(case).comparisons if each.failed] == [("y", "max")]


@pytest.mark.parametrize("change", [{"engine_bytes": 0}, {"finished": False}, {"runs": {}}])
def test_no_green_without_an_engine_that_ran(case, change):
    case.build.outcome = case.build.outcome.model_copy(update=change)
    assert verdict(case).status == "failed"


def test_no_green_without_a_reference(case):
    case.reference = Reference(error="no kernel")
    assert verdict(case).status == "built"
    assert "no kernel" in verdict(case).reason


@pytest.mark.parametrize(
    ("nodes", "outcome"),
    [
        ("y = Slice(x, start, start, start)", "match"),
        ("found = Greater(x, high)  y = Compress(x, found)", "inconclusive"),  # traced on a picture of nothing
        ("y = Mul(x, zero)", "inconclusive"),  # its exporter wrote 0 for an unknown size
    ],
)
def test_an_output_that_is_declared_empty_passes_only_if_it_can_be_nothing_else(tmp_path, nodes, outcome):
    constants = "<int64[1] start = {0}, float high = {1e9}, float zero = {0}>"
    case = case_for(models.save(tmp_path / "a.onnx", f"(float[n] x) => (float[0] y) {constants} {{ {nodes} }}"))
    assert {each.outcome for each in verdict(case).comparisons} == {outcome}
