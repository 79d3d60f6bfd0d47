import pytest

from trtbot.config import Config
from trtbot.github.revision.weakened_checks import weakened_checks

BEFORE = {"path": "*.onnx", "tolerance": {"fp16": 0.02}, "samples": "data"}


def callouts(changes):
    before, after = (Config(models=[entry], targets={"x": {}, "y": {}}) for entry in (BEFORE, BEFORE | changes))
    return [text.removeprefix("This pull request ") for text in weakened_checks(before, after, ["a.onnx", "b.onnx"])]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (
            {"tolerance": {"fp16": 0.5}},
            "loosens the fp16 tolerance of `a.onnx`, `b.onnx` (relative: from 0.02 to 0.5).",
        ),
        (
            {"tolerance": {"fp32": 1, "fp16": 0.02}},
            "loosens the fp32 tolerance of `a.onnx`, `b.onnx` (relative: from calibrated to 1.0).",
        ),
        ({"expect_failure": "later"}, "adds an expected failure for `a.onnx`, `b.onnx`: later."),
        ({"path": "a.onnx"}, "drops `b.onnx` from the config, so it is no longer checked."),
        ({"precisions": "fp32"}, "no longer checks `a.onnx`, `b.onnx` in fp16."),
        ({"targets": "x"}, "no longer checks `a.onnx`, `b.onnx` on `y`."),
        ({"samples": []}, "no longer checks `a.onnx`, `b.onnx` with real samples."),
        ({"samples": "few"}, "no longer checks `a.onnx`, `b.onnx` with the samples `data`."),
        ({"tolerance": {}}, "removes the fp16 tolerance of `a.onnx`, `b.onnx` (0.02), so the calibrated one applies."),
        ({"dims": {"n": 1}}, "changes `dims` of `a.onnx`, `b.onnx` from the default to `{n: [1, 1, 1]}`."),
        ({"keep_fp32": "Conv"}, "changes `keep_fp32` of `a.onnx`, `b.onnx` from the default to `[Conv]`."),
    ],
)
def test_asking_less_is_called_out(changes, expected):
    assert callouts(changes) == [expected]


def test_asking_more_is_not():
    assert callouts({"tolerance": {"fp16": 0.01}, "precisions": ["fp32", "fp16", "bf16"]}) == []
