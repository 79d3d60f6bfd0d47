"""A model with a plugin, with ONNX Runtime on a spoiled graph in place of the engine."""

import pytest

from tests.support import investigating
from tests.support.engines import SpoiledEngine, scale_output
from tests.support.investigating import job_for
from tests.support.models import make_model, normal
from trtbot.trial.inputs import inputs_for
from trtbot.trial.load import load
from trtbot.trial.plugins import compare_before_plugins
from trtbot.trial.verdict import Verdict

context = investigating.context
GRAPH = "(float[4,8] x) => (float[4,8] y) { [mix] m = MatMul(x, w)  [nms] p = EfficientNMS_TRT(m)  y = Relu(p) }"


@pytest.mark.parametrize(("factor", "status"), [(1, "built"), (2, "failed")])
def test_the_part_before_a_plugin_is_compared(context, factor, status):
    job = job_for(context, make_model(GRAPH, w=normal(8, 8)))
    model, engine = load(context, job.path, job.boundary), SpoiledEngine(lambda g, *_: scale_output(g, "mix", factor))
    feed = inputs_for(context, job, model).feeds[0]

    verdict = compare_before_plugins(
        context, job, model, feed, Verdict("built", "run"), lambda piece: engine(context, piece).result
    )

    assert (verdict.status, {each.output for each in verdict.comparisons}) == (status, {"m"})
    assert status == "failed" or "only up to the inputs of nms" in verdict.reason
