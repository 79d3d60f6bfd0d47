"""The terminal report: each job's facts, then each cause, and the verdict last, where the eye lands."""

import re
import shlex
from collections.abc import Sequence

from trtbot.render.formats.terminal import Style, TerminalWriter
from trtbot.render.summary import sentences, units
from trtbot.render.summary.causes import Case, Cause, applicable_fixes, causes_of
from trtbot.render.summary.headline import headline_of
from trtbot.render.summary.rows import Row, RowStatus, rows_of
from trtbot.results import Diagnosis, Findings, Fix, Report, Result

_STYLES: dict[RowStatus, Style] = {"failed": "red", "error": "red", "passed": "green"}
_MOST_EVIDENCE = 6
_OF_A_SETTING = re.compile(r"[^.]*`")  # a note that opens with one of the user's settings says that it did not apply


def write_report(page: TerminalWriter, report: Report) -> None:
    rows = rows_of(report.results)
    for target, machine in sentences.environments(report.results):
        page.paragraph(f"{target}: {sentences.environment(machine)}", "dim")
    for model in dict.fromkeys(row.model for row in rows):
        _write_model(page, model, [row for row in rows if row.model == model])
    for cause in causes_of(rows):
        write_cause(page, cause)
    write_notes(page, report.notes)
    verdict = headline_of(rows, report.interrupted)
    page.gap()
    page.paragraph(f"{verdict.sentence}.", style_of(verdict.state))


def write_summary(page: TerminalWriter, report: Report) -> None:
    """A line for each job, each cause with its next step, and the command to run next."""
    rows = rows_of(report.results)
    causes = causes_of(rows)
    for target, machine in sentences.environments(report.results):
        page.paragraph(f"{target}: {sentences.environment(machine)}", "dim")
    page.gap()
    page.table([_job_cells(row, row.result) for row in rows if row.result])
    for cause in causes:
        _write_brief_cause(page, cause)
    changes = [f"{row.model} in {row.precision}: {change.summary}" for row in rows for change in row.regressions]
    refusals = (text for result in report.results for each in result.predictions for text in sentences.refusals(each))
    page.gap()
    for text in [*changes, *(f"Predicted, not tried: {text}." for text in dict.fromkeys(refusals))]:
        page.paragraph(text, "yellow")
    notes = dict.fromkeys((result.model, note) for result in report.results for note in result.notes)
    write_notes(page, [*(f"{model}: {note}" for model, note in notes if _OF_A_SETTING.match(note)), *report.notes])
    page.paragraph("--verbose shows shapes, measurements, evidence and every note." * bool(rows), "dim")
    verdict = headline_of(rows, report.interrupted)
    page.gap()
    page.paragraph(f"{verdict.sentence}.", style_of(verdict.state))
    if fixes := applicable_fixes(causes):
        accepted = dict.fromkeys(f" --accept {remedy}" for fix in fixes for remedy in fix.to_accept)
        page.verbatim("next", _fix_command(report, "".join(accepted)), indent=0)
    elif failed := next((row.result for row in rows if row.state in ("failed", "error")), None):
        is_set_up_wrongly = failed.status == "error" and any(c.category == "installation" for c in failed.diagnoses)
        again = failed.command and f"{failed.command} --verbose"
        page.verbatim("next", "trtbot doctor" if is_set_up_wrongly else again, indent=0)


def _fix_command(report: Report, accepted: str) -> str:
    """Take the models and options from the commands that reproduce the failures, so that it finds the same fixes."""
    commands = [shlex.split(result.command)[2:] for result in report.results if result.command and result.diagnoses]
    models = dict.fromkeys(words[0] for words in commands)
    options = dict.fromkeys(shlex.join(words[at : at + 2]) for words in commands for at in range(1, len(words), 2))
    return " ".join(["trtbot fix", shlex.join(models), *options, f"--write{accepted}"])


def _job_cells(row: Row, result: Result) -> list[tuple[str, Style]]:
    figures = [sentences.against_base(result, "latency_ms"), sentences.against_base(result, "engine_bytes")]
    return [
        (row.model, "bold"),
        (f"{row.precision} on {row.target}", "plain"),
        (sentences.outcome(result), style_of(row.state)),
        (", ".join(filter(None, [*figures, "cached" * result.cached])), "dim"),
    ]


