"""Builds small models, rewrites them, and checks that ONNX Runtime computes the same before and after."""

import numpy as np
import onnx
import onnxruntime
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from onnx import helper, numpy_helper

from trtbot.graph.rewrites.registry import rewrite_model

seeded = settings(max_examples=10, derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck])
randoms = st.integers(0, 2**32).map(np.random.default_rng)


def floats(random, *shape):
    return random.standard_normal(shape).astype(np.float32)


def integers(random, dtype, *shape):
    return np.asarray(random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True))


def fed(array):
    """Marks an operand of `one_node` as a graph input. The others become weights."""
    return (np.asarray(array),)


def one_node(op_type, operands, outputs=1, opset=17, domain="", dynamic=(0,), **attributes):
    """Return a model and its feed. The `dynamic` axes of the first operand are left unnamed."""
    names = ["" if operand is None else f"in{index}" for index, operand in enumerate(operands)]
    feed = {name: operand[0] for name, operand in zip(names, operands, strict=True) if isinstance(operand, tuple)}
    inputs = [
        helper.make_tensor_value_info(
            name,
            helper.np_dtype_to_tensor_dtype(array.dtype),
            [f"n{axis}" if name == "in0" and axis in dynamic else size for axis, size in enumerate(array.shape)],
        )
        for name, array in feed.items()
    ]
    weights = [
        numpy_helper.from_array(np.asarray(operand), name)
        for name, operand in zip(names, operands, strict=True)
        if name and name not in feed
    ]
    results = [f"out{index}" for index in range(outputs)] if isinstance(outputs, int) else outputs
    node = helper.make_node(op_type, names, results, domain=domain, **attributes)
    graph = helper.make_graph(
        [node], "g", inputs, [onnx.ValueInfoProto(name=name) for name in results if name], weights
    )
    imports = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=imports, ir_version=10), feed


def parse(graph, opset=17, ir_version=10):
    imports = f'["": {opset}, "local": 1, "com.microsoft": 1]'
    return onnx.parser.parse_model(f"<ir_version: {ir_version}, opset_import: {imports}>\n{graph}")


def run(model, feed):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    types = {value.name: value.type.tensor_type.elem_type for value in model.graph.input}
    return session.run(None, {name: x.astype(helper.tensor_dtype_to_np_dtype(types[name])) for name, x in feed.items()})


def rewritten(model, rewrite, suspects=()):
    """Return the rewritten model, or None if the rewrite leaves it alone."""
    result = rewrite_model(onnx.ModelProto.FromString(model.SerializeToString()), rewrite, suspects)
    return result and result[0]


def operators(model):
    return [node.op_type for node in model.graph.node]


def assert_preserved(model, feed, rewrite, gone=(), suspects=(), reference=run):
    """Check that the rewrite removes the `gone` operators and keeps the outputs. Return the new model."""
    new = rewritten(model, rewrite, suspects)
    assert new is not None
    assert not set(gone) & set(operators(new))
    assert [value.name for value in new.graph.output] == [value.name for value in model.graph.output]
    for actual, expected in zip(run(new, feed), reference(model, feed), strict=True):
        assert actual.shape == expected.shape
        if expected.dtype.kind == "f":
            scale = np.abs(expected[np.isfinite(expected)]).max(initial=1)
            np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=2e-5 * scale)
        else:
            np.testing.assert_array_equal(actual, expected)
    return new


def assert_replaced(case, rewrite="replace-operator", **options):
    model, feed = case
    return assert_preserved(model, feed, rewrite, gone=operators(model), **options)
