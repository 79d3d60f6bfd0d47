import pytest

from tests.support.diagnosis import findings, graph_facts
from trtbot.diagnosis.node_names import GraphIndex
from trtbot.diagnosis.operators import operator_kind
from trtbot.model.graph_facts import NodeFacts

GRAPH = graph_facts("""(float[1,1,2,2] x) => (float[] y) <float[1,1,1,1] "stem.weight" = {1}> {
    ["/stem/Conv"] a = Conv(x, "stem.weight")  ["/stem/Sigmoid"] b = Sigmoid(a)  ["/stem/Mul"] y = Mul(a, b)
}""")


@pytest.mark.parametrize(
    ("layer", "nodes"),
    [
        ("/stem/Conv", ["Conv"]),
        ("/stem/Conv + PWN(PWN(/stem/Sigmoid), /stem/Mul)", ["Conv", "Sigmoid", "Mul"]),
        ("/stem/Conv || /stem/Mul.", ["Conv", "Mul"]),
        ("{ForeignNode[stem.weight + ONNXTRT_Broadcast_8.../stem/Mul_12]}", ["Conv", "Mul"]),
        ("{ForeignNode[(Unnamed Layer* 3) [Shuffle]...y_castOut]}", ["Mul"]),
        ("(Unnamed Layer* 3) [Shuffle]", []),
    ],
)
def test_maps_a_fused_layer_back_to_its_nodes(layer, nodes):
    assert [node.name for node in GraphIndex(GRAPH).of_layer(layer)] == [f"/stem/{name}" for name in nodes]


def test_without_a_graph_the_names_are_the_logs():
    assert [node.name for node in GraphIndex(None).of_layer("{ForeignNode[a/Add + ONNXTRT_Broadcast...b/Mul]}")] == [
        "a/Add",
        "b/Mul",
    ]


def test_a_cause_logged_for_a_tactic_gets_the_node_and_its_module_from_the_follow_on_error():
    log = """[E] Skipping tactic 0x0 due to exception MyelinCheckException: a.cpp:1: CHECK(x) failed.
[E] Error Code 10: Internal Error (Could not find any implementation for node {ForeignNode[/stem/Mul]}.)"""
    (diagnosis,) = findings(log, graph=GRAPH).diagnoses
    assert (diagnosis.category, diagnosis.nodes) == ("compiler-bug", ["/stem/Mul"])
    assert [(origin.op_type, origin.module) for origin in diagnosis.origins] == [("Mul", "stem")]


@pytest.mark.parametrize(
    ("op_type", "domain", "kind"),
    [
        ("Attention", None, "standard"),
        ("Attention", "com.microsoft", "contrib"),
        ("FastGelu", None, "contrib"),
        ("RoiAlign", "mmcv", "custom"),
        ("EfficientNMS_TRT", "TRT", "bundled"),
        ("LabelEncoder", "ai.onnx.ml", "standard"),
        ("Blur", "", "custom"),
        ("", None, None),
    ],
)
def test_tells_where_an_operator_comes_from(op_type, domain, kind):
    assert operator_kind(NodeFacts(name="n", op_type=op_type, domain=domain)) == kind
