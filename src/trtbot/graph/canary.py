"""The smallest model that makes TensorRT load its kernels. Every release and every GPU can build it."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper


def write_canary(path: Path) -> None:
    filters = np.random.default_rng(0).normal(0, 0.2, (16, 16, 3, 3)).astype(np.float32)
    shape = [1, 16, 32, 32]
    graph = helper.make_graph(
        [helper.make_node("Conv", ["image", "filters"], ["features"], name="canary", pads=[1, 1, 1, 1])],
        "canary",
        [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, shape)],
        [numpy_helper.from_array(filters, "filters")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7), path)
