"""What is known about one merge, or one pushed commit: a row for each model, target and precision.

Each attempt keeps the state in a check run of its own, and a reader merges those of the same pull request and base.
So attempts that overlap cannot lose each other's rows, and a new commit or base starts with none.
"""

import re
from collections.abc import Callable, Iterable

from trtbot.github.state.packing import pack, unpack
from trtbot.results import JobKey, Precision, Record, Result, gates

_STORED = re.compile(r"<!-- trtbot:state:1 ([A-Za-z0-9+/=]+) -->")
_LARGEST_STORED = 65_000


class JobState(Record):
    model: str
    target: str
    precision: Precision
    experiment: str | None = None  # the settings that were tried; such a row is no part of the verdict
    exported: bool = False  # `model` is a config entry's path, which only the check job can expand
    shard: int = 0  # which of its target's jobs has the row; 0 where there is only one
    outside_git: bool = False
    content: str = ""  # identifies the files and settings that the row is about
    attempt: int = 1
    result: Result | None = None
    blocks: bool = False
    settled_at: float = 0.0

    @property
    def key(self) -> JobKey:
        return self.model, self.target, self.precision

    @property
    def recency(self) -> tuple[int, bool, float]:
        return self.attempt, self.result is not None, self.settled_at


class CommitState(Record):
    pull_request: int | None = None
    base: str | None = None  # the commit that is merged into
    planned_at: float = 0.0
    attempt: int = 1
    first_attempt: int = 1  # the last one that ran everything; rows from before it are obsolete
    finished: list[int] = []  # attempts that have reported for the last time
    asked_by: str | None = None
    request: str | None = None
    run_url: str | None = None
    downloads: bool = False  # that run uploads fixed models and reproducers
    callouts: list[str] = []
    notes: list[str] = []
    rows: list[JobState] = []

    @property
    def verdict_rows(self) -> list[JobState]:
        return [row for row in self._live_rows() if row.experiment is None]

    @property
    def experiments(self) -> list[JobState]:
        return sorted((row for row in self._live_rows() if row.experiment is not None), key=lambda row: row.attempt)

    @property
    def waiting(self) -> list[JobState]:
        return [row for row in self.verdict_rows if row.result is None]

    @property
    def unsettled(self) -> list[JobState]:
        return [row for row in self.verdict_rows if row.result is None or row.blocks]

    @property
    def results(self) -> list[Result]:
        return [row.result for row in self.verdict_rows if row.result]

    @property
    def exit_status(self) -> int:
        if self.waiting:
            return gates.RUNNER_AT_FAULT
        return gates.merge_exit_status([row.result for row in self.verdict_rows if row.blocks and row.result])

    @property
    def conclusion(self) -> gates.Conclusion:
        return gates.conclusion(self.results, is_blocked=self.exit_status != 0)

    @property
    def progress(self) -> set[object]:
        """Differs between two states if one has news that the other lacks, whatever detail either has lost."""
        return {self.base, *self.finished, *((row.key, row.experiment, row.recency) for row in self.rows)}

    def map_results(self, change: Callable[[Result], Result | None]) -> "CommitState":
        rows = [row.model_copy(update={"result": row.result and change(row.result)}) for row in self.rows]
        return self.model_copy(update={"rows": rows})

    def _live_rows(self) -> list[JobState]:
        """An exported entry that still waits when its attempt is over has given way to the files that it matched."""
        return [
            row for row in self.rows if row.result or row.blocks or not (row.exported and row.attempt in self.finished)
        ]


def merge(states: Iterable[CommitState]) -> CommitState:
    """Keep the latest of each row. Among equals the first state wins, so pass the one with the most detail first."""
    states = list(states)
    base = max(states, key=lambda state: (state.attempt, state.planned_at)).base
    states = [state for state in states if state.base == base]
    newest = max(states, key=lambda state: state.attempt)
    first_attempt = max(state.first_attempt for state in states)
    finished = {attempt for state in states for attempt in state.finished}
    latest: dict[tuple[JobKey, str | None], JobState] = {}
    for row in (row for state in states for row in state.rows if row.attempt >= first_attempt):
        known = latest.setdefault((row.key, row.experiment), row)
        if row.recency > known.recency:
            latest[row.key, row.experiment] = row
    rows = sorted(latest.values(), key=lambda row: row.model)
    return newest.model_copy(update={"first_attempt": first_attempt, "finished": sorted(finished), "rows": rows})


def store(state: CommitState) -> str:
    """Return text for a check run, with as much detail as fits. If even the verdicts do not, there is no state."""
    for slim in (_without_pictures, _without_logs, _without_explanations, _verdict_only):
        packed = pack(state.map_results(slim))
        if len(packed) <= _LARGEST_STORED:
            return f"<!-- trtbot:state:1 {packed} -->"
    return ""


def restore(text: str | None) -> CommitState | None:
    match = _STORED.search(text or "")
    try:
        return unpack(match[1], CommitState) if match else None
    except ValueError:
        return None


def _without_pictures(result: Result) -> Result:
    """Samples may be private, and anyone who can see the repository can read a check run."""
    blank = {"image": None, "engine_image": None}
    scores = [
        each.model_copy(update={"worst": [s.model_copy(update=blank) for s in each.worst]}) for each in result.scores
    ]
    return result.model_copy(update={"scores": scores})


def _without_logs(result: Result) -> Result:
    return _without_pictures(result).model_copy(
        update={"log_excerpt": "", "comparisons": [], "environment": None, "log": None}
    )


def _without_explanations(result: Result) -> Result:
    cut: dict[str, object] = {"explanation": "", "evidence": [], "tried": [], "template": None, "origins": []}
    kept = [cause.model_copy(update={**cut, "nodes": cause.nodes[:3]}) for cause in result.diagnoses[:1]]
    return _verdict_only(result).model_copy(update={"diagnoses": kept, "attribution": result.attribution})


def _verdict_only(result: Result) -> Result:
    fields = result.model_dump(include={"model", "target", "precision", "status", "stage", "expected_failure"})
    return Result(**fields, reason=result.reason and result.reason[:200])
