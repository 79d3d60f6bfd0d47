import pytest

from trtbot import check, diagnose
from trtbot.diagnosis.releases.platforms import parse_release
from trtbot.diagnosis.releases.refusals import predict
from trtbot.errors import UsageError
from trtbot.graph.inspection.describe import describe_text
from trtbot.render.summary import sentences

HEADER = '<ir_version: 9, opset_import: ["" : 20]> '
BUG = "[E] Error[9]: Skipping tactic 0x0 due to exception No Myelin Error exists\n"
NO_LAYERNORM = "[E] [TRT] No importer registered for op: LayerNormalization\n"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("10.3", "TensorRT 10.3"),
        ("TensorRT 10.10.0", "TensorRT 10.10"),
        ("tensorrt-cu12==10.3.*", "TensorRT 10.3"),
        ("rtx-1.4", "TensorRT-RTX 1.4"),
        ("tensorrt-rtx==1.4.0.76", "TensorRT-RTX 1.4"),
        ("JetPack 5.1.2", "JetPack 5.1 (TensorRT 8.5)"),
        ("jetpack-6", "JetPack 6.2 (TensorRT 10.3)"),
        ("deepstream-6.1", "DeepStream 6.1 (TensorRT 8.2)"),
        ("deepstream-6.1.1", "DeepStream 6.1.1 (TensorRT 8.4)"),
    ],
)
def test_a_release_is_read_as_people_write_it(text, title):
    assert parse_release(text).title == title


@pytest.mark.parametrize("text", ["jetpack-3", "orin", "6.2", "", "rtx-10.3"])
def test_an_unknown_release_is_refused(text):
    with pytest.raises(UsageError, match="not a release that trtbot knows"):
        parse_release(text)


def advice(log):
    return " ".join(fix.summary for fix in diagnose(log).diagnoses[0].fixes)


def test_a_known_bug_names_the_release_that_ships_it_and_one_that_the_board_runs():
    said = advice(f"[I] Selected Device: Orin\n[I] TensorRT version: 10.3.0\n{BUG}")
    assert said.startswith("TensorRT 10.3, which JetPack 6.2 ships, has this bug")
    assert "10.8 does not: upgrade to JetPack 7.2 (TensorRT 10.16)" in said
    assert "has this bug" not in advice(f"[I] TensorRT version: 10.9.0\n{BUG}")


@pytest.mark.parametrize(
    ("machine", "route"),
    [
        ("[I] Selected Device: Orin", "JetPack 6.0 (TensorRT 8.6)"),
        ("[I] Selected Device: NVIDIA A10", "TensorRT 8.6 or newer"),
        ("[I] Compute Capability: 6.1", "TensorRT 8.6 (this GPU's last release is 8.6)"),
        ("[I] Selected Device: Xavier", None),
    ],
)
def test_no_release_is_advised_that_the_hardware_cannot_run(machine, route):
    said = advice(f"{machine}\n[I] TensorRT version: 8.5.2\n{NO_LAYERNORM}")
    assert f"Upgrade to {route}" in said if route else "pgrade" not in said


def test_a_platform_in_the_log_gives_the_version():
    assert "has this bug" in advice(f"/opt/nvidia/deepstream/deepstream-7.1/app\n{BUG}")


@pytest.mark.parametrize(
    ("graph", "refused_by", "taken_by"),
    [
        ("(float[2] x) => (float[2] y) { y = Gelu(x) }", "jetpack-5.1", "jetpack-6.2"),
        ("(float[2] x, int64[1] a) => (float[1, 2] y) { y = Unsqueeze(x, a) }", "10.3", "10.7"),
        ("(float[1, 1, 2, 2, 2] x, float[1, 2, 2, 2, 3] g) => (float y) { y = GridSample(x, g) }", "1.5", "1.6"),
    ],
)
def test_a_prediction_depends_on_the_release(graph, refused_by, taken_by):
    facts = describe_text(f"{HEADER} g {graph}")
    assert [refusal.nodes for refusal in predict(facts, parse_release(refused_by)).refusals] == [["node_of_y"]]
    assert predict(facts, parse_release(taken_by)).refusals == []


def test_axes_that_come_from_a_shape_are_not_predicted_to_fail():
    facts = describe_text(f"{HEADER} g (float[1] x) => (float y) {{ a = Shape(x) y = Unsqueeze(x, a) }}")
    assert predict(facts, parse_release("8.5")).refusals == []


def test_a_form_that_a_release_ignores_is_predicted_to_be_wrong_and_not_to_fail():
    facts = describe_text(
        f"{HEADER} g (float[2,3] x) => (float[2,1] y) <int64[1] a = {{1}}> {{ y = ReduceMean(x, a) }}"
    )
    [said] = sentences.refusals(predict(facts, parse_release("8.6")))
    assert said.startswith("TensorRT 8.6 will miscompute")
    assert predict(facts, parse_release("jetpack-6.2")).refusals == []


def test_a_check_lists_predictions_and_keeps_its_verdict(tmp_path, monkeypatch):
    import onnx

    onnx.save(
        onnx.parser.parse_model(f"{HEADER} g (float[2] x) => (float[2] y) {{ y = Gelu(x) }}"), tmp_path / "a.onnx"
    )
    (tmp_path / "trtbot.yml").write_text("models: [{path: a.onnx, precisions: fp32, also_for: [10.10]}]")
    monkeypatch.chdir(tmp_path)
    [result] = check(also_for="jetpack-5.1").results
    assert result.status in ("built", "passed")
    assert [(each.release, len(each.refusals)) for each in result.predictions] == [
        ("TensorRT 10.10", 0),
        ("JetPack 5.1 (TensorRT 8.5)", 1),
    ]
