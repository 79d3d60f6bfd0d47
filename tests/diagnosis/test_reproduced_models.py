"""Each model here triggers its signature on the real parser or builder."""

import onnx
import onnx.parser
import pytest

from benchmarks.in_process import build
from trtbot.diagnosis.signatures.database import built_in_signatures

MODEL_CATEGORIES = ("unsupported-", "missing-plugin", "invalid-model", "shape-", "type-", "quantization", "size-")
BRANCHES = "then_branch = a() => (float[2,3] p) {p = Relu(x)}, else_branch = b() => (float[2] q) {q = Relu(z)}"
UNSIZED = "then_branch = a() => (float[] p) {p = Relu(x)}, else_branch = b() => (float[] q) {q = Relu(z)}"
GROWING = "b(int64 i, bool c, float[?] a) => (bool d, float[?] o) {d = Identity(c)  o = Concat<axis = 0>(a, a)}"
QUANTIZED = (
    "(float[2] x) => (float[2] y) <float s = {%s}, int8 z = {%s}>"
    "{[n] q = QuantizeLinear(x, s, z)  y = DequantizeLinear(q, s, z)}"
)
ATTENTION = "(float[2,3,4,8] q, float[2,3,6,8] k, float[2,3,6,8] v) => (float[] y) {[n] y = Attention%s(q, k, v)}"


def unary(node, shape="float[2]", weights=""):
    return f"({shape} x) => (float[] y) {f'<{weights}>' if weights else ''} {{[n] {node}}}"


def binary(node, first, second):
    return f"({first} x, {second} z) => (float[] y) {{[n] {node}}}"


