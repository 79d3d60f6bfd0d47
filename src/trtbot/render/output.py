"""The output formats. Each imports only what it needs, so JSON and text never load Jinja.

Every function returns text that ends in a newline. `color` and `width` apply to the text format.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from trtbot.errors import UsageError
from trtbot.render.formats import escape
from trtbot.render.formats.terminal import TerminalWriter

if TYPE_CHECKING:
    from trtbot.results import Findings, Record, Report
    from trtbot.results.timeline import Timeline
    from trtbot.results.upgrade import Upgrade

_LARGEST_MARKDOWN = 1_000_000  # what a step summary holds


def render_report(
    report: "Report",
    format: str,
    templates: Path | None = None,
    *,
    color: bool = False,
    width: int = 100,
    verbose: bool = True,
) -> str:
    if format == "json":
        return render_json(report)
    if format == "text":
        from trtbot.render.formats.text import write_report, write_summary

        (write_report if verbose else write_summary)(page := TerminalWriter(color, width), report)
        return str(page)
    if format == "markdown":
        from trtbot.render.formats.comment import CommentContext, render_comment

        return render_comment(report, CommentContext(), templates, _LARGEST_MARKDOWN)
    if format == "html":
        from trtbot.render.formats.html import render_page

        return render_page(report, templates)
    if format == "junit":
        from trtbot.render.formats.junit import render_junit

        return render_junit(report)
    raise _no_such(format, "text, json, markdown, html or junit")


def render_findings(
    findings: "Findings", format: str, templates: Path | None = None, *, color: bool = False, width: int = 100
) -> str:
    if format == "json":
        return render_json(findings)
    if format == "text":
        from trtbot.render.formats.text import write_findings

        write_findings(page := TerminalWriter(color, width), findings)
        return str(page)
    if format == "markdown":
        from trtbot.render.formats.templating import render_template

        return render_template("findings.md.j2", templates, findings=findings)
    raise _no_such(format, "text, json or markdown")


def render_upgrade(
    upgrade: "Upgrade", format: str, templates: Path | None = None, *, color: bool = False, width: int = 100
) -> str:
    """The Markdown fits in a comment."""
    if format == "json":
        return render_json(upgrade)
    from trtbot.render.pages.upgrade import as_report, upgrade_markdown, upgrade_page, write_upgrade

    if format == "text":
        write_upgrade(page := TerminalWriter(color, width), upgrade)
        return str(page)
    if format == "markdown":
        return upgrade_markdown(upgrade, templates)
    if format == "html":
        return upgrade_page(upgrade, templates)
    return render_report(as_report(upgrade), format)


def render_timeline(
    timeline: "Timeline", format: str, templates: Path | None = None, *, color: bool = False, width: int = 100
) -> str:
    if format == "json":
        return render_json(timeline)
    from trtbot.render.pages.history import timeline_page, write_timeline

    if format == "text":
        write_timeline(page := TerminalWriter(color, width), timeline)
        return str(page)
    if format == "html":
        return timeline_page(timeline, templates)
    raise _no_such(format, "text, json or html")


def render_json(record: "Record") -> str:
    # pydantic's own writer refuses the surrogates that stand for a file name's bytes when they are not UTF-8.
    data = json.loads(json.dumps(record.model_dump(mode="json")), parse_constant=lambda _: None)  # NaN becomes null
    document = json.dumps(data, indent=2, ensure_ascii=False).encode(errors="replace").decode()
    return escape.printable_json(document) + "\n"


def _no_such(format: str, choices: str) -> UsageError:
    return UsageError(f"There is no format {format!r} here. Choose {choices}.")
