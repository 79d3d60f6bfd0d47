import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from onnx.reference import ReferenceEvaluator

from tests.support.rewrites import (
    assert_preserved,
    assert_replaced,
    fed,
    floats,
    integers,
    one_node,
    parse,
    randoms,
    rewritten,
    run,
    seeded,
)
from trtbot.graph.rewrites.operators.recurrent import with_time_first

byte_types = st.sampled_from([np.uint8, np.int8])


def by_onnx(model, feed):
    return ReferenceEvaluator(model).run(None, feed)


@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@seeded
@given(
    randoms,
    st.sampled_from([("linear", 2), ("nearest", 2), ("cubic", 2), ("linear", 3), ("nearest", 3)]),
    st.integers(0, 1),
)
def test_grid_sample(padding, random, form, align_corners):
    mode, rank = form
    image = floats(random, 2, 3, *random.integers(2, 6, rank))
    grid = floats(random, 2, *random.integers(1, 4, rank), rank) * 1.5
    attributes = {"mode": mode, "padding_mode": padding, "align_corners": align_corners}
    assert_replaced(one_node("GridSample", [fed(image), fed(grid)], opset=20, dynamic=(0, 2), **attributes))


def test_grid_sample_keeps_its_own_layer_when_another_operator_is_at_fault():
    model, _ = one_node("GridSample", [fed(np.ones((1, 1, 2, 2), "f")), fed(np.ones((1, 2, 2, 2), "f"))])
    assert rewritten(model, "replace-operator", suspects=["NonZero"]) is None


