import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper

from tests.support.models import make_model, normal
from trtbot.graph.cut.extract import Cutter, save_sample
from trtbot.graph.cut.strip import strip_file
from trtbot.graph.walk import declared_shape

RESHAPING = "(float[n,4] x) => (float[n,4] y) { s = Shape(x)  a = Relu(x)  b = Reshape(a, s)  y = Neg(b) }"


def values(rows):
    return {"a": normal(rows, 4), "s": np.array([rows, 4])}


def ports(values):
    return {value.name: declared_shape(value.type) for value in values}


def test_one_run_fixes_shapes_and_what_follows_from_them():
    piece = Cutter(make_model(RESHAPING)).cut([2], values=[values(3)])
    onnx.checker.check_model(piece, full_check=True)
    assert (ports(piece.graph.input), ports(piece.graph.output)) == ({"a": [3, 4]}, {"b": [3, 4]})
    assert [tensor.name for tensor in piece.graph.initializer] == ["s"]


def test_several_runs_keep_dynamic_what_varies():
    piece = Cutter(make_model(RESHAPING)).cut([2], values=[values(1), values(3)])
    assert ports(piece.graph.input) == {"a": ["size_1_3", 4], "s": [2]}


def test_a_body_keeps_what_it_reads_from_outside():
    model = make_model(
        """(float[4] x, bool go) => (float[4] y) { a = Relu(x)  k = Constant<value = float {2}>()
        y = If(go) <then_branch = t () => (float[4] p) { p = Mul(a, k) },
                    else_branch = e () => (float[4] q) { q = Add(a, w) }> }""",
        w=normal(4),
        unused=normal(4),
    )
    piece = Cutter(model).cut([2])
    onnx.checker.check_model(piece, full_check=True)
    assert (list(ports(piece.graph.input)), [each.name for each in piece.graph.initializer]) == (
        ["go", "a"],
        ["k", "w"],
    )


def test_types_behind_an_unknown_operator_are_guessed_from_upstream():
    model = make_model("(float16[2,4] x) => (float16[2,4] y) { a = acme.One(x)  b = acme.Two(a)  y = Neg(b) }")
    piece = Cutter(model).cut([1])
    assert piece.graph.input[0].type == piece.graph.output[0].type == model.graph.input[0].type


def test_a_stripped_model_holds_nothing_private_and_still_runs(tmp_path):
    weights = {"secret_w": normal(4, 4), "secret_b": normal(4), "secret_scales": np.float32([1, 2])}
    model = make_model(
        """(float[secret_n,4] secret_x, bool secret_go) => (float[secret_n,8] secret_y) {
        [secret_1] secret_a = Gemm(secret_x, secret_w, secret_b)
        secret_k = Constant<value_floats = [1.25, 2.5, 3.75, 5.0]>()
        secret_c = If(secret_go) <
            then_branch = secret_t () => (float[secret_n,4] secret_p) { secret_p = secret.Secret(secret_a) },
            else_branch = secret_e () => (float[secret_n,4] secret_q) { secret_q = Mul(secret_a, secret_k) }>
        secret_y = Resize(secret_c, "", secret_scales) }
        <domain: "secret", opset_import: ["": 17]> Secret (secret_i) => (secret_o) { secret_o = Neg(secret_i) }""",
        **weights,
    )
    model.opset_import.add(domain="secret", version=1)
    model.producer_name = model.doc_string = model.graph.node[0].doc_string = "secret"
    model.graph.node[0].metadata_props.add(key="stack", value="secret.py")
    onnx.save(model, tmp_path / "model.onnx")
    save_sample({"secret_x": normal(3, 4), "secret_go": np.array(True)}, tmp_path / "inputs.npz")

    names = strip_file(tmp_path / "model.onnx", [tmp_path / "inputs.npz"], tmp_path / "out")

    content, sample = (tmp_path / "out/model.onnx").read_bytes(), dict(np.load(tmp_path / "out/inputs.npz"))
    assert b"secret" not in content.lower()
    assert not any(v.tobytes() in content for v in (*weights["secret_w"].flat, *weights["secret_b"], np.float32(3.75)))
    assert not np.isin(sample[names["secret_x"]], normal(3, 4)).any()
    assert onnxruntime.InferenceSession(content).run(None, sample)[0].shape == (3, 8)
    stored = {each.name: numpy_helper.to_array(each) for each in onnx.load_from_string(content).graph.initializer}
    assert stored[names["secret_scales"]].tolist() == [1, 2]
