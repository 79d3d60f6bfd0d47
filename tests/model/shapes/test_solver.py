"""The solver against models that are plain functions of their sizes, and against ONNX Runtime."""

import numpy as np
import pytest

from tests.support import investigating
from tests.support.investigating import trial_of
from tests.support.models import make_model, normal
from trtbot.config import ModelEntry
from trtbot.model.facts import Input
from trtbot.model.shapes.plan import POINTS, plan_shapes
from trtbot.model.shapes.solver import Refusal, solve

context = investigating.context
PICTURE = {"x": ["s0", 3, "s7", "s21"]}
DECODER = {"ids": ["b", "s1"], "past": ["b", "s2"], "all": ["b", "s3"]}


def solved(shapes, *conditions, samples=(), numbers=(), **settings):
    def probe(sizes):
        broken = next((at for at, condition in enumerate(conditions) if not eval(condition, {}, dict(sizes))), None)
        return None if broken is None else Refusal(broken, f"node{broken}", numbers)

    ports = [Input(name=name, dtype="float32", shape=shape) for name, shape in shapes.items()]
    plan = solve(plan_shapes(ports, ModelEntry(path="a", **settings), samples), probe)
    assert [point for point in POINTS if probe(plan.point(point))] == plan.left_out
    assert all(low <= opt <= high for low, opt, high in plan.sizes.values())
    return plan


def varying(plan):
    return {name for name, (low, _, high) in plan.sizes.items() if low < high}


@pytest.mark.parametrize(
    ("shapes", "condition"),
    [
        (DECODER, "s3 == s1 + s2"),
        (DECODER, "s3 == s1 + s2 and s3 <= 100"),
        (PICTURE, "s7 % 64 == s21 % 64 == 0"),
        (PICTURE, "s7 % 14 == s21 % 14 == 0"),
        (PICTURE, "s7 == s21 and s7 % 224 == 0"),
        ({"x": ["b", "n"]}, "n >= 400"),
        ({"x": ["b", "n"]}, "n <= 20"),
    ],
)
def test_every_dimension_that_can_vary_does(shapes, condition):
    plan = solved(shapes, condition)
    assert (varying(plan), plan.frozen) == (set(plan.sizes), {})


def test_a_frozen_dimension_is_named_with_its_node_and_leaves_the_others_free():
    plan = solved(PICTURE, "s7 % 32 == 0", "s0 == 1")
    assert (varying(plan), plan.frozen) == ({"s7", "s21"}, {"s0": "node1"})


def test_a_fixed_size_is_worked_out_from_the_error():
    assert solved({"x": ["b", "n"]}, "n == 3000", numbers=[16, 1500]).sizes["n"] == (3000, 3000, 3000)


@pytest.mark.parametrize("dims", [{"s1": [1, 100, 500]}, {"s3": [20, 200, 900], "s1": [1, 8, 16]}])
def test_sizes_that_the_user_gives_are_kept_and_the_rest_follow(dims):
    plan = solved(DECODER, "s3 == s1 + s2", dims=dims)
    assert {name: list(plan.sizes[name]) for name in dims} == dims


def test_the_profile_holds_a_prefill_and_a_decode_sample():
    samples = [{"ids": (1, s), "past": (1, p), "all": (1, s + p)} for s, p in ((300, 0), (1, 300))]
    plan = solved(DECODER, "s3 == s1 + s2", samples=samples)
    assert (all(map(plan.holds, samples)), plan.left_out) == (True, [])
    assert solved(DECODER, "s3 == s1 + s2", "s3 <= 301", samples=samples).left_out == ["max"]


def test_one_sample_widens_the_default_and_does_not_fix_it():
    assert solved({"x": ["b", "n"]}, samples=[{"x": (1, 300)}]).sizes == {"b": (1, 1, 4), "n": (8, 300, 300)}


def test_a_decoder_gets_an_empty_past_a_whole_mask_and_positions_that_follow_the_past(context):
    graph = """(float[b,s] x, float[b,p] past, float[b,t] mask, int64[b,s] position_ids) => (float[b,n] y, float[b,s] z)
        { r = Relu(x) all = Concat<axis=1>(past, r) y = Mul(all, mask) z = Gather(table, position_ids) }"""
    trial = trial_of(context, make_model(graph, table=normal(1000)))
    shapes = trial.result.shapes
    assert [[each[1] for each in shapes[name]] for name in ("past", "x", "mask")] == [
        [0, 16, 64],
        [8, 32, 128],
        [8, 48, 192],
    ]
    assert np.load(trial.inputs.feeds[0].files["position_ids"])[0, :2].tolist() == [16, 17]


def test_an_if_is_taken_both_ways_or_the_report_says_not(context):
    graph = """(float[1,4] x, int64 rate) => (float[1,4] y) <int64 k = {16000}> { c = Equal(rate, k)
        [choice] y = If(c) <then_branch = a () => (float[1,4] t) { t = Relu(x) },
        else_branch = b () => (float[1,4] e) { e = Neg(x) }> }"""
    assert [feed.label for feed in trial_of(context, make_model(graph)).inputs.feeds] == ["opt", "opt with rate=8000"]
    notes = trial_of(context, make_model(graph), inputs={"rate": {"value": 16000}}).result.notes
    assert any("else branch of 'choice' never ran" in note for note in notes)


def test_an_input_that_holds_a_size_gets_two_valid_ones(context):
    graph = """(float[1,1,4,4] x, int64[2] hw) => (float[1,1,h,w] y) <int64[2] lead = {1, 1}>
        { size = Concat<axis=0>(lead, hw) y = Resize(x, , , size) }"""
    trial = trial_of(context, make_model(graph))
    assert (trial.result.status, [np.load(feed.files["hw"])[0] for feed in trial.inputs.feeds]) == ("built", [224, 160])
