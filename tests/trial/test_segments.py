"""Doubtful comparisons, with real segments and ONNX Runtime on a spoiled graph in place of the engine."""

import numpy as np
import pytest

from tests.support import investigating
from tests.support.engines import SpoiledEngine, round_to_fp16, scale_output
from tests.support.investigating import job_for
from tests.support.models import make_model, normal
from trtbot.compare.outputs import Expected, compare_output
from trtbot.compare.tolerance import Policy
from trtbot.graph.cut.segments import _cuts
from trtbot.trial.segments import settle_in_segments
from trtbot.trial.verdict import Verdict

context = investigating.context
LAYERS = "".join(f"[mix{n}] m{n} = MatMul(x{n}, w) [bend{n}] x{n + 1} = Sin(m{n}) " for n in range(8))
SENSITIVE = make_model(f"(float[8,32] x0) => (float[8,32] x8) {{ {LAYERS} }}", w=normal(32, 32) / 2)
RANKED = make_model(
    """(float[300,16] x) => (float[20,16] y) <int64[1] k = {20}> { [score] m = MatMul(x, v)  s = Tanh(m)
    top, at = TopK(s, k)  rows = Gather(x, at)  [head] y = MatMul(rows, w) }""",
    v=normal(16) * 0.6,
    w=normal(16, 16, seed=1),
)


def verdict_on(context, model, spoil):
    engine = SpoiledEngine(lambda graph, job, run: spoil(graph))
    whole = engine(context, job := job_for(context, model))
    verdict = Verdict(whole.result.status, "compare", None, whole.result.comparisons)
    feeds, policy = whole.inputs.feeds, Policy("fp32")
    return verdict, settle_in_segments(
        context, job, whole.model, feeds, verdict, policy, lambda piece: engine(context, piece)
    )


@pytest.mark.parametrize(("factor", "status"), [(1.0005, "passed"), (1.03, "failed")])
def test_a_fault_cannot_hide_in_a_sensitive_network(context, factor, status):
    node = "mix0" if status == "passed" else "bend7"
    whole, settled = verdict_on(context, SENSITIVE, lambda graph: scale_output(graph, node, factor))
    assert (whole.status, settled.status) == ("passed", status)
    assert any("true values" in each.detail for each in settled.comparisons)


@pytest.mark.parametrize(("factor", "status"), [(1, "passed"), (1.2, "failed")])
def test_a_segment_may_lose_the_digits_that_any_fp16_engine_loses(context, factor, status):
    flow = """(float[8,32] x) => (float[8,32] y) <float grid = {100}> { [move] m = MatMul(x, w)  [to] a = Add(m, grid)
        [back] d = Sub(a, grid)  [mix] e = MatMul(d, v)  [bend] s = Sin(e)  [head] y = MatMul(s, w) }"""
    model = make_model(flow, w=normal(32, 32) / 6, v=normal(32, 32, seed=1) / 6)
    engine = SpoiledEngine(
        lambda graph, job, run: (scale_output(graph, "back", factor), round_to_fp16(graph, job, run))
    )
    whole = engine(context, job := job_for(context, model, precision="fp16"))
    unsure = [each.model_copy(update={"outcome": "inconclusive"}) for each in whole.result.comparisons]
    verdict, pieces = Verdict("built", "compare", None, unsure), []

    def check(piece):
        pieces.append(engine(context, piece))
        return pieces[0]

    settled = settle_in_segments(context, job, whole.model, whole.inputs.feeds, verdict, Policy("fp16"), check)
    assert (pieces[0].result.status, settled.status) == ("failed", status)


def test_a_ranking_that_rounding_reorders_passes_and_a_fault_behind_it_does_not(context):
    def nudge(graph):
        weight = graph.graph.initializer[1]
        weight.raw_data = (np.frombuffer(weight.raw_data, "f") * (1 + normal(16, seed=3) * 0.002)).tobytes()

    whole, settled = verdict_on(context, RANKED, nudge)
    assert (whole.status, settled.status) == ("built", "passed")
    assert verdict_on(context, RANKED, lambda graph: scale_output(graph, "head", -1))[1].status == "failed"


def test_runs_of_one_engine_are_held_closer_to_each_other_than_to_the_reference():
    truth = normal(1000)
    expected = Expected(truth, truth * 1.003)
    assert compare_output("y", "opt", expected, [truth * 1.02], Policy("fp32")).outcome == "match"
    assert compare_output("y", "opt", expected, [truth, truth * 1.02], Policy("fp32")).outcome == "unstable"


def test_attention_stays_in_one_segment_and_its_result_is_compared():
    graph = make_model(
        """(float[2,6,8] x) => (float[2,6,8] y) { n = Tanh(x)  q = MatMul(n, w)  k = MatMul(n, w)  v = MatMul(n, w)
        t = Transpose<perm = [0, 2, 1]>(k)  s = MatMul(q, t)  p = Softmax(s)  a = MatMul(p, v)  joined = Neg(a)
        o = MatMul(joined, w)  y = Add(x, o) }""",
        w=normal(8, 8),
    ).graph
    assert set(_cuts(graph)) == {"n", "joined"}


def test_a_fault_that_cutting_removes_is_still_caught(context):
    """As with a fused kernel, only the whole model has it."""

    def in_the_whole(graph):
        if not any("true" in value.name for value in graph.graph.input):
            scale_output(graph, "last", 1.012)

    layers = "m = MatMul(x, w)  a = Sin(m)  n = MatMul(a, w)  b = Sin(n)  [last] y = MatMul(b, w)"
    model = make_model(f"(float[8,32] x) => (float[8,32] y) {{ {layers} }}", w=normal(32, 32) / 3)
    whole, settled = verdict_on(context, model, in_the_whole)
    assert (whole.status, settled.status) == ("passed", "failed")
    assert "match when built apart" in settled.comparisons[0].detail
    assert "split-fusions" in settled.cause.remedies


def test_a_race_in_the_segments_own_engine_is_not_the_models(context):
    def spoil(graph, job, run):
        scale_output(graph, "mix0", 1.0005)
        if job.is_piece and run == 0:
            scale_output(graph, "bend3", 2)

    engine = SpoiledEngine(spoil)
    whole = engine(context, job := job_for(context, SENSITIVE))
    verdict = Verdict(whole.result.status, "compare", None, whole.result.comparisons)
    settled = settle_in_segments(
        context, job, whole.model, whole.inputs.feeds, verdict, Policy("fp32"), lambda piece: engine(context, piece)
    )
    assert (settled.status, engine.builds) == ("passed", 2)
