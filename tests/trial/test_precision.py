import pytest

from trtbot.model.facts import ModelFacts
from trtbot.model.problems import ModelProblem
from trtbot.runner.worker_report import Capabilities
from trtbot.trial.precision import PrecisionPlan, plan_precision
from trtbot.worker.backends.trtexec.version import TrtexecVersion

V8 = Capabilities(precision_flags=["FP16", "INT8"], calibrators=True)
V10 = Capabilities(precision_flags=["FP16", "BF16", "INT8"], calibrators=True, strong_typing=True)
V11 = Capabilities(strong_typing=True)
TRTEXEC = Capabilities(**TrtexecVersion("trtexec", (10, 3, 0)).capabilities())


def plan(precision, can, stored="float32", operator="Conv", **options):
    facts = ModelFacts(inputs=[], outputs=[], float_types=[stored], operators=[operator])
    return plan_precision(precision, facts, can, [], **options)


@pytest.mark.parametrize(
    ("precision", "can", "options", "expected"),
    [
        ("fp16", V10, {}, {"flags": ("FP16",)}),
        ("fp16", V11, {}, {"convert_to": "fp16", "strongly_typed": True}),
        ("fp16", V8, {"stored": "float16"}, {"flags": ("FP16",)}),
        ("fp16", V10, {"stored": "float16"}, {"strongly_typed": True}),
        ("int8", V8, {"operator": "QuantizeLinear"}, {"flags": ("INT8",)}),
        ("int8", TRTEXEC, {"operator": "QuantizeLinear"}, {"strongly_typed": True}),
        ("int8", V10, {"has_samples": True}, {"flags": ("INT8", "FP16"), "calibrates": True}),
        (
            "int8",
            V8,
            {"has_samples": True, "stored": "float16"},
            {"convert_to": "fp32", "flags": ("INT8", "FP16"), "calibrates": True},
        ),
        ("fp16", V10, {"stored": "float16", "dla_core": 0}, {"flags": ("FP16",), "dla_core": 0}),
        ("fp16", V11, {"dla_core": 1}, {"convert_to": "fp16", "strongly_typed": True, "dla_core": 1}),
    ],
)
def test_each_release_gets_a_precision_in_its_own_way(precision, can, options, expected):
    assert plan(precision, can, **options)[0] == PrecisionPlan(**expected)


@pytest.mark.parametrize(
    ("precision", "can", "has_samples", "signature"),
    [
        ("int8", V11, True, "int8-needs-qdq"),
        ("int8", TRTEXEC, True, "int8-needs-bindings"),
        ("int8", V10, False, "int8-needs-samples"),
        ("bf16", V8, False, "precision-unavailable"),
    ],
)
def test_a_precision_that_cannot_be_had_says_why(precision, can, has_samples, signature):
    with pytest.raises(ModelProblem) as raised:
        plan(precision, can, has_samples=has_samples)
    assert raised.value.diagnosis.signature == signature


def test_fp32_stays_off_dla_which_would_compute_it_in_fp16():
    assert plan("fp32", V10, dla_core=0) == (PrecisionPlan(), "FP32 as stored, on the GPU as DLA has no FP32")
