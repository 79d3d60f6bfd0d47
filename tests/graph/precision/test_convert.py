import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator

from tests.support import models
from tests.support.models import HEALTHY, normal, save
from trtbot.graph.precision.convert import convert_model
from trtbot.model.problems import ModelProblem

pytestmark = pytest.mark.filterwarnings("ignore:overflow", "ignore:invalid value")
LAYER_NORM = """(float[1,8] x) => (float[1,8] y) {
    [square] s = Mul(x, x)  [mean] m = ReduceMean(s)  [root] r = Sqrt(m)  [divide] y = Div(x, r) }"""
GRAPHS = {
    "branches": """(float[1,4] x) => (float[1,4] y, float[1,4] a) <bool c = {1}> { a = Tanh(x)
        y = If(c) <then_branch = t () => (float[1,4] o) { o = MatMul(a, w) },
                   else_branch = e () => (float[1,4] p) { p = Identity(a) }> }""",
    "resize": """(float[1,4] x) => (float[1,12004] y) { a = Tanh(x)
        s = Constant<value = float[2] {1, 3001}>()  y = Resize(a, , s) }""",
    "shape arithmetic": """(float[1,4] x) => (float[1,n] y) <float[2] f = {1, 1025}> { s = Shape(x)  c = Cast<to=1>(s)
        m = Mul(c, f)  i = Cast<to=7>(m)  r = ReduceMax(x)  y = Expand(r, i) }""",
    "mask": """(float[1,4] x) => (float[1,4] y) <float big = {-3.4e38}, float[4] m = {0, 0, 0, 1}> {
        k = Mul(m, big)  z = Sub(x, x)  zero = Mul(z, k)  a = Add(zero, k)  y = Softmax(a) }""",
    "epsilon": "(float[1,4] x) => (float[1,4] y) <float e = {1e-12}> { z = Sub(x, x) d = Add(z, e) y = Div(z, d) }",
}


def converted(source, precision="fp16", keep=()):
    destination = source.with_name(f"{source.stem}-{precision}.onnx")
    return convert_model(source, destination, precision, list(keep)), destination


def run(path, x):
    return ReferenceEvaluator(str(path)).run(None, {"x": x})


@pytest.mark.parametrize("name", GRAPHS)
def test_a_converted_graph_is_valid_and_close(tmp_path, name):
    source = save(tmp_path / "a.onnx", GRAPHS[name], w=normal(4, 4))
    conversion, half = converted(source)
    onnx.checker.check_model(str(half), full_check=True)
    assert conversion.lowered_nodes
    for got, wanted in zip(run(half, normal(1, 4)), run(source, normal(1, 4)), strict=True):
        np.testing.assert_allclose(got, wanted, atol=2e-3, strict=True)


def test_kept_nodes_pass_fp32_to_each_other(tmp_path):
    source, loud = save(tmp_path / "a.onnx", LAYER_NORM), normal(1, 8) * 900
    assert not run(converted(source)[1], loud)[0].any()
    conversion, kept = converted(source, keep=["square", "ReduceMean", "root", "typo"])
    np.testing.assert_allclose(run(kept, loud)[0], run(source, loud)[0], atol=2e-3)
    assert (conversion.kept_nodes, conversion.unmatched_keeps) == (["square", "mean", "root"], ["typo"])


@pytest.mark.parametrize(
    ("precision", "dtype"), [("fp16", onnx.TensorProto.FLOAT16), ("bf16", onnx.TensorProto.BFLOAT16)]
)
def test_weights_go_down_and_up(tmp_path, precision, dtype):
    _, half = converted(save(tmp_path / "a.onnx", HEALTHY, w=normal(4, 4)), precision)
    assert [tensor.data_type for tensor in onnx.load(half).graph.initializer] == [dtype]
    widened = onnx.shape_inference.infer_shapes(onnx.load(converted(half, "fp32")[1]), strict_mode=True)
    assert {value.type.tensor_type.elem_type for value in widened.graph.value_info} == {onnx.TensorProto.FLOAT}


def test_nodes_listed_out_of_order_are_converted(tmp_path):
    source = save(tmp_path / "a.onnx", "(float[1,4] x) => (float[1,4] y) { y = Neg(t) t = Relu(x) }")
    conversion, half = converted(source)
    assert conversion.lowered_nodes == 2
    assert run(half, np.float32([[-1, 0, 1, 2]]))[0].tolist() == [[0, 0, -1, -2]]


def test_a_model_too_broken_to_convert_takes_the_blame(tmp_path):
    model = onnx.load(save(tmp_path / "a.onnx", HEALTHY, w=normal(4, 4)))
    model.graph.initializer[0].raw_data = bytes(4)
    onnx.save(model, tmp_path / "a.onnx")
    with pytest.raises(ModelProblem, match="not valid ONNX"):
        converted(tmp_path / "a.onnx")


def test_branches_that_share_names_keep_their_own_types(tmp_path):
    graph = """(float[2] x, bool c) => (float[2] y) { y = If(c) <
        then_branch = a () => (float[2] r) { s = Shape(x) t = Add(s, s) f = Cast<to=1>(t) r = Mul(x, f) },
        else_branch = b () => (float[2] r) { t = Add(x, x) r = Mul(t, x) }> }"""
    convert_model(models.save(tmp_path / "a.onnx", graph), tmp_path / "b.onnx", "fp16", [])
    onnx.checker.check_model(tmp_path / "b.onnx", full_check=True)


def test_a_mixed_precision_models_own_fp32_part_stays_in_fp32_and_globs_name_nodes(tmp_path):
    graph = """(float16[2] x) => (float16[2] y) { [act_1] a = Relu(x) up = Cast<to=1>(a) [square] s = Mul(up, up)
        down = Cast<to=10>(s) [last] y = Neg(down) }"""
    done = convert_model(models.save(tmp_path / "a.onnx", graph), tmp_path / "b.onnx", "fp16", ["act_*", "no/*"])
    assert (done.lowered_nodes, done.kept_nodes, done.unmatched_keeps) == (1, ["act_1"], ["no/*"])
