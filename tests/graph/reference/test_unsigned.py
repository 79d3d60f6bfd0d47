import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from trtbot.graph.reference.onnx_runtime import Runtime
from trtbot.graph.reference.unsigned import make_weights_unsigned

# Two products of 255 and 127 do not fit 16 bits, so an x86 processor without VNNI gets most of these wrong.
TOTAL = 8 * 255 * 127
CONSTANTS = {
    "bytes": np.full((1, 8), 255, np.uint8),
    "floats": np.full((1, 8), 255, np.float32),
    "image": np.full((1, 8, 1, 1), 255, np.uint8),
    "signed": np.full((1, 8), 127, np.int8),
    "matrix": np.full((8, 1), 127, np.int8),
    "kernel": np.full((1, 8, 1, 1), 127, np.int8),
    "one": np.float32(1),
    "step": np.float32(TOTAL / 200),
    "u0": np.uint8(0),
    "s0": np.int8(0),
    "s2": np.int8(-2),
}
BRANCH = "g () => (int32[1,1] p) { p = MatMulInteger(bytes, matrix) }"


def model_of(node):
    header = '<ir_version: 9, opset_import: ["" : 17, "com.microsoft" : 1]>'
    model = onnx.parser.parse_model(f"{header} g () => (float y) {{ r = {node}  y = Cast<to = 1>(r) }}")
    model.graph.output[0].CopyFrom(helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, None))
    model.graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in CONSTANTS.items())
    model.graph.initializer.append(numpy_helper.from_array(np.bool_(True), "yes"))
    return model


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        ("MatMulInteger(bytes, matrix)", TOTAL),
        ("MatMulInteger(bytes, matrix, u0, s2)", 8 * 255 * 129),
        ("MatMulInteger(signed, matrix)", 8 * 127 * 127),
        ("ConvInteger(image, kernel)", TOTAL),
        ("QLinearMatMul(bytes, one, u0, matrix, one, s0, step, u0)", 200),
        ("QLinearConv(image, one, u0, kernel, one, s0, step, u0)", 200),
        ("com.microsoft.QGemm(bytes, one, u0, matrix, one, s0)", TOTAL),
        ("com.microsoft.MatMulIntegerToFloat(bytes, matrix, one, one)", TOTAL),
        ("com.microsoft.DynamicQuantizeMatMul(floats, matrix, one)", TOTAL),
        (f"If(yes) <then_branch = {BRANCH}, else_branch = {BRANCH}>", TOTAL),
    ],
)
def test_integer_products_are_exact_on_any_processor(tmp_path, node, expected):
    make_weights_unsigned(model := model_of(node))
    assert Runtime(tmp_path / "model.onnx", model=model).run({})["y"].item() == expected
