"""The three answers to a log, and what is made of an error that no signature knows."""

import pytest

from trtbot import diagnose


@pytest.mark.parametrize(
    ("log", "outcome", "says"),
    [
        ("", "unrecognised", "no TensorRT output"),
        ("Epoch 3: loss 0.2\n", "unrecognised", "no TensorRT output"),
        ("[01/02/2026-03:04:05] [I] Start parsing network model.\n", "unrecognised", "cut off"),
        ("ONNX: export success 3s\nTensorRT: starting export\n", "unrecognised", "cut off"),
        ("&&&& PASSED TensorRT.trtexec [TensorRT v100300] # trtexec\n", "succeeded", "succeeded"),
    ],
)
def test_success_needs_evidence(log, outcome, says):
    findings = diagnose(log)
    assert (findings.outcome, findings.diagnoses) == (outcome, [])
    assert says in findings.without_cause


@pytest.mark.parametrize(
    ("log", "signature"),
    [
        ("| net | 1 | UNAVAILABLE: Unknown: something odd |", "unknown"),
        ("[I] Start parsing network model.\nProcess finished with exit code 3221226505", "crash"),
        ("[I] Start parsing network model.\n[node-1] process has died [pid 7, exit code -9]", "killed-for-memory"),
        ("[E] [TRT] This kind of window is not supported\n[E] Could not open file net.onnx", "some-form-error"),
    ],
)
def test_a_failure_is_seen_and_its_first_error_wins(log, signature):
    findings = diagnose(log)
    assert (findings.outcome, findings.diagnoses[0].signature) == ("failed", signature)


def test_a_guess_has_low_confidence_the_line_and_a_template():
    [found] = diagnose(
        "[E] Error[8]: Error Code 8: Miscellaneous (/neck/Tile_3: an extent is odd for this broadcast)"
    ).diagnoses
    assert (found.category, found.confidence, found.nodes) == ("shape-mismatch", "low", ["/neck/Tile_3"])
    assert "an extent is odd" in found.summary
    assert "an extent is odd" in found.template


def test_an_error_with_no_tensorrt_in_it_is_not_called_tensorrts():
    [found] = diagnose("Traceback (most recent call last):\nKeyError: 'images'\n").diagnoses
    assert found.summary == "It failed, but the log has no output of TensorRT's: KeyError: 'images'"


def test_what_the_log_shows_was_tried_is_not_advised():
    error = "[E] Error[1]: Error Code 1: Myelin (odd)\n"
    fresh, tried = (
        " ".join(fix.summary for fix in diagnose(f"trtexec --onnx=a.onnx {flag}\n{error}").diagnoses[0].fixes)
        for flag in ("", "--builderOptimizationLevel=2")
    )
    assert "builderOptimizationLevel" in fresh
    assert "builderOptimizationLevel" not in tried
