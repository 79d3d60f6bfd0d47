"""The one sentence that sums up a run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from trtbot.catalogue.wording import plural
from trtbot.render.summary.rows import ICONS, Row, RowStatus, worst_state
from trtbot.render.summary.sentences import was_run
from trtbot.render.summary.units import listing


@dataclass(frozen=True)
class Headline:
    state: RowStatus
    sentence: str

    @property
    def icon(self) -> str:
        return ICONS[self.state]


def headline_of(rows: Sequence[Row], interrupted: bool = False, gates_merge: bool = False) -> Headline:
    """Sum up the rows. With `gates_merge`, also say whether they block the merge."""
    clauses = _clauses(rows)
    if interrupted:
        clauses.append("the run was interrupted")
    sentence = "; ".join(clauses) or "no models to check"
    state = worst_state(rows)
    if any(row.blocks for row in rows):
        sentence = f"merge blocked: {sentence}"
    elif gates_merge and state != "passed" and not interrupted and all(row.result for row in rows):
        sentence += " (does not block the merge)"
    if interrupted and state != "failed":
        state = "error"
    return Headline(state, sentence[0].upper() + sentence[1:])


def _clauses(rows: Sequence[Row]) -> list[str]:
    total = len({row.model for row in rows})
    built = [row.result for row in rows if row.result and row.state == "built"]
    unproven = "compared" if any(was_run(result) for result in built) else "run"
    predicates: dict[RowStatus, str] = {
        "failed": "failed",
        "error": "could not be checked",
        "regressed": "regressed",
        "expected": "failed as expected",
        "built": f"built, not {unproven}",
    }
    # A model counts once, under the first of these that it shows, so that the counts add up.
    first_states = {row.model: state for state in reversed(predicates) for row in rows if row.state == state}
    tally = Counter(first_states.values())
    counts = [(tally[state], text) for state, text in predicates.items() if tally[state]]
    awaited = [row.target for row in rows if row.state == "waiting"]
    if total and not counts and not awaited:
        counts = [(total, "passed")]
    clauses = [f"{count if index else _share(count, total)} {text}" for index, (count, text) in enumerate(counts)]
    return [*clauses, f"waiting for {listing(awaited, 4)}"] if awaited else clauses


def _share(count: int, total: int) -> str:
    if count < total:
        return f"{count:,} of {plural(total, 'model')}"
    return {1: "1 model", 2: "both models"}.get(total, f"all {total:,} models")