# The node that must be named is `n`.
NAMING_A_NODE = {
    "standard-operator-without-importer": unary("y = DFT(x)", "float[1,4,1]"),
    "operator-refused-outright": unary("y = Det(x)", "float[2,2]"),
    "sequence-operator": unary("y = SplitToSequence(x)"),
    "operator-needs-plugin-on-rtx": (27, binary("y, s = CausalConvWithState(x, z)", "float[1,2,8]", "float[2,1,3]")),
    "nonzero-on-rtx": unary("y = NonZero(x)"),
    "aten-fallback-operator": unary('y = org.pytorch.aten.ATen<operator = "roll">(x)'),
    "custom-operator": unary("y = mine.Relu2(x)"),
    "contrib-operator": unary("y = com.microsoft.FastGelu(x)"),
    "bundled-plugin-not-registered": unary("y = EfficientNMS_TRT(x)"),
    "plugin-needs-gpu": "(float[1,1,4,4] x, float[1,4] r, int64[1] i) => (float[] y) {[n] y = RoiAlign(x, r, i)}",
    "input-must-be-constant": binary("y = ReduceSum(x, z)", "float[2,2]", "int64[1]"),
    "computed-shape-parameter": binary("y = Resize(x, , z)", "float[1,1,2,2]", "float[4]"),
    "unsupported-input-type": unary("y = Abs(x)", "int16[2]"),
    "unsupported-data-type": unary("y = Cast<to = 5>(x)"),
    "uint8-inside-graph": unary("y = Add(x, x)", "uint8[2]"),
    "operator-type-unsupported": unary("y = MatMul(x, x)", "int32[2,2]"),
    "optional-output-unsupported": unary("y, i = MaxPool<kernel_shape = [2, 2]>(x)", "float[1,1,4,4]"),
    "training-mode": unary(
        "y = BatchNormalization<training_mode = 1>(x, w, w, w, w)", "float[1,1,2]", "float[1] w = {1}"
    ),
    "rank-unsupported": binary("y = GridSample(x, z)", "float[1,1,2]", "float[1,2,1]"),
    "rank-above-eight": unary("y = Relu(x)", "float[1,1,1,1,1,1,1,1,2]"),
    "form-not-supported": unary('y = Constant<value_strings = ["a"]>()'),
    "node-refused": unary("y = Concat(x, x)"),
    "resize-mode-unsupported": unary(
        'y = Resize<mode = "linear", antialias = 1>(x, , s)', "float[1,1,4,4]", "float[4] s = {1, 1, 0.5, 0.5}"
    ),
    "resize-scales-unsupported": unary("y = Resize(x, , s)", "float[1,1,2,2]", "float[2] s = {2, 2}"),
    "padding-unsupported": unary('y = Pad<mode = "mirror">(x, p)', weights="int64[2] p = {1, 1}"),
    "pooling-form-unsupported": unary("y = MaxPool<kernel_shape = [2, 2], dilations = [2, 2]>(x)", "float[1,1,4,4]"),
    "scatter-reduction-unsupported": binary('y = ScatterND<reduction = "add">(x, z, x)', "float[2]", "int64[2,1]"),
    "topk-too-large": unary("y, i = TopK(x, k)", "float[9000]", "int64[1] k = {5000}"),
    "recurrent-form-unsupported": unary(
        'y = RNN<hidden_size = 1, direction = "bidirectional", activations = ["Tanh", "Relu"]>(x, w, w)',
        "float[1,1,1]",
        "float[2,1,1] w = {1, 1}",
    ),
    "attention-form-unsupported": (23, ATTENTION % "<softcap = 2.0>"),
    "attention-without-fused-kernel": (23, ATTENTION % ""),
    "uneven-split-unsupported": unary("y, a, b, c = Split<num_outputs = 4>(x)", "float[5]"),
    "weights-size-mismatch": unary("y = Add(x, w)", weights="float[2] w = {1, 2, 3}"),
    "tensor-never-produced": unary("y = Add(x, ghost)"),
    "node-malformed": binary(
        f"y = If(z)<{BRANCHES.replace('(float[2] q)', '(float[2] q, float[2] x)')}>", "float[2,3]", "bool"
    ),
    "reshape-changes-volume": unary("y = Reshape(x, s)", "float[2,3]", "int64[2] s = {4, 2}"),
    "broadcast-conflict": binary("y = Add(x, z)", "float[2,3]", "float[2,4]"),
    "if-branch-shapes-differ": f"(float[2,3] x, float[2] z, bool c) => (float[] y) {{[n] y = If(c)<{BRANCHES}>}}",
    "matmul-inner-dimensions": binary("y = MatMul(x, z)", "float[2,3]", "float[4,5]"),
    "concat-dimensions": binary("y = Concat<axis = 0>(x, z)", "float[2,3]", "float[4,5]"),
    "weights-do-not-fit-input": unary("y = Conv(x, w)", "float[1,3,8,8]", "float[1,2,1,1] w = {1, 1}"),
    "input-too-small": unary("y = MaxPool<kernel_shape = [5, 5]>(x)", "float[1,1,2,2]"),
    "rank-conflict": unary("y = Softmax<axis = 4>(x)"),
    "shape-check-failed": binary("y = Concat<axis = 0>(x, z)", "float[2,3]", "float[4]"),
    "float-precisions-mixed": binary("y = Mul(x, z)", "float[2]", "float16[2]"),
    "input-types-differ": binary("y = Concat<axis = 0>(x, z)", "int64[2]", "int32[2]"),
    "wrong-type-for-input": unary("y = Where(x, x, x)"),
    "dynamic-quantization": unary("y, s, z = DynamicQuantizeLinear(x)"),
    "operator-oriented-quantization": unary("y = com.microsoft.QLinearSigmoid(x)"),
    "asymmetric-quantization": QUANTIZED % (0.1, 3),
    "quantization-scales-invalid": QUANTIZED % (-0.1, 0),
    "quantized-type-unsupported": unary("y = DequantizeLinear(x, s)", "uint8[2]", "float s = {1}"),
    "quantized-bias": unary("y = DequantizeLinear(b, s)", weights="int32[2] b = {1, 2}, float s = {1}"),
    "block-quantization-shape": unary("y = DequantizeLinear(x, s)", "int4[3]", "float s = {1}"),
    "quantized-tensor-outside-qdq": unary("y = Cast<to = 1>(x)", "float8e4m3fn[2]"),
    "operator-without-runner": "(float[1,4,4] x, float[1,1,4] z) => (int64[?,3] y) <int64[1] m = {2}>"
    "{[n] y = NonMaxSuppression(x, z, m)}",
    "shape-tensor-not-integer": binary("y = Reshape(x, z)", "float[2]", "float[1]"),
    "duplicate-tensor-name": unary("y = Add(x, w)", weights="float[1] w = {1}, float[1] w = {2}"),
    "weights-not-importable": unary("y = Add(x, w)", weights='string[1] w = {"a"}'),
    "dimension-must-be-static": unary("y = EyeLike(x)", "float[N,M]"),
    "einsum-form-unsupported": unary('y = Einsum<equation = "AB->A">(x)', "float[2,2]"),
    "importer-assertion": unary('y = Gelu<approximate = "fast">(x)'),
    "quantization-node-refused": unary("y = QuantizeLinear(x)"),
    "output-type-conflict": unary("y = Abs(x)", "int32[2]"),
}
WITHOUT_A_NODE = {
    "opset-not-supported": (6, unary("y = Add<broadcast = 1>(x, x)")),
    "declared-size-overflows": unary("y = Relu(x)", "float[4000000000,4000000000,4000000000]"),
    "external-weights-missing": unary("y = Add(x, w)", weights='float[2] w = ["location": "w.bin"]'),
    "external-weights-outside-folder": unary("y = Add(x, w)", weights='float[2] w = ["location": "../w.bin"]'),
    "graph-not-sortable": "(float[2] x) => (float[2] y) {a = Add(x, y)  y = Relu(a)}",
    "loop-state-changes-shape": f"(float[2] x, int64 m, bool k) => (float[] y) {{y = Loop(m, k, x)<body = {GROWING}>}}",
    "profile-missing": unary("y = Relu(x)", "float[N]"),
}
WITH_A_PROFILE = {
    "branches-differ-in-size": (
        f"(float[N,3] x, float[N,2] z, bool c) => (float[] y) {{y = If(c)<{UNSIZED}>}}",
        {"x": [(1, 3), (2, 3), (4, 3)], "z": [(1, 2), (2, 2), (4, 2)]},
    ),
    "profile-out-of-order": (unary("y = Relu(x)", "float[N]"), {"x": [(4,), (2,), (1,)]}),
    "profile-splits-named-dimension": (
        binary("y = Add(x, z)", "float[N]", "float[N]"),
        {"x": [(2,)] * 3, "z": [(3,)] * 3},
    ),
    "profile-contradicts-model": (unary("y = Relu(x)", "float[N,3]"), {"x": [(1, 4)] * 3}),
    "shape-input-without-values": (binary("y = Reshape(x, z)", "float[N]", "int64[1]"), {"x": [(2,)] * 3}),
}
WITH_A_TEST_OF_THEIR_OWN = {
    "dynamic-quantization-behind-zero-point",
    "graph-over-parser-limit",
    "model-is-empty",
    "model-not-protobuf",
    "model-not-readable",
}


