"""The report as one self-contained HTML page."""

from pathlib import Path

from trtbot.render.formats.templating import render_template
from trtbot.render.pages.bars import charts_against_limits, layer_chart
from trtbot.render.summary import sentences
from trtbot.render.summary.causes import causes_of
from trtbot.render.summary.headline import headline_of
from trtbot.render.summary.rows import rows_of, table_of
from trtbot.results import Report


def render_page(report: Report, templates: Path | None = None) -> str:
    rows = rows_of(report.results)
    return render_template(
        "report.html.j2",
        templates,
        report=report,
        verdict=headline_of(rows, report.interrupted),
        rows=rows,
        table=table_of(rows),
        causes=causes_of(rows),
        predictions=sentences.predictions(report.results),
        charts=charts_against_limits(report.results),
        layer_chart=layer_chart,
    )
