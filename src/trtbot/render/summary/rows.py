"""Jobs as the rows of a report, and the table of models by targets that they make."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from trtbot.results import Change, JobKey, Precision, Result
from trtbot.results.gates import failed_gates, is_excused

RowStatus = Literal["failed", "error", "waiting", "regressed", "expected", "built", "passed"]

# From the worst state to the best.
ICONS: dict[RowStatus, str] = {
    "failed": "❌",
    "error": "🔌",
    "waiting": "⏳",
    "regressed": "📉",
    "expected": "🚧",
    "built": "🔨",
    "passed": "✅",
}
MEANINGS: dict[RowStatus, str] = {
    "failed": "failed",
    "error": "not checked: runner trouble",
    "waiting": "waiting",
    "regressed": "works, but regressed",
    "expected": "expected failure",
    "built": "built, not compared",
    "passed": "passed",
}


@dataclass(frozen=True)
class Row:
    """One job. It has no result while it is awaited."""

    model: str
    target: str
    precision: Precision
    result: Result | None
    blocks: bool = False

    @property
    def regressions(self) -> list[Change]:
        return self.result.attribution.regressions if self.result and self.result.attribution else []

    @property
    def state(self) -> RowStatus:
        if self.result is None:
            return "waiting"
        if gates := failed_gates(self.result):
            return gates[0].shown_as
        if is_excused(self.result):
            return "expected"
        return "regressed" if self.regressions else "passed"  # such a regression is only a warning

    @property
    def icon(self) -> str:
        return ICONS[self.state]


@dataclass(frozen=True)
class ModelLine:
    """One line of the table: a model's rows on each target."""

    model: str
    cells: list[list[Row]]

    @property
    def state(self) -> RowStatus:
        return worst_state(row for cell in self.cells for row in cell)


@dataclass(frozen=True)
class Table:
    targets: list[str]
    lines: list[ModelLine]  # worst first


def rows_of(
    results: Iterable[Result], waiting: Sequence[JobKey] = (), blocking: Collection[JobKey] | None = None
) -> list[Row]:
    """Return a row for each job. One that is awaited again hides the result that it will replace."""
    blockers = set(blocking or ())
    rows = {result.key: Row(*result.key, result, result.key in blockers) for result in results}
    return list((rows | {key: Row(*key, None) for key in waiting}).values())


def severity(state: RowStatus) -> int:
    """Return a sort key that puts the worst state first."""
    return list(ICONS).index(state)


def worst_state(rows: Iterable[Row]) -> RowStatus:
    return min((row.state for row in rows), key=severity, default="passed")


def table_of(rows: Sequence[Row]) -> Table:
    targets = list(dict.fromkeys(row.target for row in rows))
    cells: dict[str, dict[str, list[Row]]] = {}
    for row in rows:
        cells.setdefault(row.model, {}).setdefault(row.target, []).append(row)
    lines = [ModelLine(model, [by_target.get(name, []) for name in targets]) for model, by_target in cells.items()]
    return Table(targets, sorted(lines, key=lambda line: severity(line.state)))
