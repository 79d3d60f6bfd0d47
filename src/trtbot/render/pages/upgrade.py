"""What `trtbot upgrade` found, for each format."""

from pathlib import Path
from typing import Any

from trtbot.render.formats.terminal import Style, TerminalWriter
from trtbot.render.formats.text import style_of, write_cause, write_notes
from trtbot.render.summary import sentences
from trtbot.render.summary.causes import Cause, causes_of
from trtbot.render.summary.rows import Row, rows_of, severity
from trtbot.results import Report, Result
from trtbot.results.upgrade import Advice, ReleaseChange, Upgrade

_LOOKS: dict[Advice, tuple[str, Style]] = {
    "upgrade": ("✅", "green"),
    "upgrade-with-care": ("⚠️", "yellow"),
    "hold": ("❌", "red"),
    "unknown": ("🔌", "red"),
}


def write_upgrade(page: TerminalWriter, upgrade: Upgrade) -> None:
    titles = ("Model", "", upgrade.from_release, upgrade.to_release)
    table: list[list[tuple[str, Style]]] = [[(title, "bold") for title in titles]]
    for old, new in _pairs(upgrade):
        table.append([(new.model, "plain"), (new.precision, "plain"), _cell(old), _cell(new)])
    page.table(table)
    for change in upgrade.changes:
        page.gap()
        style: Style = "green" if change.kind == "improvement" else "yellow" if change.warning else "red"
        page.paragraph(f"{change.model} in {change.precision}: {change.what} {change.kind}", style)
        page.paragraph(f"{change.summary} {_since(change)}", indent=2)
    for cause in _causes(upgrade):
        write_cause(page, cause)
    write_notes(page, upgrade.notes)
    page.gap()
    page.paragraph(upgrade.verdict, _LOOKS[upgrade.advice][1])


def upgrade_markdown(upgrade: Upgrade, templates: Path | None) -> str:
    from trtbot.render.formats.size_limit import render_within

    values = _values(upgrade)
    return render_within("upgrade.md.j2", templates, values, causes=len(values["causes"]), lines=len(upgrade.after))


def upgrade_page(upgrade: Upgrade, templates: Path | None) -> str:
    from trtbot.render.formats.templating import render_template

    return render_template("upgrade.html.j2", templates, **_values(upgrade))


def as_report(upgrade: Upgrade) -> Report:
    """Return the new release's results, with the failures that are not its fault marked as expected."""
    regressed = _regressed(upgrade)
    excuse = {"expected_failure": f"It also fails on {upgrade.from_release}."}
    return Report(results=[r if _job(r) in regressed else r.model_copy(update=excuse) for r in upgrade.after])


def _values(upgrade: Upgrade) -> dict[str, Any]:
    changed = {_job(change) for change in upgrade.changes}
    return {
        "upgrade": upgrade,
        "icon": _LOOKS[upgrade.advice][0],
        "pairs": sorted(_pairs(upgrade), key=lambda pair: (_job(pair[1]) not in changed, severity(pair[1].state))),
        "changes": [(change, _since(change)) for change in upgrade.changes],
        "causes": _causes(upgrade),
    }


def _pairs(upgrade: Upgrade) -> list[tuple[Row, Row]]:
    return list(zip(rows_of(upgrade.before), rows_of(upgrade.after), strict=True))


def _cell(row: Row) -> tuple[str, Style]:
    return sentences.outcome_and_latency(row.result) if row.result else "", style_of(row.state)


def _since(change: ReleaseChange) -> str:
    text = f"The first release that shows it is {change.first_release}; {change.previous_release} does not."
    return f"{text} Between them, {', '.join(change.untested)} could not be checked." if change.untested else text


def _causes(upgrade: Upgrade) -> list[Cause]:
    """Return why models regress, and why others could not be checked or compared."""
    regressed = _regressed(upgrade)
    results = [result for result in upgrade.after if result.status != "failed" or _job(result) in regressed]
    return causes_of(rows_of([*results, *(result for result in upgrade.before if result.status == "error")]))


def _regressed(upgrade: Upgrade) -> set[tuple[str, str]]:
    return {_job(change) for change in upgrade.changes if change.kind == "regression"}


def _job(item: Result | Row | ReleaseChange) -> tuple[str, str]:
    return item.model, item.precision
