"""What counts as a regression or an improvement between two results of one job."""

import statistics
from collections.abc import Callable, Sequence

from trtbot.config.history import HistorySettings
from trtbot.history.store.records import Entry
from trtbot.results import Change
from trtbot.results.changes import Aspect, ChangeKind, Delta, Quantity
from trtbot.results.scores import is_budget_signature

_QUANTITIES: tuple[Quantity, ...] = ("latency_ms", "error", "engine_bytes", "device_memory_bytes")
_FAILED_ASPECT: dict[str, Aspect] = {"run": "run", "compare": "accuracy"}
_ASPECTS: dict[Aspect, tuple[str, str]] = {
    "build": ("It no longer builds.", "It now builds."),
    "run": ("Its engine no longer runs.", "Its engine now runs."),
    "accuracy": ("Its outputs no longer match the reference.", "Its outputs now match the reference."),
    "budget": ("It does not meet its budget.", "It now meets its budget."),
}
# Launching one kernel more or less costs about this much, which is a large share of a tiny model's time.
_SMALLEST_LATENCY_CHANGE_MS = 0.02
_SMALLEST_MEMORY_CHANGE = 8 * 2**20
_ERROR_GROWTH = 4
_MAD_TO_SIGMA = 1.4826
_CONFIRMATIONS = 2

Measure = Callable[[], Entry | None]  # builds and runs a job afresh; None if the runner fails


def find_changes(baselines: Sequence[Entry], now: Entry, settings: HistorySettings) -> list[Change]:
    """Compare a result with its baseline. Any further baselines are earlier builds of it, which show its noise."""
    before = baselines[0]
    if change := outcome_change(before, now):
        return [change]
    if "failed" in (before.status, now.status):
        return []
    found = [_accuracy_change(before, now)]
    if is_same_work(before, now):
        found += [_latency_change(baselines, now, settings), _memory_change(before, now, settings)]
    return [change for change in found if change]


def confirmed_changes(
    baselines: Sequence[Entry],
    now: Entry,
    settings: HistorySettings,
    measure_now: Measure,
    measure_before: Measure | None = None,
) -> list[Change]:
    """Like `find_changes`, but a change in latency stands only if fresh builds show it too.

    Measuring the baseline again as well tells a slower model from a machine that is slower today.
    """
    changes = find_changes(baselines, now, settings)
    suspect = next((change for change in changes if change.what == "latency"), None)
    if suspect is None:
        return changes

    def shows_again(before: Sequence[Entry | None], after: Entry | None) -> bool:
        change = _latency_change([entry for entry in before if entry], after, settings) if after else None
        return change is not None and change.kind == suspect.kind

    stands = all(shows_again(baselines, measure_now()) for _ in range(_CONFIRMATIONS))
    if stands and measure_before:
        stands = shows_again([measure_before()], now)
    return [change for change in changes if stands or change is not suspect]


def outcome_change(before: Entry, now: Entry) -> Change | None:
    """Return the first step that worked in one result and failed in the other. A step not tried is no evidence."""
    earlier, later = _steps(before), _steps(now)
    for aspect, (lost, gained) in _ASPECTS.items():
        if aspect in earlier and aspect in later and earlier[aspect] != later[aspect]:
            return _change(aspect, worse=earlier[aspect], summary=lost if earlier[aspect] else gained)
    return None


def got_past(entry: Entry, failure: Entry) -> bool:
    """Tell whether a result got through the step at which another one failed."""
    return _steps(entry).get(_failed_aspect(failure), False)


def fail_alike(first: Entry, second: Entry) -> bool:
    return first.status == second.status == "failed" and _failed_aspect(first) == _failed_aspect(second)


def is_same_work(before: Entry, now: Entry) -> bool:
    """Tell whether latency and memory can be compared: the same device did the same amount of work."""
    return before.machine.same_device(now.machine) and sorted(before.shapes.values()) == sorted(now.shapes.values())


