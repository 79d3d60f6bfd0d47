"""The history: models by releases in a terminal, and the same with charts as a page."""

from pathlib import Path

from trtbot.catalogue.wording import plural
from trtbot.render.formats.terminal import Style, TerminalWriter
from trtbot.render.formats.text import style_of
from trtbot.render.pages import charts
from trtbot.render.summary import sentences, units
from trtbot.render.summary.rows import ICONS
from trtbot.results.timeline import Point, Series, Timeline

_MOST_COLUMNS = 6


def write_timeline(page: TerminalWriter, timeline: Timeline) -> None:
    if not timeline.series:
        page.paragraph("The history has no runs to show. `trtbot check` adds them.")
        return
    releases = timeline.releases[-_MOST_COLUMNS:]
    rows: list[list[tuple[str, Style]]] = [[(text, "bold") for text in ("Model", "", "Target", *releases)]]
    for series in timeline.series:
        names: list[tuple[str, Style]] = [(text, "plain") for text in (series.model, series.precision, _place(series))]
        rows.append([*names, *(_cell(series.by_release.get(release)) for release in releases)])
    page.table(rows)
    page.gap()
    page.paragraph(f"The newest result on each release, from {plural(timeline.runs, 'run')}.", "dim")
    if older := len(timeline.releases) - len(releases):
        page.paragraph(f"The JSON and the page also show {plural(older, 'older release')}.", "dim")


def timeline_page(timeline: Timeline, templates: Path | None) -> str:
    from trtbot.render.formats.templating import render_template

    helpers = {"charts": charts, "icons": ICONS, "describe": _describe, "place": _place}
    return render_template("history.html.j2", templates, timeline=timeline, **helpers)


def _place(series: Series) -> str:
    return f"{series.target} ({series.device or 'no GPU'})"


def _cell(point: Point | None) -> tuple[str, Style]:
    return (_describe(point), style_of(point.status)) if point else ("-", "dim")


def _describe(point: Point) -> str:
    if point.status == "failed":
        return sentences.failed_to(point.stage, point.signature)
    return f"{point.status}, {units.milliseconds(point.latency_ms)}" if point.latency_ms else point.status
