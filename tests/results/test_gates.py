"""Every reader of a report agrees on what failed. The expectations are the manual's, and not gates.py's."""

from typing import get_args
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import reports
from trtbot.config import Config
from trtbot.config.github import Blocker
from trtbot.github.publish.views import View
from trtbot.github.state.commit_state import CommitState, JobState
from trtbot.github.state.plan import Plan, Revision
from trtbot.github.state.target_report import TargetReport
from trtbot.github.state.update import settle
from trtbot.render.output import render_report
from trtbot.results import Attribution, Change, Report
from trtbot.results.gates import GATES

TARGETS = {"server": {"runs-on": "gpu"}, "builder": {"gpu": "none"}}
REVISION = Revision(commit="a" * 40, trusted="b" * 40, pull_request=1)
BLOCKERS = get_args(get_args(Blocker)[0])


def _result(model, target, status, change):
    make = {"passed": reports.passed, "built": reports.built, "failed": reports.failed}.get(status)
    result = make(model, target=target) if make else reports.passed(model, target, status="error", reason="No disk.")
    if change and status != "error":
        kind = "improvement" if change == "better" else "regression"
        changes = [Change(kind=kind, what="memory", summary="Memory moved.", warning=change == "warning")]
        result.attribution = Attribution(origin="new", summary="New.", baseline="main", changes=changes)
    result.expected_failure = "A plugin is coming." if model == "excused.onnx" else None
    return result


RESULTS = st.lists(
    st.builds(
        _result,
        st.sampled_from(["a.onnx", "b.onnx", "excused.onnx"]),
        st.sampled_from(list(TARGETS)),
        st.sampled_from(["passed", "built", "failed", "error"]),
        st.sampled_from([None, "better", "warning", "worse"]),
    ),
    min_size=1,
    max_size=4,
    unique_by=lambda result: result.key,
)


def tripped(result):
    if result.status == "failed" and result.expected_failure:
        return set()
    changes = result.attribution.changes if result.attribution else []
    is_worse = any(change.kind == "regression" and not change.warning for change in changes)
    return ({result.status} - {"passed"}) | ({"regression"} if is_worse else set())


def view_of(results, block_on):
    models = [{"path": "excused.onnx", "expect_failure": "A plugin is coming."}, {"path": "?.onnx"}]
    config = Config.model_validate({"targets": TARGETS, "models": models, "github": {"block_on": list(block_on)}})
    rows = [JobState(model=result.model, target=result.target, precision=result.precision) for result in results]
    plan = Plan(id="1", revision=REVISION, state=CommitState(rows=rows))
    outcome = TargetReport(plan="1", attempt=1, report=Report(results=results))
    return View(settle(plan, dict.fromkeys(TARGETS, outcome), config, final=True), REVISION)


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(RESULTS, st.sets(st.sampled_from(BLOCKERS)))
def test_the_exit_status_junit_the_comment_and_the_check_run_agree(results, block_on):
    report, everything = Report(results=results), set().union(*map(tripped, results))
    assert report.exit_status == (3 if "error" in everything else int(bool(everything - {"built"})))

    junit = ElementTree.fromstring(render_report(report, "junit"))
    assert report.exit_status == (3 if int(junit.get("errors")) else min(int(junit.get("failures")), 1))
    green = [case for case in junit.iter("testcase") if [child.tag for child in case] == ["system-out"]]
    assert len(green) == sum(result.status == "passed" and not tripped(result) for result in results)

    blocking = block_on & set().union(*(tripped(r) - ({"built"} if r.target == "builder" else set()) for r in results))
    view = view_of(results, block_on)
    assert view.conclusion == ("failure" if blocking else "neutral" if report.exit_status else "success")
    assert view.state.exit_status == (3 if "error" in blocking else int(bool(blocking)))

    first_line = view.comment().splitlines()[0]
    assert ("Merge blocked" in first_line) == ("Merge blocked" in view.check_output()["title"]) == bool(blocking)
    if report.exit_status:
        assert first_line.split()[1] in "❌🔌📉"
    if "✅" in first_line:
        assert len(green) == len(results)


def test_block_on_names_exactly_the_gates():
    assert set(BLOCKERS) == {gate.name for gate in GATES}


def test_junit_says_what_regressed():
    junit = ElementTree.fromstring(render_report(Report(results=[_result("a", "server", "passed", "worse")]), "junit"))
    assert junit.find(".//failure").attrib == {"message": "regressed: Memory moved.", "type": "regression"}
