"""Computes one node on constant inputs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import onnx_ir as ir
import onnxruntime
from numpy.typing import NDArray

from trtbot.graph.rewrites.emitter import NotReplaceableError, require


def evaluate(node: ir.Node, arrays: Sequence[NDArray[Any] | None], opset: int) -> list[NDArray[Any]]:
    """Run the node in ONNX Runtime, so that the result is what the reference would have computed."""
    proto = ir.serde.serialize_node(node)
    proto.input[:] = ["" if array is None else f"input{index}" for index, array in enumerate(arrays)]
    proto.output[:] = [f"output{index}" for index in range(len(node.outputs))]
    weights = [
        onnx.numpy_helper.from_array(a, name) for name, a in zip(proto.input, arrays, strict=True) if a is not None
    ]
    outputs = [onnx.ValueInfoProto(name=name) for name in proto.output]
    graph = onnx.helper.make_graph([proto], "node", [], outputs, weights)
    model = onnx.helper.make_model_gen_version(graph, opset_imports=[onnx.helper.make_opsetid("", opset)])
    model.ir_version = max(model.ir_version, 4)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    try:
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        results = session.run(None, {})
    except Exception as error:  # ONNX Runtime's errors share no narrower base class
        raise NotReplaceableError from error
    require(all(isinstance(result, np.ndarray) for result in results))
    return list(results)