@seeded
@given(randoms, *[st.integers(1, 2)] * 4, st.booleans())
def test_deform_conv(random, groups, offset_groups, stride, dilation, masked):
    rows, columns = (7 + 2 - 2 * dilation - 1) // stride + 1, 6 - 1
    operands = [fed(floats(random, 2, 4, 7, 6)), floats(random, 6, 4 // groups, 3, 2)]
    operands += [fed(floats(random, 2, offset_groups * 12, rows, columns)), floats(random, 6)]
    operands += [fed(floats(random, 2, offset_groups * 6, rows, columns))] if masked else []
    layout = {"strides": [stride, 1], "dilations": [dilation, 1], "pads": [1, 0, 1, 0]}
    assert_replaced(one_node("DeformConv", operands, opset=19, group=groups, offset_group=offset_groups, **layout))


@pytest.mark.parametrize(("op_type", "gates"), [("LSTM", 4), ("GRU", 3), ("RNN", 1)])
@seeded
@given(randoms, st.integers(1, 3), st.integers(1, 4))
def test_batch_first_layers(op_type, gates, random, batch, steps):
    operands = [fed(floats(random, batch, steps, 2)), floats(random, 1, gates * 3, 2), floats(random, 1, gates * 3, 3)]
    model, feed = one_node(op_type, operands, outputs=2, hidden_size=3, layout=1)
    new = assert_preserved(model, feed, "replace-operator", reference=by_onnx)
    assert with_time_first(new) is new
    assert len(with_time_first(model).graph.node) == len(new.graph.node)


def test_batch_first_states_continue_a_sequence():
    random = np.random.default_rng(0)
    steps, weights = floats(random, 2, 4, 2), [floats(random, 1, 12, 2), floats(random, 1, 12, 3), None, None]

    def lstm(sequence, *states):
        model, feed = one_node("LSTM", [fed(sequence), *weights, *map(fed, states)], 3, hidden_size=3, layout=1)
        return run(with_time_first(model), feed)

    _, *states = lstm(steps[:, :2])
    np.testing.assert_allclose(lstm(steps[:, 2:], *states)[0], lstm(steps)[0][:, 2:], atol=1e-6)


@st.composite
def pools(draw):
    rank = draw(st.integers(1, 2))

    def numbers(low, high, count=rank):
        return draw(st.lists(st.integers(low, high), min_size=count, max_size=count))

    attributes = {"kernel_shape": numbers(2, 3), "strides": numbers(1, 3), "dilations": numbers(2, 3)}
    attributes |= {"pads": numbers(0, 1, 2 * rank), "ceil_mode": draw(st.integers(0, 1))}
    return floats(draw(randoms), 2, 2, *numbers(8, 11)), attributes


@pytest.mark.parametrize(
    ("op_type", "outputs", "extra"),
    [
        ("AveragePool", 1, {}),
        ("AveragePool", 1, {"count_include_pad": 1, "ceil_mode": 0}),
        ("LpPool", 1, {"p": 3}),
        ("MaxPool", 1, {}),
        ("MaxPool", 2, {}),
        ("MaxPool", 2, {"storage_order": 1}),
    ],
)
@seeded
@given(pools())
def test_pools(op_type, outputs, extra, pool):
    image, attributes = pool
    tied = image.round()
    assert_replaced(one_node(op_type, [fed(tied)], outputs, opset=22, **attributes | extra))


@seeded
@given(randoms, st.integers(2, 3), st.sampled_from(["p, i", "p, i, shape"]))
def test_unpooling_with_dynamic_sizes(random, kernel, operands):
    window = f"<kernel_shape = [{kernel}, {kernel}], strides = [{kernel}, {kernel}]>"
    model = parse(f"""g (float[n,2,h,w] x) => (y) {{
        shape = Shape(x) p, i = MaxPool {window} (x) y = MaxUnpool {window} ({operands}) }}""")
    assert_preserved(model, {"x": floats(random, 2, 2, 6, 12)}, "replace-operator", ["MaxPool", "MaxUnpool"])


@seeded
@given(randoms, byte_types, st.booleans(), st.sampled_from([11, 13, 21]))
def test_asymmetric_quantization(random, dtype, per_channel, opset):
    shape = (3,) if per_channel and opset >= 13 else ()
    parameters = [np.asarray(random.uniform(0.01, 0.1, shape), "f"), integers(random, dtype, *shape) | 1]
    assert_replaced(one_node("QuantizeLinear", [fed(floats(random, 2, 3, 4) * 5), *parameters], opset=opset))
    assert_replaced(one_node("DequantizeLinear", [fed(integers(random, dtype, 2, 3, 4)), *parameters], opset=opset))


def test_symmetric_int8_stays_quantized():
    model = parse("""g (float[4] x) => (y) <float s = {0.1}, int8 z = {0}> {
        q = QuantizeLinear(x, s, z) y = DequantizeLinear(q, s, z) }""")
    assert rewritten(model, "replace-operator") is None


@seeded
@given(randoms, st.sampled_from([-9, 0, 9]), st.sampled_from([0, 1, 50]))
def test_dynamic_quantization(random, shift, scale):
    assert_replaced(one_node("DynamicQuantizeLinear", [fed((floats(random, 3, 9) + shift) * scale)], 3, opset=11))


@seeded
@given(randoms, byte_types, st.booleans())
def test_integer_layers(random, dtype, per_channel):
    def scale(*shape):
        return np.asarray(random.uniform(0.01, 0.02, shape), "f")

    zero, channels = integers(random, dtype), (4,) * per_channel
    rows, matrix = fed(integers(random, dtype, 2, 3, 5)), integers(random, dtype, 5, 4)
    image, kernel = fed(integers(random, dtype, 2, 3, 5, 5)), integers(random, dtype, 4, 3, 2, 2)
    pads, result = {"pads": [1, 0, 0, 1]}, [np.float32(0.5), zero]
    assert_replaced(one_node("MatMulInteger", [rows, matrix, zero, integers(random, dtype, *channels)]))
    assert_replaced(one_node("ConvInteger", [image, kernel, zero, zero], **pads))
    assert_replaced(one_node("QLinearMatMul", [rows, scale(), zero, matrix, scale(), zero, *result]))
    operands = [image, scale(), zero, kernel, scale(*channels), np.zeros(channels, dtype), *result]
    assert_replaced(one_node("QLinearConv", [*operands, np.arange(4, dtype=np.int32) * 900], **pads))


@seeded
@given(randoms, st.sampled_from(["linear", "cubic"]), st.integers(2, 14), st.booleans())
def test_antialiased_resize(random, mode, size, by_size):
    target = [None, np.array([2, 3, size, 4])] if by_size else [np.array([1, 1, size / 8, 0.5], "f")]
    operands = [fed(floats(random, 2, 3, 8, 9)), None, *target]
    assert_replaced(one_node("Resize", operands, opset=19, dynamic=() if by_size else (0,), mode=mode, antialias=1))


def test_antialiased_resize_with_a_size_taken_from_a_dynamic_batch():
    model = parse(
        """g (float[n,3,8,8] x) => (y) <int64[2] size = {4, 3}> {
        lead = Shape <end = 2> (x) sizes = Concat <axis = 0> (lead, size)
        y = Resize <mode = "linear", antialias = 1> (x, , , sizes) }""",
        opset=18,
    )
    assert_preserved(model, {"x": floats(np.random.default_rng(0), 2, 3, 8, 8)}, "replace-operator", ["Resize"])


@seeded
@given(
    randoms, st.integers(1, 2), st.integers(1, 2), st.integers(0, 1), st.integers(0, 1), st.sampled_from([None, 4, 9])
)
def test_dft(random, axis, parts, inverse, onesided, length):
    assume(not (onesided and (inverse or parts == 2)))
    operands = [fed(floats(random, 2, 6, 5, parts)), None if length is None else np.array(length)]
    options = {"inverse": inverse, "onesided": onesided}
    assert_replaced(one_node("DFT", operands, axis=axis, **options), reference=by_onnx)
    assert_replaced(one_node("DFT", [*operands, np.array(axis)], opset=20, **options), reference=by_onnx)


@seeded
@given(randoms, st.integers(1, 5), st.sampled_from([6, 8]), st.integers(0, 1), st.sampled_from([(2, 30, 1), (2, 30)]))
def test_stft(random, step, length, onesided, shape):
    operands = [fed(floats(random, *shape)), np.array(step), floats(random, length)]
    assert_replaced(one_node("STFT", operands, dynamic=(0, 1), onesided=onesided))


@seeded
@given(randoms, st.integers(1, 3), st.integers(1, 2), st.integers(0, 1))
def test_col2im(random, stride, dilation, pad):
    blocks = ((7 + 2 * pad - dilation - 1) // stride + 1) * (6 - 2)
    operands = [fed(floats(random, 2, 3 * 6, blocks)), np.array([7, 6]), np.array([2, 3])]
    layout = {"strides": [stride, 1], "dilations": [dilation, 1], "pads": [pad, 0, pad, 0]}
    assert_replaced(one_node("Col2Im", operands, opset=18, **layout))


@pytest.mark.parametrize("op_type", ["BitwiseAnd", "BitwiseOr", "BitwiseXor", "BitwiseNot"])
@seeded
@given(randoms, st.sampled_from([np.int32, np.int64]))
def test_bitwise_operators(op_type, random, dtype):
    operands = [fed(integers(random, dtype, 3, 4)), fed(integers(random, dtype, 4))]
    assert_replaced(one_node(op_type, operands[: 1 if op_type == "BitwiseNot" else 2], opset=18))


@seeded
@given(randoms)
def test_floored_float_remainder(random):
    operands = floats(random, 9) * 9, np.append(floats(random, 7), np.array([np.inf, -np.inf], "f"))
    model, feed = one_node("Mod", [*map(fed, operands)])
    assert_preserved(model, feed, "replace-operator", reference=lambda *_: [np.mod(*operands)])


@seeded
@given(randoms, st.integers(0, 2))
def test_batch_normalization_in_training_mode(random, spatial):
    operands = [fed(floats(random, 4, 3, *[2] * spatial)), *(fed(np.abs(floats(random, 3))) for _ in range(4))]
    assert_replaced(one_node("BatchNormalization", operands, 3, training_mode=1, momentum=0.8), reference=by_onnx)


@seeded
@given(randoms, st.integers(1, 4))
def test_determinant(random, size):
    assert_replaced(one_node("Det", [fed(floats(random, 2, size, size))]))


@seeded
@given(randoms, st.sampled_from(["<axis = 1, keepdims = 0> (x)", "<axis = 1> (x, two)"]), st.integers(-2, 1))
def test_sequences(random, split, position):
    model = parse(f"""g (float[n,4] x) => (y) <int64 at = {{{position}}}, int64 two = {{2}}> {{
        pieces = SplitToSequence {split} piece = SequenceAt(pieces, at) negative = Neg(piece)
        one = SequenceConstruct(piece) both = SequenceInsert(one, negative)
        y = ConcatFromSequence <axis = 0, new_axis = 1> (both) }}""")
    gone = ["SplitToSequence", "SequenceAt", "SequenceConstruct", "SequenceInsert", "ConcatFromSequence"]
    assert_preserved(model, {"x": floats(random, 3, 4)}, "replace-operator", gone)


@seeded
@given(randoms, st.sampled_from(["add", "mul", "max", "min"]), st.sampled_from([0, 1, -1]))
def test_scatters_that_combine(random, reduction, axis):
    data = fed(floats(random, 3, 3, 3))
    shape = [5 if at == axis % 3 else 3 for at in range(3)]
    operands = [data, fed(random.integers(-3, 3, shape)), fed(floats(random, *shape))]
    assert_replaced(
        one_node("ScatterElements", operands, opset=18, dynamic=(axis % 3,), axis=axis, reduction=reduction)
    )
    depth = axis % 3 + 1
    operands = [data, fed(random.integers(-3, 3, (2, 4, depth))), fed(floats(random, 2, 4, *[3] * (3 - depth)))]
    assert_replaced(one_node("ScatterND", operands, reduction="add"))


@seeded
@given(randoms, st.sampled_from(["LEFT", "RIGHT"]), st.sampled_from([np.uint8, np.uint32]))
def test_bit_shift(random, direction, dtype):
    operands = [fed(integers(random, dtype, 2, 8)), np.arange(8, dtype=dtype)]
    assert_replaced(one_node("BitShift", operands, direction=direction))


@seeded
@given(randoms, st.sampled_from(["ReduceMax", "ReduceMin"]))
def test_forms_that_only_need_another_type_or_rank(random, reduction):
    flags = fed(random.random((4, 2)) < 0.5)
    assert_preserved(*one_node(reduction, [flags, np.array([1])], opset=20), "replace-operator")
    assert_preserved(*one_node("MatMul", [fed(floats(random, 4)), floats(random, 2, 4, 3)]), "replace-operator")


@seeded
@given(randoms, st.integers(2, 3), st.integers(0, 1), st.integers(1, 2))
def test_affine_grid(random, rank, align_corners, batch):
    operands = [fed(floats(random, batch, rank, rank + 1)), fed([batch, 3, *random.integers(2, 5, rank)])]
    assert_replaced(one_node("AffineGrid", operands, opset=20, align_corners=align_corners))


@pytest.mark.parametrize("opset", [17, 18])
@pytest.mark.parametrize("span", [{"start": 1}, {"end": -1}, {"start": -2, "end": 9}, {"start": 2, "end": 1}])
def test_for_tensorrt_8_a_range_of_a_shape_is_sliced(opset, span):
    model, feed = one_node("Shape", [fed(np.ones((2, 3, 4), "f"))], opset=opset, **span)
    shape, _ = assert_preserved(model, feed, "opset-17").graph.node
    assert (shape.op_type, list(shape.attribute)) == ("Shape", [])
