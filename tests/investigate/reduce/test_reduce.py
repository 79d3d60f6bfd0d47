"""Reduction with the real parser and builder."""

import math
import time
from pathlib import Path

import numpy as np
import onnx
import yaml

from tests.support import investigating
from tests.support.engines import SpoiledEngine
from tests.support.investigating import job_for, trial_of
from tests.support.models import make_model, normal
from trtbot.investigate.reduce.bug_report import write_bug_report
from trtbot.investigate.reduce.reproducer import write_reproducer
from trtbot.investigate.reduce.run import add_reproducer
from trtbot.investigate.reduce.search import reduce_trial
from trtbot.investigate.reduce.stripping import stripped
from trtbot.investigate.search_limit import SearchLimit

context = investigating.context


def reduced(context, model, **options):
    """Return the operators of the reduced model, its trial, and the builds that it took."""
    whole, limit = trial_of(context, model, **options), SearchLimit(context, math.inf)
    assert whole.result.status == "failed"
    smallest = reduce_trial(limit, whole)
    assert smallest.result.diagnoses[0].signature == whole.result.diagnoses[0].signature
    return [node.op_type for node in onnx.load(smallest.model.path).graph.node], smallest, limit.trials


def test_a_named_node_behind_dynamic_shapes_takes_one_build(context):
    model = make_model("""(float[n,4] x) => (float[2,m] y) {
        a = Relu(x)  s = Shape(a)  b = Reshape(a, s)  c = NonZero(b)  y = Cast<to=1>(c) }""")
    operators, _, builds = reduced(context, model)
    assert (operators, builds) == (["NonZero"], 1)


def test_the_parser_must_refuse_the_piece_for_the_same_reason(context):
    model = make_model(
        """(int64[1,3] ids) => (float[1,3,4] y) <float scale = {0.5}, uint8 zero = {7}> {
        rows = Gather(table, ids)  words = DequantizeLinear(rows, scale, zero)  a = Relu(words)  b = Neg(a)
        q, s, z = DynamicQuantizeLinear(b)  y = DequantizeLinear(q, s, z) }""",
        table=np.arange(20, dtype=np.uint8).reshape(5, 4),
    )
    operators, smallest, builds = reduced(context, model)
    assert (operators, builds) == (["Gather", "DequantizeLinear", "DynamicQuantizeLinear"], 1)
    assert "Non-zero zero point" in smallest.result.log_excerpt


def test_a_node_is_brought_out_of_nested_bodies(context):
    model = make_model("""(float[4] x, bool go) => (float[4] y) <int64 n = {3}> {
        a = Relu(x)
        y = Loop(n, go, a) <body = b (int64 i, bool c, float[4] v) => (bool d, float[4] w) {
            d = Identity(c)
            w = If(go) <then_branch = t () => (float[4] p) {
                            m = Add(v, a)  z = NonZero(m)  f = Cast<to=1>(z)  p = Squeeze(f) },
                        else_branch = e () => (float[4] q) { q = Neg(v) }> }> }""")
    assert reduced(context, model)[0] == ["NonZero"]


def test_control_flow_that_is_itself_at_fault_stays_with_empty_bodies(context):
    model = make_model("""(float[4] x, float[2,2] z, bool go) => (float[n] y) { a = Relu(x)
        y = If(go) <then_branch = t () => (float[4] p) { m = Add(a, a)  k = Tanh(m)  p = Neg(k) },
                    else_branch = e () => (float[2,2] q) { r = Abs(z)  q = Neg(r) }> }""")
    _, smallest, _ = reduced(context, model)
    assert (smallest.model.facts.operators, smallest.model.facts.node_count) == (["Identity", "If"], 3)


def test_a_node_is_brought_out_of_a_function(context):
    model = make_model("""(float[4] x) => (int64[1,n] y) { a = Relu(x)  y = acme.Block(a) }
        <domain: "acme", opset_import: ["": 17]> Block (p) => (r) { q = Neg(p)  r = NonZero(q) }""")
    assert reduced(context, model)[0] == ["NonZero"]


def test_a_failure_of_the_builder_gets_a_reproducer_and_a_report(context):
    model = make_model(
        "(float[1,2,4,8] x) => (float[1,2,4,8] y) { a = Relu(x)  b = Attention(a, a, a)  y = Neg(b) }", opset=23
    )
    trial = trial_of(context, model)
    assert trial.result.stage == "build"
    root = add_reproducer(context, trial, time.monotonic() + 200).diagnoses[0]
    assert [node.op_type for node in onnx.load(root.reproducer).graph.node] == ["Attention"]
    assert root.evidence[-1] == "It still fails when cut down to 1 node (Attention)."
    report = Path(root.bug_report).read_text()
    assert f"TensorRT-RTX: {trial.result.tensorrt}" in report
    assert "polygraphy convert reproducer.onnx" in report
    assert "Yes, on the CPU." in report
    assert str(context.project.root) not in report


def test_with_no_time_the_result_says_so(context):
    trial = trial_of(context, make_model("(float[4] x) => (float[4] y) { a = Relu(x)  y = acme.Mystery(a) }"))
    result = add_reproducer(context, trial, time.monotonic())
    assert result.diagnoses[0].reproducer is None
    assert "could not be reduced" in result.notes[-1]


def test_wrong_answers_that_need_their_inputs_are_handed_over_with_them(context, tmp_path):
    model = make_model(
        """(float[64] x) => (float[64] y) <float big = {1000}, float limit = {500}> {
        a = Mul(x, big)  b = Sub(a, limit)  [clip] y = Clip(b, "", limit) }"""
    )

    def ignore_the_limit(model, job, run):
        for node in model.graph.node:
            if node.name == "clip":
                del node.input[1:]

    engine = SpoiledEngine(ignore_the_limit)
    smallest = reduce_trial(SearchLimit(context, math.inf, run=engine), engine(context, job_for(context, model)))
    reproducer = write_reproducer(context, smallest, tmp_path / "small.onnx")
    assert reproducer.size == "1 node (Clip)"
    entry = {"path": "small.onnx", "samples": ["small.inputs-0.npz"]}
    assert yaml.safe_load(reproducer.config_from(tmp_path)) == {"models": [entry]}
    assert np.load(tmp_path / "small.inputs-0.npz")["b"].max() > 500
    assert "small.inputs-0.npz" in write_bug_report(context, reproducer, smallest.result.diagnoses[0]).read_text()


def test_a_stripped_model_keeps_its_settings_under_the_new_names(context):
    model = make_model("(float[secret,4] x) => (float[secret,4] y) { y = acme.Mystery(x, w) }", w=normal(4, 4))
    after = stripped(context, trial_of(context, model, dims={"secret": [2, 3, 5]}))
    assert list(after.result.shapes.values()) == [[[2, 4], [3, 4], [5, 4]]]
    assert b"secret" not in after.model.path.read_bytes()
