"""Remedies for wrongly generated kernels, with ONNX Runtime on a spoiled graph in place of the engine."""

import onnx
import pytest

from tests.support import investigating
from tests.support.engines import SpoiledEngine, scale_output
from tests.support.investigating import job_for, trial_of, trials_on
from tests.support.models import make_model, normal
from trtbot.investigate.fix_report import report_fix
from trtbot.investigate.search import Search
from trtbot.runner.machine import Machine

context = investigating.context
BLOCK = make_model(
    """(float[batch,8] x) => (float[batch,8] y) { a = MatMul(x, w)  b = MatMul(a, w)  p = Softmax(b)
    n = LayerNormalization(p, gain)  [last] y = MatMul(n, w) }""",
    w=normal(8, 8) / 3,
    gain=normal(8),
)


def fix_for(context, is_wrong):
    engine = SpoiledEngine(lambda graph, job, run: is_wrong(graph, job) and scale_output(graph, "last", 1.5))
    failure = engine(context, job_for(context, BLOCK))
    solution = Search(trials_on(engine, context, failure)).find_fix(failure)
    return solution and report_fix(context, failure, solution)


def test_a_wrong_fusion_is_split_with_the_fewest_extra_outputs(context):
    fix = fix_for(context, lambda model, _: {"a", "p"}.isdisjoint(value.name for value in model.graph.output))

    assert (fix.verified, fix.to_accept) == ("matches", ["split-fusions"])
    assert "rewrites: [split-fusions Softmax]" in fix.config
    assert "1 extra output" in fix.gives_up
    assert [value.name for value in onnx.load(fix.model).graph.output] == ["y", "p"]
    assert trial_of(context, BLOCK, precision="fp16", pasted=fix.config).result.status == "built"


def test_a_wrong_kernel_for_one_shape_is_avoided_and_the_application_is_told(context, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Machine, "can_run", True)
        fix = fix_for(context, lambda _, job: not job.entry.builder.generic_kernels)

    assert (fix.verified, fix.to_accept) == ("matches", ["generic-kernels"])
    notes = trial_of(context, BLOCK, pasted=fix.config).result.notes
    assert any("only if your application" in note for note in notes)


def test_a_fault_that_neither_removes_gets_no_fix(context):
    assert fix_for(context, lambda *_: True) is None


@pytest.mark.parametrize("setting", ["refit", "strip_weights"])
def test_a_refittable_engine_that_needs_a_gpu_to_build_is_not_the_models_failure(context, setting):
    result = trial_of(context, BLOCK, builder={setting: True}).result
    assert (result.status, result.diagnoses) == ("built", [])