@pytest.fixture
def save(tmp_path):
    def save(graph):
        opset, text = graph if isinstance(graph, tuple) else (21, graph)
        model = onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["": {opset}]> g {text}')
        onnx.save(model, tmp_path / "model.onnx")
        return tmp_path / "model.onnx"

    return save


def only_diagnosis(outcome):
    diagnoses = outcome.diagnoses()
    assert len(diagnoses) == 1, outcome.log
    return diagnoses[0]


@pytest.mark.parametrize("signature", NAMING_A_NODE)
def test_names_the_cause_and_the_node(signature, save):
    outcome = build(save(NAMING_A_NODE[signature]))
    if signature == "plugin-needs-gpu" and not outcome.failed_stage:
        pytest.skip("this process can see a GPU")
    diagnosis = only_diagnosis(outcome)
    assert (diagnosis.signature, diagnosis.nodes) == (signature, ["n"]), outcome.log


@pytest.mark.parametrize("signature", WITHOUT_A_NODE)
def test_names_the_cause(signature, save):
    assert only_diagnosis(build(save(WITHOUT_A_NODE[signature]))).signature == signature


@pytest.mark.parametrize("signature", WITH_A_PROFILE)
def test_names_the_fault_in_a_profile(signature, save):
    graph, shapes = WITH_A_PROFILE[signature]
    outcome = build(save(graph), shapes=shapes)
    assert only_diagnosis(outcome).signature == signature, outcome.log


