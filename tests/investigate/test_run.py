"""The search for a fix, with the real builder."""

import math

import numpy as np
import onnx
import pytest

from tests.support import investigating
from tests.support.investigating import attempts, investigated, job_for, lab_for, trial_of, verified_fix
from tests.support.rewrites import floats, parse, run
from trtbot.investigate.equivalence import find_difference
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.remedies.registry import REMEDIES
from trtbot.investigate.run import investigate
from trtbot.results import Diagnosis
from trtbot.trial.inputs import inputs_for
from trtbot.trial.load import load

context = investigating.context
CONTRIB = parse("g (float[4] x) => (float[4] y) { y = com.microsoft.QuickGelu(x) }")
OVERFLOWING = parse("""g (float[2,64] x) => (float[2,64] y) <float gain = {400}> {
    large = Mul(x, gain) squares = Mul(large, large) mean = ReduceMean <axes = [1]> (squares)
    spread = Sqrt(mean) y = Div(large, spread) }""")


def test_one_remedy_uncovers_the_next_blocker_and_both_make_the_fix(context):
    model = parse("""g (float[n,4] x, uint8[n,4] k) => (float[n,4] y) {
        a = com.microsoft.QuickGelu(x) twice = Add(k, k) b = Cast <to = 1> (twice) y = Mul(a, b) }""")
    result = investigated(context, model)
    fix = verified_fix(result)

    assert (fix.verified, fix.remedies) == ("builds", ["decompose-contrib", "cast-types"])
    assert onnx.load(context.project.root / result.model) == model
    assert trial_of(context, model, pasted=fix.config).result.status == "built"
    feed = {"x": floats(np.random.default_rng(0), 3, 4), "k": np.full((3, 4), 200, np.uint8)}
    np.testing.assert_allclose(run(onnx.load(fix.model), feed)[0], run(model, feed)[0], rtol=1e-5)


def test_a_builder_setting_comes_as_config_that_keeps_the_other_settings(context):
    model = parse(
        "g (float[2,3,4,8] q, float[2,3,6,8] k, float[2,3,6,8] v) => (float[2,3,4,8] y) { y = Attention(q, k, v) }",
        opset=23,
    )
    fix = verified_fix(investigated(context, model, builder={"tf32": False}))

    assert (fix.remedies, fix.model) == (["decomposable-attention"], None)
    assert "builder: {decomposable_attention: true, tf32: false}" in fix.config
    assert trial_of(context, model, pasted=fix.config).result.status == "built"


def test_the_search_ends_once_it_uncovers_an_operator_that_no_rewrite_removes(context, monkeypatch):
    monkeypatch.setattr("trtbot.investigate.remedies.graph._WORTH_A_FORECAST", 0)
    model = parse("""g (float[4,4] x) => (float[4,4] y) <float one = {1}> {
        y = Add(b, twice)  twice = Add(one, one)  b = Bernoulli(a)  a = Sigmoid(x) }""")
    model.graph.node[2].CopyFrom(onnx.helper.make_node("Mystery", ["a"], ["b"], "mystery", domain="com.microsoft"))
    tried = attempts(investigated(context, model))

    assert tried["rewrites"] == "No rewrite removes its Mystery nodes."
    assert not any("fold-constants" in remedy for remedy in tried)


def test_the_cache_of_a_merged_decoder_passes_through_its_if_as_a_vector(context):
    model = parse("""g (float[batch,2,new,4] x, float[batch,2,past,4] cache, bool[1] use_cache)
        => (float[batch,2,total,4] present, float[batch,2,total,4] y) { present = If(use_cache)<
        then_branch = a() => (float[] p) { k = Neg(x)  p = Concat<axis = 2>(cache, k) },
        else_branch = b() => (float[] q) { q = Neg(x) }>  y = Abs(present) }""")
    fix, random = verified_fix(investigated(context, model)), np.random.default_rng(0)

    assert (fix.remedies, fix.gives_up) == (["flatten-branches"], None)
    assert trial_of(context, model, precision="fp16", pasted=fix.config).result.status == "built"
    for flag in (True, False):
        feed = {"x": floats(random, 3, 2, 1, 4), "cache": floats(random, 3, 2, 5, 4), "use_cache": np.array([flag])}
        np.testing.assert_equal(run(onnx.load(fix.model), feed), run(model, feed))


def test_integers_held_in_floats_stay_in_fp32(context):
    model = parse("""g (float[2,2] x) => (float[2,2] y) <int8[2,2] w = {127, -127, 90, 127}> {
        q, scale, zero = DynamicQuantizeLinear(x) p = MatMulInteger(q, w, zero)
        f = Cast <to = 1> (p) y = Mul(f, scale) }""")
    trial = trial_of(context, model, precision="fp16", rewrites="replace-operator")
    assert trial.result.status == "built"
    assert any("MatMul" in name for name in trial.build.conversion.kept_nodes)
    casts = [node for node in onnx.load(trial.model.path).graph.node if node.op_type == "Cast"]
    assert {cast.attribute[0].i for cast in casts} == {onnx.TensorProto.FLOAT}


