import pytest
import yaml

from tests.support.diagnosis import findings, graph_facts, signature_ids
from trtbot.config import BuilderSettings
from trtbot.diagnosis.context import ParserError
from trtbot.diagnosis.matching import patterns
from trtbot.diagnosis.signatures.schema import Signature
from trtbot.results import Environment, Jetson, OutputComparison

RESHAPE = "[E] Error Code 4: Miscellaneous (IShuffleLayer /a/Reshape: reshape changes volume. Reshaping [6] to [4].)\n"
SKIPPED = "[E] Error[9]: Skipping tactic 0x1 due to exception misaligned address\n"
BUILT = "[I] Engine built in 3 sec.\n"
GRID_SAMPLE = '(float[1,1,4,4] x, float[1,2,2,2] p) => (float[] y) {[warp] y = GridSample<mode = "%s">(x, p)}'


def signature(id, match, **fields):
    return Signature.model_validate({"id": id, "category": "usage", "match": match, "summary": id, **fields})


def compared(*outcomes):
    return [
        OutputComparison(output="y", inputs="opt", outcome=outcome, error=0.5, tolerance=0.01) for outcome in outcomes
    ]


def test_a_root_cause_comes_first_and_symptoms_go():
    signatures = [
        signature("symptom", "first", rank="symptom"),
        signature("cause", "second"),
        signature("root", "third", rank="root"),
        signature("fallback", "fourth", rank="fallback"),
    ]
    assert signature_ids("[E] first\n[E] second\n[E] third\n[E] fourth", signatures) == ["root", "cause"]
    assert signature_ids("[E] fourth\n[E] first", signatures) == ["symptom"]


def test_a_message_goes_to_the_most_specific_signature():
    general, specific = signature("general", "it broke badly"), signature("specific", "broke", when={"log": "badly"})
    assert signature_ids("[E] it broke badly", [specific, general]) == ["specific"]
    assert signature_ids("[E] it broke badly", [general, signature("shorter", "broke")]) == ["general"]


def test_two_signatures_that_explain_each_other_leave_the_first():
    signatures = [signature("a", "alpha", explains="b"), signature("b", "beta", explains="a")]
    assert signature_ids("[E] beta\n[E] alpha", signatures) == ["b"]


def test_a_warning_needs_a_failure():
    signatures = [signature("tight", "low on memory")]
    assert signature_ids("[W] low on memory", signatures) == []
    assert signature_ids("[W] low on memory\n[E] Engine set up failed", signatures) == ["tight"]
    assert signature_ids("[W] low on memory", signatures, succeeded=False) == ["tight"]


def test_errors_that_a_build_recovered_from_are_no_diagnosis():
    assert signature_ids(SKIPPED + BUILT + "&&&& PASSED TensorRT.trtexec") == []
    assert signature_ids(SKIPPED + BUILT + "[E] a later mystery") == ["unknown"]


def test_a_later_success_does_not_hide_a_build_that_gave_up():
    assert signature_ids(RESHAPE + "[E] Engine set up failed\n" + BUILT) == ["reshape-changes-volume"]
    assert signature_ids(RESHAPE + BUILT) == ["reshape-changes-volume"]


def test_a_success_has_only_notes():
    found = findings(RESHAPE + "[W] Unused Input: mask", succeeded=True)
    assert (found.diagnoses, len(found.notes)) == ([], 1)


def test_an_unknown_failure_shows_its_first_real_error_and_a_template_that_fits_it():
    log = "[E] Engine set up failed\n[E] Error Code 5: Odd (The flux (42) went [sideways].)\n[E] Another"
    (unknown,) = findings(log).diagnoses
    assert (unknown.category, unknown.confidence) == ("unknown", "low")
    assert "The flux (42)" in unknown.summary
    template = Signature.model_validate(yaml.safe_load(unknown.template)[0])
    assert signature_ids(log.replace("42", "7"), [template]) == [template.id]


def test_a_silent_failure_is_unknown_and_an_empty_log_is_nothing():
    assert signature_ids("", succeeded=False) == ["unknown"]
    assert signature_ids("") == []


@pytest.mark.parametrize(
    ("context", "category", "confidence"),
    [
        ({"exit_signal": "SIGKILL"}, "out-of-memory", "medium"),
        ({"memory_exceeded": True}, "out-of-memory", "high"),
        ({"exit_signal": "SIGSEGV"}, "compiler-bug", "low"),
        ({"timed_out": True}, "compiler-bug", "low"),
    ],
)
def test_how_the_process_ended_is_enough(context, category, confidence):
    (diagnosis,) = findings("[I] Building", stage="build", succeeded=False, **context).diagnoses
    assert (diagnosis.category, diagnosis.confidence) == (category, confidence)


