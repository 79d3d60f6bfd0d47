"""What differs for one job between two TensorRT releases, and which release between them brought it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from trtbot.config.history import HistorySettings
from trtbot.history.analysis.bisection import bisect_releases
from trtbot.history.analysis.changes import confirmed_changes, find_changes, got_past
from trtbot.history.store.records import Entry
from trtbot.results import Change, Result
from trtbot.results.upgrade import ReleaseChange


@dataclass(frozen=True)
class Span:
    """One job across releases."""

    before: Result
    after: Result
    versions: Callable[[], Sequence[str]]  # from the old release to the new one; only listed if something changed
    check: Callable[[int, bool], Result]  # the job on the release at that place; afresh if the flag is set


def release_changes(span: Span, settings: HistorySettings) -> list[ReleaseChange]:
    before, after = Entry.of(span.before), Entry.of(span.after)
    if before is None or after is None:
        return []
    changes = confirmed_changes(
        [before], after, settings, lambda: Entry.of(span.check(-1, True)), lambda: Entry.of(span.check(0, True))
    )
    return [_located(change, span, before, after, settings) for change in changes]


def _located(change: Change, span: Span, before: Entry, after: Entry, settings: HistorySettings) -> ReleaseChange:
    def shows_change(place: int) -> bool | None:
        entry = Entry.of(span.check(place, False))
        if entry is None:
            return None
        if any(
            (found.what, found.kind) == (change.what, change.kind) for found in find_changes([before], entry, settings)
        ):
            return True
        return False if _is_like(entry, before, after) else None

    versions = span.versions()
    previous, first = bisect_releases(range(len(versions)), shows_change)
    is_regression = change.kind == "regression"
    return ReleaseChange(
        kind=change.kind,
        what=change.what,
        summary=change.summary,
        warning=change.warning or (is_regression and span.after.expected_failure is not None),
        model=after.model,
        precision=after.precision,
        first_release=versions[first],
        previous_release=versions[previous],
        untested=list(versions[previous + 1 : first]),
        diagnoses=span.after.diagnoses if is_regression else [],
    )


def _is_like(entry: Entry, before: Entry, after: Entry) -> bool:
    """Tell whether a release without the change got far enough to have shown it."""
    if after.status == "failed" and got_past(before, after):
        return got_past(entry, after)
    return entry.status == before.status or before.status == "failed"
