"""JUnit XML: a suite for each target, and a test case for each model and precision."""

from xml.etree import ElementTree

from trtbot.render.formats import escape
from trtbot.render.formats.terminal import TerminalWriter
from trtbot.render.formats.text import write_cause
from trtbot.render.summary import sentences
from trtbot.render.summary.causes import causes_of
from trtbot.render.summary.rows import rows_of
from trtbot.results import Report, Result, gates

# By exit status. An expected failure, or an engine that was never compared, has not passed, so it is skipped.
_ELEMENTS = {0: "skipped", gates.MODEL_AT_FAULT: "failure", gates.RUNNER_AT_FAULT: "error"}


def render_junit(report: Report) -> str:
    root = ElementTree.Element("testsuites", name="trtbot")
    suites: dict[str, ElementTree.Element] = {}
    for result in report.results:
        if result.target not in suites:
            suites[result.target] = _add(root, "testsuite", name=result.target)
        _add_case(suites[result.target], result)
    if report.interrupted:
        case = _add(_add(root, "testsuite", name="trtbot"), "testcase", classname="trtbot", name="run", time="0")
        _add(case, "error", message="The run was interrupted.")
    for element in (*root, root):
        _add_totals(element)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _add_case(suite: ElementTree.Element, result: Result) -> None:
    name = f"{result.model} [{result.precision}]"
    seconds = f"{result.metrics.build_seconds or 0:.3f}"
    case = _add(suite, "testcase", classname=result.target, name=name, file=result.model, time=seconds)
    if gates.failed_gates(result) or gates.is_excused(result):
        _add_problem(case, result)
    page = TerminalWriter()
    for fact in sentences.job_facts(result):
        page.field(*fact, indent=0)
    _add(case, "system-out").text = f"{page}{escape.printable(result.log_excerpt)}".strip()


def _add_problem(case: ElementTree.Element, result: Result) -> None:
    (row,) = rows_of([result])
    causes = causes_of([row])
    if row.state == "regressed":
        kind, message = "regression", f"regressed: {' '.join(change.summary for change in row.regressions)}"
    else:
        kind = result.diagnoses[0].category if result.diagnoses else result.stage
        message = ": ".join([sentences.outcome(result), *(cause.title for cause in causes[:1])])
    problem = _add(case, _ELEMENTS[gates.exit_status([result])], message=message)
    if problem.tag != "skipped":
        problem.set("type", kind)
    page = TerminalWriter()
    for cause in causes:
        write_cause(page, cause)
    problem.text = str(page)


def _add_totals(element: ElementTree.Element) -> None:
    for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        element.set(total, str(len(list(element.iter(tag)))))
    element.set("time", f"{sum(float(case.attrib['time']) for case in element.iter('testcase')):.3f}")


def _add(parent: ElementTree.Element, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {name: escape.one_line(value) for name, value in attributes.items()})
