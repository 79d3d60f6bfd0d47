import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.rewrites import (
    assert_preserved,
    assert_replaced,
    fed,
    floats,
    integers,
    one_node,
    operators,
    parse,
    randoms,
    rewritten,
    run,
    seeded,
)
from trtbot.graph.rewrites.registry import REWRITES, rewrite_file

narrow_types = st.sampled_from([np.int8, np.uint8, np.int16, np.uint16, np.uint32])


@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_rewrite_with_nothing_to_do_writes_nothing(rewrite, tmp_path):
    onnx.save(parse("g (float[n,4] x) => (float[n,4] y) { y = Relu(x) }"), tmp_path / "a.onnx")
    assert rewrite_file(tmp_path / "a.onnx", tmp_path / "b.onnx", rewrite, []) is None
    assert not (tmp_path / "b.onnx").exists()


@seeded
@given(randoms, st.integers(1, 5))
def test_folding_takes_fixed_dimensions_and_leaves_dynamic_ones(random, batch):
    model = parse("""g (float[n,2,3] x) => (y) <int64[1] first = {0}, int64[1] second = {1}, float[1,2,3] same> {
        same = Neg(x) shape = Shape(same) n = Gather(shape, first) two = Gather(shape, second)
        sum = ReduceSum(same, two) count = Cast <to = 1> (n) y = Div(sum, count) }""")
    new = assert_preserved(model, {"x": floats(random, batch, 2, 3)}, "fold-constants")
    assert operators(new).count("Gather") == 1


@seeded
@given(randoms, st.integers(1, 2))
def test_folding_picks_the_branch_that_a_fixed_shape_decides(random, width):
    model = parse(f"""g (float[n,{width}] x) => (y) <int64[1] one = {{1}}> {{
        size = Shape <start = 1> (x) is_one = Equal(size, one)
        y = If(is_one) <then_branch = a () => (t) <int64[1] flat = {{-1}}> {{ t = Reshape(x, flat) }},
                        else_branch = b () => (t) {{ t = Neg(x) }}> }}""")
    assert_preserved(model, {"x": floats(random, 3, width)}, "fold-constants", ["If"])


@pytest.mark.parametrize(
    "graph",
    [
        "g (float[2,3] x, int64[1] axes) => (y) { y = ReduceSum(x, axes) }",
        "g (float[2] x, float[1] gain = {2}) => (y) { twice = Add(gain, gain) y = Mul(x, twice) }",
        "g (float[2] x) => (y) <float[2] w = {1, 2}> { noise = RandomNormalLike(w) y = Add(x, noise) }",
        "g (float[1] x) => (y) <int64[2] s = {9000, 9000}> { big = ConstantOfShape(s) y = Add(x, big) }",
        "g (float[-1] x) => (y) <int64[2] pads = {2, 2}> { padded = Pad(x, pads) y = Shape(padded) }",
    ],
    ids=["input", "input with a default", "random", "huge", "size written as -1"],
)
def test_folding_freezes_nothing_that_can_change(graph):
    assert rewritten(parse(graph), "fold-constants") is None


def test_folding_reads_the_weights_that_old_files_list_as_inputs():
    model = parse("g (float[2] x, float[1] w = {2}) => (y) { v = Neg(w) y = Mul(x, v) }", opset=8, ir_version=3)
    assert_preserved(model, {"x": np.ones(2, "f")}, "fold-constants", ["Neg"])


def test_a_constant_cast_like_an_input_is_folded():
    model = parse("g (float[2] x) => (y) <int64 n = {3}> { three = CastLike(n, x) y = Mul(x, three) }")
    assert_preserved(model, {"x": np.ones(2, "f")}, "fold-constants", ["CastLike"])


def test_an_empty_input_is_a_constant():
    case = one_node("ReduceSum", [fed(np.ones((2, 3), "f")), fed(np.zeros(0, np.int64))])
    assert "in1" not in assert_preserved(*case, "fold-constants").graph.node[0].input


@seeded
@given(randoms, st.sampled_from([17, 18, 21]), st.sampled_from([["y"], ["y", "", "spread"], ["y", "mean", "spread"]]))
def test_function_bodies(random, opset, outputs):
    operands = [fed(floats(random, 2, 3, 4)), floats(random, 4)]
    assert_replaced(one_node("LayerNormalization", operands, outputs, opset=opset), "inline-functions")


@seeded
@given(randoms, st.sampled_from([2, 4]), st.integers(0, 1))
def test_attention_body(random, key_heads, causal):
    operands = [fed(floats(random, 2, 4, 3, 8)), *map(fed, floats(random, 2, 2, key_heads, 3, 8))]
    assert_replaced(one_node("Attention", operands, opset=23, is_causal=causal), "inline-functions")