def deltas(before: Entry, now: Entry) -> list[Delta]:
    quantities = _QUANTITIES if is_same_work(before, now) else ("error",)
    pairs = ((quantity, getattr(before, quantity), getattr(now, quantity)) for quantity in quantities)
    return [Delta(quantity=name, before=old, after=new) for name, old, new in pairs if None not in (old, new)]


def _failed_aspect(entry: Entry) -> Aspect:
    return "budget" if is_budget_signature(entry.signature) else _FAILED_ASPECT.get(entry.stage, "build")


def _steps(entry: Entry) -> dict[Aspect, bool]:
    """Return whether each step that was tried worked."""
    if entry.status == "passed":
        return dict.fromkeys(_ASPECTS, True)
    if entry.status == "built" or _failed_aspect(entry) == "budget":
        ran: dict[Aspect, bool] = {"run": True} if entry.latency_ms else {}
        return {"build": True, **ran, "budget": entry.status == "built"}
    steps = list(_ASPECTS)
    failed_at = steps.index(_failed_aspect(entry))
    return {aspect: index < failed_at for index, aspect in enumerate(steps[: failed_at + 1])}


def _latency_change(baselines: Sequence[Entry], now: Entry, settings: HistorySettings) -> Change | None:
    timed = [entry for entry in baselines if not entry.throttled]
    # A cached result repeats its measurement, and must not count as another build.
    medians = {entry.latency_ms for entry in timed if entry.latency_ms}
    if not medians or not now.latency_ms or now.throttled:
        return None
    before, after = statistics.median(medians), now.latency_ms
    between_builds = _MAD_TO_SIGMA * statistics.median(abs(value - before) for value in medians) / before
    within_run = statistics.median(entry.latency_spread or 0.0 for entry in (*timed, now))
    threshold = max(settings.latency_threshold, 3 * between_builds, within_run)
    if abs(after - before) < max(threshold * min(before, after), _SMALLEST_LATENCY_CHANGE_MS):
        return None
    summary = f"Latency {_moved(before, after)}, from {before:.4g} ms to {after:.4g} ms."
    return _change("latency", after > before, summary, warning=not settings.latency_fails)


def _memory_change(before: Entry, now: Entry, settings: HistorySettings) -> Change | None:
    if not before.engine_bytes or not now.engine_bytes:
        return None
    old, new = before.engine_bytes, now.engine_bytes
    if before.device_memory_bytes is not None and now.device_memory_bytes is not None:
        old, new = old + before.device_memory_bytes, new + now.device_memory_bytes
    if abs(new - old) < max(settings.memory_threshold * min(old, new), _SMALLEST_MEMORY_CHANGE):
        return None
    summary = f"The memory that it needs {_moved(old, new)}, from {old / 2**20:,.0f} MiB to {new / 2**20:,.0f} MiB."
    return _change("memory", new > old, summary)


def _accuracy_change(before: Entry, now: Entry) -> Change | None:
    """Between results that both pass, only a leap to or from the tolerance's edge is news, and only a warning."""
    if before.error is None or now.error is None or not before.tolerance or not now.tolerance:
        return None
    low, high = sorted((before, now), key=lambda entry: entry.error or 0.0)
    if (high.error or 0.0) < max(_ERROR_GROWTH * (low.error or 0.0), (high.tolerance or 0.0) / 2):
        return None
    summary = f"The error went from {before.error:.2g} to {now.error:.2g}; the tolerance is {now.tolerance:.2g}."
    return _change("accuracy", now.error > before.error, summary, warning=True)


def _moved(before: float, after: float) -> str:
    return f"{'rose' if after > before else 'fell'} {abs(after / before - 1):.0%}"


def _change(what: Aspect, worse: bool, summary: str, warning: bool = False) -> Change:
    kind: ChangeKind = "regression" if worse else "improvement"
    return Change(kind=kind, what=what, summary=summary, warning=warning and worse)