def test_a_file_that_is_not_a_model(tmp_path):
    (tmp_path / "text.onnx").write_text("version 1 of a text file")
    assert only_diagnosis(build(tmp_path / "text.onnx")).signature == "model-not-protobuf"
    (tmp_path / "empty.onnx").touch()
    assert only_diagnosis(build(tmp_path / "empty.onnx")).signature == "model-is-empty"
    assert only_diagnosis(build(tmp_path)).signature == "model-not-readable"


def test_running_out_of_workspace_is_not_running_out_of_memory(save):
    graph = unary("c = CumSum(x, a)  y = CumSum(c, b)", "float[128,4096]", "int64 a = {0}, int64 b = {1}")
    assert only_diagnosis(build(save(graph), workspace=1200 * 1024)).signature == "workspace-exhausted"


def test_too_many_domains(save):
    model = onnx.load(path := save(unary("y = Relu(x)")))
    model.opset_import.extend(onnx.helper.make_opsetid(f"domain{number}", 1) for number in range(1100))
    onnx.save(model, path)
    assert only_diagnosis(build(path)).signature == "graph-over-parser-limit"


def test_the_first_error_does_not_hide_the_other_nodes_of_a_dynamically_quantized_model(save):
    graph = """(float[2,2] x) => (int32[2,2] y) <uint8[2,2] w = {1, 2, 3, 4}, float s = {1}, uint8 z = {7}> {
        [table] e = DequantizeLinear(w, s, z)
        [quantize] q, a, b = DynamicQuantizeLinear(e)
        [multiply] y = MatMulInteger(q, w)
    }"""
    outcome = build(save(graph))
    diagnosis = only_diagnosis(outcome)
    assert diagnosis.signature == "dynamic-quantization-behind-zero-point", outcome.log
    assert (diagnosis.nodes, diagnosis.count) == (["table", "quantize", "multiply"], 3)


def test_all_blockers_are_reported_at_once_and_grouped_by_cause(save):
    graph = """(float[2,2] x) => (float[] y) {
        [first] a = Det(x)  [custom] b = mine.Thing(x)  [second] c = Det(x)
        [third] d = Bernoulli(x)  y = Sum(a, b, c, d)
    }"""
    found = [(found.signature, found.nodes, found.count) for found in build(save(graph)).diagnoses()]
    assert found == [("operator-refused-outright", ["first", "second", "third"], 3), ("custom-operator", ["custom"], 1)]


def test_nodes_beyond_where_the_parser_stopped_are_named_too(save):
    graph = "(float[2] x) => (int64[] y) {[first] a = NonZero(x)  [second] y = NonZero(a)}"
    diagnosis = only_diagnosis(build(save(graph)))
    assert (diagnosis.nodes, diagnosis.count) == (["first", "second"], 2)


@pytest.mark.parametrize(
    ("inner", "signature"),
    [
        ("mine.Thing(x)", "custom-operator"),
        ("Det(x)", "operator-refused-outright"),
        ("MaxPool<kernel_shape = [2], dilations = [2]>(x)", "pooling-form-unsupported"),
    ],
)
def test_a_node_refused_inside_a_body_is_named_and_not_the_if(inner, signature, save):
    branches = f"then_branch = a() => (float[] p) {{[n] p = {inner}}}, else_branch = b() => (float[] q) {{q = Abs(x)}}"
    outcome = build(save(f"(float[1,4,4] x, bool c) => (float[] y) {{y = If(c)<{branches}>}}"))
    diagnosis = only_diagnosis(outcome)
    assert (diagnosis.signature, diagnosis.nodes) == (signature, ["n"]), outcome.log


def test_exactly_these_are_marked_as_reproduced():
    marked = {
        signature.id
        for signature in built_in_signatures()
        if signature.reproduced and signature.category.startswith(MODEL_CATEGORIES)
    }
    tested = {*NAMING_A_NODE, *WITHOUT_A_NODE, *WITH_A_PROFILE, *WITH_A_TEST_OF_THEIR_OWN}
    assert marked == tested - {"plugin-needs-gpu"}
