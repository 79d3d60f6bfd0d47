import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.rewrites import assert_preserved, fed, floats, integers, one_node, parse, randoms, rewritten, seeded

opsets = st.sampled_from([12, 17, 20])
flags = st.integers(0, 1)


def assert_decomposed(op_type, operands, domain="com.microsoft", **options):
    new = assert_preserved(*one_node(op_type, operands, domain=domain, **options), "decompose-contrib")
    assert not any(node.domain for node in new.graph.node)
    assert [entry.domain for entry in new.opset_import] == [""]


@pytest.mark.parametrize(
    ("op_type", "biased"), [("Gelu", 0), ("BiasGelu", 1), ("FastGelu", 0), ("FastGelu", 1), ("QuickGelu", 0)]
)
@seeded
@given(randoms, opsets)
def test_activations(op_type, biased, random, opset):
    assert_decomposed(op_type, [fed(floats(random, 2, 5) * 3)] + [floats(random, 5)] * biased, opset=opset)


@seeded
@given(randoms, flags, flags, flags, flags)
def test_fused_matmul(random, a, b, batch_a, batch_b):
    options = {"transA": a, "transB": b, "transBatchA": batch_a, "transBatchB": batch_b}
    assert_decomposed("FusedMatMul", [fed(floats(random, 3, 3, 3)), fed(floats(random, 3, 3, 3))], alpha=0.3, **options)


@seeded
@given(
    randoms, st.sampled_from([("Relu", None), ("LeakyRelu", [0.2]), ("Clip", [0.0, 1.0]), ("HardSigmoid", [0.3, 0.4])])
)
def test_fused_layers(random, activation):
    name, parameters = activation
    operands = [fed(floats(random, 1, 2, 4, 4)), floats(random, 3, 2, 3, 3), floats(random, 3)]
    assert_decomposed("FusedConv", operands, activation=name, activation_params=parameters, pads=[1] * 4)
    operands = [fed(floats(random, 2, 4)), floats(random, 3, 4), floats(random, 3)]
    assert_decomposed("FusedGemm", operands, transB=1, activation="LeakyRelu", activation_alpha=0.2)


@seeded
@given(randoms, opsets, st.integers(0, 2))
def test_layer_norms(random, opset, optional):
    value, skip, vectors = fed(floats(random, 2, 3, 8)), fed(floats(random, 2, 3, 8)), list(floats(random, 3, 8))
    with_sum = ["out", "", "", "sum"]
    assert_decomposed("SkipLayerNormalization", [value, skip, *vectors[: 1 + optional]], outputs=with_sum, opset=opset)
    assert_decomposed("SkipSimplifiedLayerNormalization", [value, skip, *vectors[: optional or 1]], epsilon=0.1)
    assert_decomposed("SimplifiedLayerNormalization", [value, vectors[0]], domain="", opset=opset)
    assert_decomposed("LayerNormalization", [value, *vectors[:2]], domain="", opset=12)


@seeded
@given(randoms, st.booleans())
def test_embeddings(random, segmented):
    tokens, segments = fed(random.integers(0, 9, (2, 4), np.int32)), fed(random.integers(0, 2, (2, 4), np.int32))
    mask = fed((np.arange(4) < random.integers(1, 5, (2, 1))).astype(np.int32))
    tables = [floats(random, 9, 8), floats(random, 6, 8), floats(random, 2, 8) if segmented else None]
    operands = [tokens, segments if segmented else None, *tables, *floats(random, 2, 8), mask]
    assert_decomposed("EmbedLayerNormalization", operands, outputs=2, dynamic=(0, 1))


@seeded
@given(randoms, st.sampled_from([None, 1, 2, 3]), flags, st.booleans())
def test_attention(random, mask_rank, causal, biased):
    lengths = random.integers(1, 5, 2, np.int32)
    flags = (np.arange(4) < lengths[:, None]).astype(np.int32)
    mask = {None: None, 1: fed(lengths), 2: fed(flags), 3: fed(np.repeat(flags[:, None], 4, axis=1))}[mask_rank]
    bias = fed(floats(random, 2, 2, 4, 4)) if biased else None
    operands = [fed(floats(random, 2, 4, 8)), floats(random, 8, 24) / 2, floats(random, 24), mask, None, bias]
    assert_decomposed("Attention", operands, num_heads=2, unidirectional=causal, dynamic=(0, 1))
    operands = [*map(fed, floats(random, 3, 2, 4, 8)), floats(random, 24), mask, bias]
    assert_decomposed("MultiHeadAttention", operands, num_heads=2, unidirectional=causal)


@seeded
@given(randoms, flags, st.sampled_from([(2, 3, 16), (2, 2, 3, 8)]), st.booleans())
def test_rotary_embedding(random, interleaved, shape, partial):
    options = {"rotary_embedding_dim": 4, "num_heads": 2} if partial else {}
    operands = [
        fed(floats(random, *shape)),
        fed(random.integers(0, 5, (2, 3))),
        *floats(random, 2, 5, 2 if partial else 4),
    ]
    assert_decomposed("RotaryEmbedding", operands, interleaved=interleaved, **options)


@seeded
@given(randoms, st.sampled_from([(), (4,)]))
def test_quantized_products(random, columns):
    matrix, zero = integers(random, np.uint8, 5, 4), integers(random, np.uint8, *columns)
    scale, bias = np.asarray(random.uniform(0.01, 0.1, columns), "f"), floats(random, 4)
    assert_decomposed("DynamicQuantizeMatMul", [fed(floats(random, 3, 5)), matrix, scale, zero, bias])
    operands = [fed(integers(random, np.uint8, 3, 5)), matrix, np.float32(0.1), scale, np.uint8(7), zero, bias]
    assert_decomposed("MatMulIntegerToFloat", operands)


@seeded
@given(randoms, st.booleans())
def test_four_bit_weights(random, asymmetric):
    operands = [fed(floats(random, 2, 40)), integers(random, np.uint8, 5, 3, 8), floats(random, 15)]
    operands += [integers(random, np.uint8, 10)] if asymmetric else []
    assert_decomposed("MatMulNBits", operands, K=40, N=5, bits=4, block_size=16)


def test_types_reach_a_node_behind_another_contrib_node():
    model = parse("""g (float[n,4] x) => (y) {
        a = com.microsoft.Gelu(x) b = Neg(a) y = com.microsoft.FusedMatMul <transB = 1> (b, b) }""")
    assert_preserved(model, {"x": floats(np.random.default_rng(0), 3, 4)}, "decompose-contrib", ["Gelu", "FusedMatMul"])


def test_a_standard_operator_with_the_same_name_is_left_alone():
    assert rewritten(parse("g (float[4] x) => (y) { y = Gelu(x) }", opset=20), "decompose-contrib") is None


@seeded
@given(randoms, st.integers(2, 4))
def test_inverse(random, size):
    assert_decomposed("Inverse", [fed(floats(random, 2, size, size) + 5 * np.eye(size, dtype="f"))])