def test_only_the_suspects_and_local_functions_are_inlined():
    model = parse(
        """g (float[4] x) => (y) { a = Mish(x) b = Gelu(a) y = local.Twice(b) }
        <domain: "local", opset_import: ["": 20]> Twice (a) => (b) { b = Add(a, a) }""",
        opset=20,
    )
    new = assert_preserved(model, {"x": np.arange(4.0)}, "inline-functions", ["Mish", "Twice"], suspects=["Mish"])
    assert "Gelu" in operators(new)


@seeded
@given(randoms, st.sampled_from([17, 19]), st.sampled_from(["linear", "cubic", "nearest"]))
def test_lowering_the_opset(random, target, mode):
    model = parse(
        f"""g (float[n,2,4,4] x, float[n,3,3,2] grid) => (y) <int64[1] axes = {{2}}> {{
        sampled = GridSample <mode = "{mode}"> (x, grid) active = Gelu(sampled)
        a, b = Split <axis = 1, num_outputs = 2> (active) c = Sub(a, b) y = ReduceMean(c, axes) }}""",
        opset=21,
    )
    new = assert_preserved(
        model, {"x": floats(random, 2, 2, 4, 4), "grid": floats(random, 2, 3, 3, 2)}, f"opset-{target}"
    )
    assert new.opset_import[0].version == target
    assert ("Gelu" in operators(new), "GridSample" in operators(new)) == (False, True)


def test_a_form_that_the_older_opset_lacks_is_not_lowered():
    model, _ = one_node("AveragePool", [fed(np.ones((1, 1, 9), "f"))], opset=19, kernel_shape=[2], dilations=[2])
    assert rewritten(model, "opset-17") is None


@seeded
@given(randoms, st.integers(7, 12))
def test_raising_the_opset(random, opset):
    assert_preserved(*one_node("Softmax", [fed(floats(random, 2, 3, 4))], opset=opset, axis=1), "raise-opset")
    assert_preserved(
        *one_node("MatMul", [fed(floats(random, 2, 30)), floats(random, 30, 30)], opset=opset), "raise-opset"
    )


@seeded
@given(randoms, st.permutations(["a = Neg(x)", "b = Exp(a)", "c = Add(a, b)"]))
def test_sorting(random, nodes):
    model = parse(f"g (float[3] x) => (y) {{ y = Abs(c) {' '.join(nodes)} }}")
    assert operators(assert_preserved(model, {"x": floats(random, 3)}, "sort-nodes")) == ["Neg", "Exp", "Add", "Abs"]


@seeded
@given(randoms)
def test_only_unused_outputs_are_dropped(random):
    model = parse("""g (float[1,1,4] x, float[3] w) => (y, mean) {
        p, where = MaxPool <kernel_shape = [2]> (x) y, mean, spread = LayerNormalization(p, w) }""")
    new = assert_preserved(model, {"x": floats(random, 1, 1, 4), "w": floats(random, 3)}, "drop-optional-outputs")
    assert [len(node.output) for node in new.graph.node] == [1, 2]


@pytest.mark.parametrize("op_type", ["Add", "Sub", "Mul", "Div", "Mod", "Greater", "Equal"])
@seeded
@given(randoms, narrow_types)
def test_wider_integers_wrap_as_the_narrow_ones_did(op_type, random, dtype):
    operands = [fed(integers(random, dtype, 9)), fed(integers(random, dtype, 9) | 1)]
    assert_preserved(*one_node(op_type, operands, opset=19), "cast-types")


@seeded
@given(randoms, narrow_types, narrow_types)
def test_casts_between_integers_wrap(random, source, target):
    to = onnx.helper.np_dtype_to_tensor_dtype(np.dtype(target))
    assert_preserved(*one_node("Cast", [fed(integers(random, source, 9))], to=to), "cast-types")


def test_bytes_stay_at_the_edges_and_nowhere_else():
    model = parse("""g (uint8[1,2,2,3] x) => (uint8[1,3,1,1] y) {
        t = Transpose <perm = [0, 3, 1, 2]> (x) y = MaxPool <kernel_shape = [2, 2]> (t) }""")
    feed = {"x": integers(np.random.default_rng(0), np.uint8, 1, 2, 2, 3)}
    new = assert_preserved(model, feed, "cast-types")
    assert run(new, feed)[0].dtype == np.uint8
    assert rewritten(new, "cast-types") is None
    assert onnx.TensorProto.UINT8 not in {value.type.tensor_type.elem_type for value in new.graph.value_info}
