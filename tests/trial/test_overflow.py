"""The FP16 overflow check that needs no GPU."""

import re

import numpy as np
import pytest

from tests.support import investigating
from tests.support.investigating import investigated, trial_of, verified_fix
from tests.support.models import make_model
from trtbot.runner.processes.graph_pool import GraphProcessPool
from trtbot.trial.context import RunContext
from trtbot.trial.overflow import predict_overflow

context = investigating.context

PADDED = {"mask": {"value": [1, 1, 0, 0] * 4}}
NORM = """[square] s = Mul(c, c)  [mean] m = ReduceMean<axes=[-1]>(s)  [root] r = Sqrt(m)  y = Div(c, r)"""
MASKED = """scores = Mul(x, wide)  padding = Sub(one, mask)  bias = Mul(padding, lowest)
    [masking] masked = Add(scores, bias)  p = Softmax(masked)"""


def model_of(body):
    constants = {"big": 900, "wide": 40, "one": 1, "lowest": np.finfo(np.float32).min}
    weights = {name: np.float32(value) for name, value in constants.items() if name in body}
    return make_model(f"(float[2,8] x, float[2,8] mask) => (float[2,8] y) {{ {body} }}", **weights)


def overflow_of(trial):
    assert (trial.result.status == "failed") == bool(trial.result.diagnoses)
    return next(iter(trial.result.diagnoses), None)


def test_a_masks_harmless_overflow_raises_no_alarm(context):
    trial = trial_of(context, model_of(f"{MASKED} y = Neg(p)"), precision="fp16", inputs=PADDED)
    assert overflow_of(trial) is None


def test_the_overflow_that_changes_the_outputs_is_blamed_and_not_an_earlier_one(context):
    trial = trial_of(context, model_of(f"{MASKED} c = Mul(p, big) {NORM}"), precision="fp16", inputs=PADDED)
    diagnosis = overflow_of(trial)
    assert (diagnosis.category, diagnosis.nodes) == ("accuracy", ["square", "mean", "root"])
    assert re.fullmatch(
        r"FP16 overflow: the tensor 's' reaches 8[01]\d,\d{3}, and FP16 ends at 65,504.", diagnosis.summary
    )


@pytest.mark.parametrize(("kept", "overflows"), [(["square"], True), (["square", "mean", "Sqrt"], False)])
def test_only_keeping_the_whole_chain_in_fp32_ends_it(context, kept, overflows):
    trial = trial_of(context, model_of(f"c = Mul(x, big) {NORM}"), precision="fp16", keep_fp32=kept)
    assert bool(overflow_of(trial)) == overflows


def test_a_model_stored_in_fp16_is_checked_and_the_answer_is_cached(context, monkeypatch):
    model = make_model(f"(float16[2,8] x) => (float16[2,8] y) {{ c = Mul(x, big) {NORM} }}", big=np.float16(900))
    trial = trial_of(context, model, precision="fp16")
    diagnosis = overflow_of(trial)
    assert diagnosis.nodes == ["square", "mean", "root"]
    trial.result.status = "built"
    monkeypatch.delattr(GraphProcessPool, "call")
    with RunContext(context.project) as later:
        later.cache = context.cache
        assert predict_overflow(later, trial) == diagnosis


@pytest.mark.parametrize("sides", [("then", "else"), ("else", "then")])
def test_an_overflow_in_either_branch_of_an_if_is_found_and_mended(context, sides):
    loud = f"{sides[0]}_branch = a() => (float[2,8] y) {{ h = MatMul(x, w)  c = Mul(h, big) {NORM} }}"
    calm = f"{sides[1]}_branch = b() => (float[2,8] q) {{ q = MatMul(x, w) }}"
    text = f"(float[2,8] x, bool flag) => (float[2,8] z) {{ z = If(flag)<{loud}, {calm}> }}"
    model = make_model(text, w=np.eye(8, dtype=np.float32), big=np.float32(900))
    result = investigated(context, model, precision="fp16")

    assert "square" in result.diagnoses[0].nodes
    assert (fix := verified_fix(result)).remedies == ["keep-fp32"]
    assert trial_of(context, model, precision="fp16", pasted=fix.config).result.status == "built"
