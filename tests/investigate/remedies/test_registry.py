from trtbot.investigate.remedies.registry import remedies_for
from trtbot.results import Diagnosis, Result


def failure(stage, *remedies):
    cause = Diagnosis(signature="s", category="unknown", confidence="low", summary="s", remedies=list(remedies))
    return Result(model="m", target="t", precision="fp16", status="failed", stage=stage, diagnoses=[cause])


def test_named_remedies_come_first_and_last_resorts_last():
    order = remedies_for(failure("build", "smaller-shapes", "fp32", "optimization-level", "from-a-later-release"))

    assert order[:2] == ["dynamic-batch", "optimization-level"]
    assert order[-3:] == ["fp32", "other-release", "smaller-shapes"]
    assert "from-a-later-release" not in order


def test_wrong_answers_are_not_hidden_by_smaller_shapes():
    order = remedies_for(failure("compare"))

    assert order.index("keep-fp32") < order.index("generic-kernels") < order.index("split-fusions")
    assert "smaller-shapes" not in order


def test_no_setting_is_tried_where_the_builder_lacks_an_operator():
    result = failure("build", "replace-operator")
    result.diagnoses[0].category = "unsupported-operator"
    order = remedies_for(result)

    assert "cut-postprocessing" in order
    assert {"optimization-level", "lift-workspace", "smaller-shapes"}.isdisjoint(order)
