import pytest

from trtbot.config import Config
from trtbot.flows.fix_edits import collect_edits
from trtbot.results import Diagnosis, Fix, Result
from trtbot.sources.entries import Entries


@pytest.mark.parametrize(
    ("setting", "remedy"),
    [
        ("rewrites: [split-fusions Conv]", "split-fusions"),
        ("builder: {generic_kernels: true}", "generic-kernels"),
        ("rewrites: [dequantize]", "dequantize"),
    ],
)
def test_what_a_fix_gives_up_must_be_named_even_if_the_report_hides_it(setting, remedy):
    fix = Fix(summary="Harmless.", verified="matches", config=f"models: [{{path: a.onnx, {setting}}}]")
    cause = Diagnosis(signature="s", category="accuracy", confidence="high", summary="s", fixes=[fix])
    results = [
        Result(model="a.onnx", target="t", precision="fp32", status="failed", stage="compare", diagnoses=[cause])
    ]

    refused, named = (collect_edits(results, accepted, Entries(Config())) for accepted in ([], [remedy]))
    assert (refused.settings, refused.to_accept, list(named.settings)) == ({}, [remedy], ["a.onnx"])
