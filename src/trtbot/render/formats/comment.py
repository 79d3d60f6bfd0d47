"""The pull request's comment: the verdict, a table of models by targets, and a block for each cause."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trtbot.render.formats import escape
from trtbot.render.formats.size_limit import COMMENT_LIMIT, render_within
from trtbot.render.summary import sentences
from trtbot.render.summary.causes import applicable_fixes, causes_of
from trtbot.render.summary.headline import Headline, headline_of
from trtbot.render.summary.rows import ICONS, MEANINGS, ModelLine, Row, rows_of, table_of
from trtbot.results import JobKey, Report, Result


@dataclass(frozen=True)
class Experiment:
    """A retry with settings that the config does not have. It never changes the verdict."""

    result: Result
    settings: str = ""


@dataclass(frozen=True)
class CommentContext:
    """What a comment says beyond the report. The defaults give the Markdown of a local run."""

    commit: str | None = None
    waiting: Sequence[JobKey] = ()
    blocking: Collection[JobKey] | None = None  # None where no merge is at stake
    experiments: Sequence[Experiment] = ()
    attempt: int = 1
    asked_by: str | None = None
    request: str | None = None
    callouts: Sequence[str] = ()  # what a reviewer must not miss, such as a loosened tolerance
    quotes: Sequence[str] = ()  # the errors that callouts speak of
    investigating: bool = False
    run_url: str | None = None
    downloads: bool = False  # fixed models and reproducers are among the run's artifacts


def render_comment(
    report: Report, context: CommentContext, templates: Path | None = None, limit: int = COMMENT_LIMIT
) -> str:
    """Return Markdown of at most `limit` bytes in UTF-8."""
    values = _values(report, context)
    return render_within("comment.md.j2", templates, values, len(values["causes"]), len(values["table"].lines), limit)


def headline(report: Report, context: CommentContext) -> str:
    """Return the comment's verdict as one line of plain text."""
    return escape.one_line(_verdict(report, context, _rows(report, context)).sentence)


def _rows(report: Report, context: CommentContext) -> list[Row]:
    return rows_of(report.results, context.waiting, context.blocking)


def _verdict(report: Report, context: CommentContext, rows: list[Row]) -> Headline:
    return headline_of(rows, report.interrupted, gates_merge=context.blocking is not None)


def _values(report: Report, context: CommentContext) -> dict[str, Any]:
    rows = _rows(report, context)
    states, causes = {row.state for row in rows} - {"passed", "failed"}, causes_of(rows)
    fixes = applicable_fixes(causes)
    return {
        "report": report,
        "context": context,
        "verdict": _verdict(report, context, rows),
        "rows": rows,
        "table": table_of(rows),
        "legend": [f"{icon} {MEANINGS[state]}" for state, icon in ICONS.items() if state in states],
        "causes": causes,
        "shipped": list({(row.model, row.target): row for row in rows}.values()),  # each model's last precision
        "can_apply": bool(fixes),
        "to_accept": list(dict.fromkeys(remedy for fix in fixes for remedy in fix.to_accept)),
        "changes": _changes(rows),
        "measurements": [(row, found) for row in rows if row.result and (found := sentences.job_facts(row.result))],
        "experiments": [(Row(*item.result.key, item.result), item.settings) for item in context.experiments],
        "tally": _tally,
    }


def _changes(rows: Sequence[Row]) -> list[tuple[Row, str]]:
    """Say what is better or worse in the jobs that work, the worse first. A failure's cause speaks for it."""
    found = []
    for row in sorted(rows, key=lambda row: not row.regressions):
        if row.result and row.result.status != "failed" and (attribution := row.result.attribution):
            news = [attribution.summary] if attribution.origin in ("fixed", "environment") else []
            news += [change.summary for change in attribution.changes if change.what not in ("build", "run")]
            if news:
                found.append((row, f"{' '.join(dict.fromkeys(news))} Baseline: {attribution.baseline}."))
    return found


def _tally(lines: Sequence[ModelLine]) -> str:
    return ", ".join(f"{count:,} {MEANINGS[state]}" for state, count in Counter(line.state for line in lines).items())
