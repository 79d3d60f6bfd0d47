"""JUnit XML: a suite for each target, and a test case for each model and precision."""

from xml.etree import ElementTree

from trtbot.render.formats import escape
from trtbot.render.formats.terminal import TerminalWriter
from trtbot.render.formats.text import write_cause
from trtbot.render.summary import sentences
from trtbot.render.summary.causes import causes_of
from trtbot.render.summary.rows import Row, RowStatus, rows_of
from trtbot.results import Report, Result

# An engine that was never compared has not passed, so it is skipped rather than green.
_ELEMENTS: dict[RowStatus, str] = {"failed": "failure", "error": "error", "built": "skipped", "expected": "skipped"}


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
    (row,) = rows_of([result])
    if row.state in _ELEMENTS:
        _add_problem(case, row, result)
    page = TerminalWriter()
    for fact in sentences.job_facts(result):
        page.field(*fact, indent=0)
    _add(case, "system-out").text = f"{page}{escape.printable(result.log_excerpt)}".strip()


def _add_problem(case: ElementTree.Element, row: Row, result: Result) -> None:
    causes = causes_of([row])
    problem = _add(case, _ELEMENTS[row.state], message=f"{sentences.outcome(result)}: {causes[0].title}")
    if problem.tag != "skipped":
        problem.set("type", result.diagnoses[0].category if result.diagnoses else result.stage)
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