def test_a_rewrite_that_onnx_runtime_cannot_confirm_is_not_a_fix(context):
    model = parse("""g (float[4] x) => (float[4] y) {
        noise = RandomNormalLike(x) sum = Add(x, noise) y = com.microsoft.QuickGelu(sum) }""")
    result = investigated(context, model)

    assert verified_fix(result) is None
    assert "random" in attempts(result)["decompose-contrib"]


def test_an_input_is_never_frozen_and_idle_rewrites_cost_no_build(context):
    result = investigated(
        context, parse("g (float[2,3] x, int64[1] axes) => (float[a,b] y) { y = ReduceSum(x, axes) }")
    )

    assert verified_fix(result) is None
    assert attempts(result) == {}


def test_what_helped_without_mending_is_reported(context):
    model = parse("g (float[4] x) => (int64[1,n] y) { a = com.microsoft.QuickGelu(x) y = NonZero(a) }")
    outcome = attempts(investigated(context, model))["decompose-contrib"]

    assert "That helps, but then it fails at parse" in outcome
    assert "NonZero" in outcome


def test_no_remedy_gets_the_credit_for_a_failure_that_goes_away(context):
    trial = trial_of(context, parse("g (float[4] x) => (float[4] y) { y = Relu(x) }"))
    cause = Diagnosis(signature="unknown", category="unknown", confidence="low", summary="It failed once.")
    trial.result.status, trial.result.diagnoses = "failed", [cause]
    result = investigate(context, trial, math.inf)

    assert verified_fix(result) is None
    assert any("comes and goes" in note for note in result.notes)


def test_a_spent_budget_is_reported(context):
    result = investigated(context, CONTRIB, seconds=0)

    assert verified_fix(result) is None
    assert any("limits.investigation" in note for note in result.notes)


@pytest.mark.parametrize("settings", [{"dims": {"width": [1, 4, 8]}}, {"inputs": {"x": {"shape": "6x4"}}}])
def test_a_profile_is_narrowed_to_what_the_model_can_take(context, settings):
    model = parse("g (float[6,width] x) => (float[2,3] y) <int64[2] shape = {2, 3}> { y = Reshape(x, shape) }")
    fix = verified_fix(investigated(context, model, **settings))

    assert fix.summary == "This gives up part of the profile. Narrow the profile to width 1."
    assert trial_of(context, model, pasted=fix.config, **settings).result.status == "built"


def test_the_largest_size_that_works_is_found(context):
    model = parse("""g (float[n,4096] x) => (float[n,4096] y) <int64 down = {0}, int64 across = {1}> {
        sums = CumSum(x, down) y = CumSum(sums, across) }""")
    trials = lab_for(context, model, dims={"n": [32, 32, 128]}, builder={"workspace": "1200KiB"})
    (change,) = REMEDIES["smaller-shapes"](trials, trials.failure)

    assert change.summary == "stay within n 64, the largest size found to work (n 96 fails)"
    assert change.job.entry.dims == {"n": (32, 32, 64)}


def test_the_fewest_fp32_nodes_are_found_when_no_node_is_blamed(context):
    failure = trial_of(context, OVERFLOWING, precision="fp16")
    failure.result.diagnoses[0].nodes = []
    *_, change = REMEDIES["keep-fp32"](FixTrials(context, failure, math.inf), failure)

    assert change.job.entry.keep_fp32 == ["node_of_squares", "node_of_mean", "node_of_spread"]


def test_an_overflow_that_is_predicted_without_a_gpu_is_mended(context):
    result = investigate(context, trial_of(context, OVERFLOWING, precision="fp16"), math.inf)
    fix = verified_fix(result)

    assert (result.status, fix.verified) == ("failed", "builds")
    assert "keep_fp32: [node_of_squares, node_of_mean, node_of_spread, node_of_y]" in fix.config


def test_every_remedy_that_a_signature_names_exists(context):
    assert {remedy for signature in context.signatures for remedy in signature.remedies} <= set(REMEDIES)


@pytest.mark.parametrize(
    ("ports", "original", "lookalike"),
    [
        ("(int32[9] x) => (int32[9] y)", "y = Identity(x)", "y = Mul(x, x)"),
        ("(float[32] x) => (float[32] y) <float top = {5}>", "y = Identity(x)", "y = Min(x, top)"),
        ("(float[9] x, float[9] mask) => (float[9] y)", "y = Mul(x, mask)", "y = Identity(x)"),
        ("(float[9] x) => (float[9] y)", "zero = Sub(x, x) y = Div(zero, zero)", "a = Exp(x) b = Neg(a) y = Log(b)"),
    ],
    ids=["equal on 0 and 1", "equal on small floats", "equal on a full mask", "only NaN"],
)
def test_a_model_that_agrees_only_on_easy_inputs_is_not_confirmed(context, ports, original, lookalike):
    jobs = [job_for(context, parse(f"g {ports} {{ {body} }}")) for body in (original, lookalike)]
    models = [load(context, job.path, job.boundary) for job in jobs]

    assert find_difference(context, jobs[0], inputs_for(context, jobs[0], models[0]), *models) is not None
