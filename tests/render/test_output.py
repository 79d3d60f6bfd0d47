import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.support.hostile import Document
from tests.support.reports import built, failed, mixed_report, passed
from trtbot.errors import UsageError
from trtbot.render.output import render_findings, render_report
from trtbot.results import Findings, OutputComparison, Report


def words(report):
    return " ".join(render_report(report, "text").split())


@pytest.mark.parametrize(
    "expected",
    [
        "server: TensorRT 10.16.1.11, NVIDIA L4, driver 580.65",
        "precision the FP16 builder flag",
        "shapes image: min 1x3x224x224, opt 4x3x224x224, max 8x3x224x224",
        "accuracy `hidden` at opt: error 0.99, tolerance 0.01",
        "latency median 1.25 ms, p95 1.31 ms, spread 1% over 200 runs",
        "engine 50 MiB, 12 MiB of device memory, built in 2.5 s",
        "change latency 1 ms → 1.25 ms (+25%)",
        "nodes `/norm/Pow` (Pow in `encoder.norm`, `model.py:42`)",
        "verified fp16 on `server`: the engine builds, runs and matches the reference",
        "advice Export with opset 17",
        "no help optimization-level: the outputs still differ",
        "reproduce trtbot check models/encoder.onnx --precision fp16",
    ],
)
def test_the_terminal_report_says_what_was_done_and_found(expected):
    assert expected in words(mixed_report())


def test_a_wrong_output_gives_its_error_once():
    detail = "its relative error is 0.99, and 0.01 is allowed"
    wrong = OutputComparison(
        output="y", inputs="opt", outcome="values", error=0.99, tolerance=0.01, noise_floor=0.0008, detail=detail
    )
    report = Report(results=[passed("a.onnx", status="failed", comparisons=[wrong])])
    assert f"accuracy `y` at opt: {detail} (noise floor 0.0008) latency" in words(report)


def test_built_is_marked_as_not_run_and_its_reason_is_given_once():
    text = words(Report(results=[built("a"), built("b")]))
    assert text.count("This machine has no GPU.") == 1
    assert text.endswith("Both models built, not run.")


def test_the_output_nearest_its_tolerance_stands_for_a_passing_job():
    outputs = [("far", 0.01, 0.1), ("near", 0.001, 0.002)]
    comparisons = [
        OutputComparison(output=n, inputs="max", outcome="match", error=e, tolerance=t) for n, e, t in outputs
    ]
    assert "accuracy `near` at max" in words(Report(results=[passed(comparisons=comparisons)]))


def test_colour_changes_nothing_but_colour():
    plain, coloured = (render_report(mixed_report(), "text", color=color) for color in (False, True))
    assert "\x1b" not in plain
    assert "\x1b[1;31m" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == plain


def test_junit_counts_what_was_not_compared_as_skipped():
    report = mixed_report()
    report.results.append(failed("legacy.onnx", expected_failure="waiting for a plugin"))
    root = ElementTree.fromstring(render_report(report, "junit"))
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["9", "4", "1", "2"]
    assert [suite.get("name") for suite in root] == ["server", "orin"]
    failure = root.find(".//testcase[@name='models/detector.onnx [fp16]']/failure")
    assert failure.get("type") == "unsupported-operator"
    assert "/head/NonZero" in failure.text


def test_the_page_is_self_contained():
    page = Document(render_report(mixed_report(), "html"))
    assert not {"script", "link", "img"} & set(page.tags)
    assert {link for link in page.links if not link.startswith("#")} == {"https://example.com/operators"}
    assert "keep_fp32: [/norm/Pow, /norm/ReduceMean]" in page.text


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_findings_show_causes_and_notes(format):
    text = render_findings(Findings(diagnoses=failed().diagnoses, notes=["INT64 weights are harmless."]), format)
    assert all(part in text for part in ("`/head/NonZero`", "post-processing", "Plugin not found", "harmless"))
    assert "no TensorRT output" in render_findings(Findings(), format)


def test_json_is_strict_whatever_the_values():
    result = passed(error=float("nan"))
    result.command = "trtbot check caf\udce9.onnx"
    (parsed,) = Report.model_validate_json(render_report(Report(results=[result]), "json")).results
    assert (parsed.command, parsed.comparisons[0].error) == ("trtbot check caf?.onnx", None)


def test_an_unknown_format_is_a_usage_error():
    with pytest.raises(UsageError, match="text, json or markdown"):
        render_findings(Findings(), "html")


def test_text_and_json_import_no_template_engine():
    script = """
import sys
from trtbot.render.output import render_report
from trtbot.results import Report
render_report(Report(), "json"), render_report(Report(), "text")
print(sorted({"jinja2", "markupsafe", "rich", "xml", "numpy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