def _write_brief_cause(page: TerminalWriter, cause: Cause) -> None:
    page.gap()
    page.paragraph(cause.title, style_of(cause.state))
    if cause.diagnosis or cause.state != "built":
        page.field("in", " ".join([f"{units.listing(cause.by_model)}.", cause.blame]))
        page.field("nodes", sentences.nodes(cause.diagnosis, 1) if cause.diagnosis else None)
    if step := cause.next_step:
        label, style = ("fix", _STYLES["passed"]) if step.is_verified else ("advice", style_of("built"))
        page.field(label, " ".join(filter(None, [*step.words, step.cost])), style)
        if not step.is_verified:
            page.verbatim("trtbot.yml", step.fix.config)
        page.verbatim("run", step.fix.command)


def write_findings(page: TerminalWriter, findings: Findings) -> None:
    if not findings.diagnoses:
        page.paragraph(findings.without_cause, "green" if findings.outcome == "succeeded" else "yellow")
    for number, diagnosis in enumerate(findings.diagnoses, 1):
        page.gap()
        page.paragraph(f"{number}. {diagnosis.summary}" if findings.diagnoses[1:] else diagnosis.summary, "red")
        page.paragraph(diagnosis.explanation, indent=2)
        page.field("nodes", sentences.nodes(diagnosis))
        _write_background(page, diagnosis, diagnosis.fixes)
        page.verbatim("signature", diagnosis.template)
    write_notes(page, findings.notes)


def write_cause(page: TerminalWriter, cause: Cause) -> None:
    page.gap()
    page.paragraph(cause.title, style_of(cause.state))
    if cause.state == "built" and cause.diagnosis is None:
        page.field("applies to", units.listing(cause.by_model))
        return
    if cause.diagnosis:
        page.paragraph(cause.diagnosis.explanation, indent=2)
    for case in cause.cases:
        _write_case(page, case, cause.is_root)
    if cause.diagnosis:
        _write_background(page, cause.diagnosis, cause.advice)


def style_of(state: RowStatus) -> Style:
    return _STYLES.get(state, "yellow")


def _write_model(page: TerminalWriter, model: str, rows: Sequence[Row]) -> None:
    jobs = [
        (row, row.result, sentences.job_facts(row.result) + sentences.origins(row.result)) for row in rows if row.result
    ]
    shared = [
        fact for fact in jobs[0][2] if fact[0] in ("shapes", "note") and all(fact in found for _, _, found in jobs)
    ]
    page.gap()
    page.paragraph(model, "bold")
    for fact in shared:
        page.field(*fact)
    for row, result, found in jobs:
        cached = " (cached)" if result.cached else ""
        page.paragraph(f"{row.precision} on {row.target}: {sentences.outcome(result)}{cached}", style_of(row.state), 2)
        for label, text in found:
            if (label, text) not in shared:
                page.field(label, text, "yellow" if label == "regression" else "dim", indent=4)
        page.verbatim("trtexec", result.trtexec, indent=4)


def _write_case(page: TerminalWriter, case: Case, is_root: bool) -> None:
    page.field("model", f"{case.model} {case.where}")
    page.field("expected", case.lead.expected_failure)
    page.field("nodes", case.nodes)
    for fix, jobs in case.verified_fixes:
        _write_fix(page, fix)
        page.field("verified", f"{jobs}: {sentences.proof(fix)}", "green")
    for index, attempt in enumerate(case.tried):
        page.field("" if index else "no help", f"{attempt.remedy}: {attempt.outcome}")
    for label, path in case.files:
        page.verbatim(label, path)
    if is_root:
        page.verbatim("reproduce", case.lead.command)
        page.verbatim("log", case.lead.log)


def _write_background(page: TerminalWriter, diagnosis: Diagnosis, fixes: Sequence[Fix]) -> None:
    for fix in fixes:
        _write_fix(page, fix)
    page.verbatim("evidence", "\n".join(diagnosis.evidence[:_MOST_EVIDENCE]))
    page.field("cause", sentences.classification(diagnosis))
    page.verbatim("source", diagnosis.source)


def _write_fix(page: TerminalWriter, fix: Fix) -> None:
    if fix.verified == "no":
        page.field("advice", fix.summary, "yellow")
    else:
        page.field("fix", fix.summary, "green")
    page.verbatim("trtbot.yml", fix.config)
    page.verbatim("run", fix.command)
    page.verbatim("new model", fix.model)
    page.verbatim("cut off", fix.second_half)
    page.field("at source", fix.at_source)


def write_notes(page: TerminalWriter, notes: Sequence[str]) -> None:
    page.gap()
    for note in notes:
        page.paragraph(f"Note: {note}")