def test_the_parsers_records_do_without_a_log():
    errors = [
        ParserError("UNSUPPORTED_NODE", "false", index, f"det{index}", "Det", function="checkDet") for index in (0, 1)
    ]
    (diagnosis,) = findings("", parser_errors=errors).diagnoses
    assert (diagnosis.signature, diagnosis.nodes, diagnosis.count) == ("operator-refused-outright", ["det0", "det1"], 2)


@pytest.mark.parametrize(
    ("outcomes", "precision", "expected"),
    [
        (["match", "values"], "fp32", "outputs-differ"),
        (["values"], "fp16", "reduced-precision-mismatch"),
        (["values", "non-finite"], "fp16", "half-precision-overflow"),
        (["values", "non-finite"], "fp32", "outputs-not-finite"),
        (["values", "unstable"], "fp16", "outputs-unstable"),
        (["missing"], "fp32", "output-shapes-differ"),
    ],
)
def test_a_failed_comparison_is_one_accuracy_diagnosis_whatever_the_log_says(outcomes, precision, expected):
    (diagnosis,) = findings(SKIPPED, stage="compare", comparisons=compared(*outcomes), precision=precision).diagnoses
    assert (diagnosis.signature, diagnosis.category) == (expected, "accuracy")
    assert diagnosis.evidence[0] == "Output y on the opt inputs: error 0.5, tolerance 0.01"


@pytest.mark.parametrize(
    ("opset", "mode", "nodes"), [(20, "linear", ["warp"]), (20, "nearest", []), (16, "bilinear", [])]
)
def test_the_graph_points_to_a_known_fault(opset, mode, nodes):
    graph = graph_facts(GRID_SAMPLE % mode, opset)
    (diagnosis,) = findings("", stage="compare", comparisons=compared("values"), graph=graph).diagnoses
    assert diagnosis.nodes == nodes
    assert (diagnosis.signature == "gridsample-opset-20") == bool(nodes)


@pytest.mark.parametrize(
    ("environment", "advice"),
    [
        (Environment(tensorrt="8.4.1"), "Upgrade to TensorRT 8.5 or newer"),
        (Environment(tensorrt="8.2.1", jetson=Jetson()), "Upgrade to JetPack 5.1 (TensorRT 8.5"),
        (Environment(tensorrt="1.7.1", product="tensorrt-rtx"), "Replace GridSample"),
    ],
)
def test_advice_fits_the_release_and_the_platform(environment, advice):
    found = findings("[E] getPluginCreator could not find plugin: GridSample version: 1", environment=environment)
    assert found.diagnoses[0].fixes[0].summary.startswith(advice)


def test_names_from_the_log_are_quoted_in_commands_and_config():
    fix = {"summary": "See {node}", "command": "inspect {node}", "config": "keep_fp32: [{node}]"}
    found = findings(
        "[E] broke at a]$(rm): {op}", [signature("a", "broke at (?P<node>.+)", fixes=[fix])], builder=BuilderSettings()
    )
    (fix,) = found.diagnoses[0].fixes
    assert fix.summary == "See a]$(rm): {op}"
    assert fix.command == "inspect 'a]$(rm): {op}'"
    assert yaml.safe_load(fix.config) == {"keep_fp32": ["a]$(rm): {op}"]}


def test_a_pattern_that_backtracks_without_end_is_skipped_with_a_note(monkeypatch):
    monkeypatch.setattr(patterns, "SECONDS_PER_PATTERN", 0.05)
    slow = signature("slow", "(a|aa)+$")
    slow_fix = signature("slow-fix", "aaa", fixes=[{"summary": "Never.", "when": {"log": "(a|aa)+$"}}, "Do this."])
    found = findings("[E] " + "a" * 200 + "!", [slow, slow_fix])
    assert [fix.summary for fix in found.diagnoses[0].fixes] == ["Do this."]
    assert found.notes == ["The signature slow was skipped, because its pattern takes too long to match."]


def test_a_warning_about_shapes_is_not_the_cause_of_another_error():
    log = "[W] Profile kMIN values are not self-consistent. reshape would change volume 1 to 2\n[E] a mystery"
    assert signature_ids(log) == ["unknown"]


def test_a_warning_alone_does_not_give_high_confidence():
    signatures = [signature("tight", "low on memory", confidence="high")]
    assert findings("[W] low on memory\n[E] a mystery", signatures).diagnoses[0].confidence == "medium"
    assert findings("[E] low on memory", signatures).diagnoses[0].confidence == "high"


@pytest.mark.parametrize(
    ("limit", "category"), [("1200KiB", "workspace"), ("1GiB", "out-of-memory"), (None, "out-of-memory")]
)
def test_running_out_at_exactly_the_limit_blames_the_workspace(limit, category):
    log = "[E] Error Code 2: OutOfMemory (Requested size was 1228800 bytes.)"
    assert [found.category for found in findings(log, builder=BuilderSettings(workspace=limit)).diagnoses] == [category]
