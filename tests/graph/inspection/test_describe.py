import onnx
import pytest
from onnx import helper

from tests.support.diagnosis import graph_facts
from trtbot.graph.inspection.describe import describe_graph

DYNAMO_STACK = """File "/src/train.py", line 9, in forward
    return self.block(x)
  File "/src/net/model.py", line 42, in forward
    return self.act(x)
  File "/lib/site-packages/torch/nn/modules/activation.py", line 133, in forward"""
SCRIPT_STACK = "/lib/torch/nn/functional.py(1457): relu\nC:\\src\\model.py(42): forward\n/src/train.py(9): main"


def test_describes_types_constants_attributes_and_subgraphs():
    graph = graph_facts("""(float16[N,3] x, bool c) => (float16[] y) <int64[1] axes = {0}> {
        [sum] s = ReduceSum<keepdims = 0>(x, axes)
        y = If(c)<then_branch = a() => (float16[3] p) {[inner] p = Relu(s)}, else_branch = b() => (float16[3] s) {}>
    }""")
    assert (graph.opset, [node.name for node in graph.nodes]) == (17, ["sum", "node_of_y", "inner"])
    total = graph.nodes[0]
    assert [(tensor.type, tensor.constant) for tensor in total.inputs] == [("float16", False), ("int64", True)]
    assert total.attributes == {"keepdims": "0"}


@pytest.mark.parametrize(
    ("name", "doc_string", "metadata", "module", "source"),
    [
        (
            "relu",
            "",
            {"name_scopes": "['', 'block', 'block.act', 'relu']", "stack_trace": DYNAMO_STACK},
            "block.act",
            "model.py:42",
        ),
        ("/layer1/layer1.0/act/Relu", SCRIPT_STACK, {}, "layer1.0.act", "model.py:42"),
        ("Relu_3", "", {"name_scopes": "[[[ not a list"}, None, None),
    ],
)
def test_reads_where_the_exporter_says_a_node_came_from(tmp_path, name, doc_string, metadata, module, source):
    node = helper.make_node("Relu", ["x"], ["y"], name=name, doc_string=doc_string)
    helper.set_metadata_props(node, {f"pkg.torch.onnx.{key}": value for key, value in metadata.items()})
    x, y = (helper.make_tensor_value_info(port, onnx.TensorProto.FLOAT, [1]) for port in "xy")
    onnx.save(helper.make_model(helper.make_graph([node], "g", [x], [y])), tmp_path / "model.onnx")
    (described,) = describe_graph(tmp_path / "model.onnx").nodes
    assert (described.module, described.source) == (module, source)
