"""What a search spends its builds on, and what it credits. ONNX Runtime on a spoiled graph stands in for the engine."""

from dataclasses import replace

import pytest

from tests.support import investigating
from tests.support.engines import SpoiledEngine, node_named, rework_output, scale_output
from tests.support.investigating import job_for, trials_on
from tests.support.models import make_model, normal
from trtbot.investigate.other_rows import extend_to_rows
from trtbot.investigate.remedies import with_builder
from trtbot.investigate.search import Search, Solution

context = investigating.context
# Its values pass through the range in which FP16 has few digits.
FADING = make_model(
    """(float[8,32] x) => (float[8,32] y) <float small = {0.001}, float large = {1000}> {
    [first] a = MatMul(x, w)  [down] b = Mul(a, small)  [faint] c = Mul(b, small)  [up] d = Mul(c, large)
    [back] e = Mul(d, large)  [bend] f = Tanh(e)  [last] y = MatMul(f, w) }""",
    w=normal(32, 32) / 8,
)


def round_what_is_not_kept(model, job, run):
    for node in list(model.graph.node) if job.precision == "fp16" else ():
        if not {node.name, node.op_type} & set(job.entry.keep_fp32):
            rework_output(model, node_named(model, node.name), ("Cast", [], {"to": 10}), ("Cast", [], {"to": 1}))


def test_values_too_small_for_fp16_are_found_in_a_simulation_and_cost_one_build(context):
    engine = SpoiledEngine(round_what_is_not_kept)
    failure = engine(context, job_for(context, FADING, precision="fp16"))
    solution = Search(trials_on(engine, context, failure)).find_fix(failure)

    assert (solution.trial.job.entry.keep_fp32, engine.builds) == (["faint", "up"], 2)


def test_what_fp16_needs_is_added_to_a_fix_with_no_other_build_in_fp32(context):
    engine = SpoiledEngine(round_what_is_not_kept)
    fixed = engine(context, job := job_for(context, FADING))
    other = engine(context, replace(job, precision="fp16"))
    trials, engine.builds = trials_on(engine, context, fixed), 0
    solution, mended = extend_to_rows(trials, Solution([], fixed, trials), [other])

    assert (solution.trial.job.entry.keep_fp32, mended, engine.builds) == (["faint", "up"], [other.job.key], 2)


@pytest.mark.parametrize(("bad_builds", "is_credited"), [({2}, True), ({2, 4}, False)])
def test_a_race_that_another_remedy_uncovered_is_not_mended_by_one_lucky_build(context, bad_builds, is_credited):
    def spoil(model, job, run):
        if engine.builds == 1 or (engine.builds in bad_builds and run):
            scale_output(model, "last", 2)

    engine = SpoiledEngine(spoil)
    failure = engine(context, job := job_for(context, FADING))
    trials = trials_on(engine, context, failure)
    uncovered = trials.run(with_builder(job, tf32=False))

    assert uncovered.result.comparisons[0].outcome == "unstable"
    assert trials.having_met(uncovered).works(with_builder(job, max_aux_streams=0)) == is_credited
