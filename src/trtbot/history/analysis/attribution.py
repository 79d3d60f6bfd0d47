"""Says who is behind a result: the change under test, what came before it, or the environment."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from trtbot.config.history import HistorySettings
from trtbot.history.analysis.baselines import Baseline, Lookup
from trtbot.history.analysis.changes import Measure, confirmed_changes, deltas, fail_alike, got_past, outcome_change
from trtbot.history.store.history import History
from trtbot.history.store.records import Content, Entry
from trtbot.results import Attribution, Change, JobKey
from trtbot.results.changes import Origin


@dataclass(frozen=True)
class BaseJob:
    """A job as the base branch has it."""

    name: str  # such as "main at 3f2a9c1"
    job: JobKey
    content: Content
    same_release: bool  # both branches ask for the same TensorRT
    build: Callable[[], Entry | None]
    rebuild: Measure


@dataclass(frozen=True)
class _Wording:
    new: str
    existing: str
    fixed: str


_LONGEST_GIST = 100  # a record cuts a long summary short
_PULL_REQUEST = _Wording("New in this PR", "Already failing on the base branch", "Fixed by this PR")
_LAST_RUN = _Wording(
    "New since the last recorded run", "Already failing when last recorded", "Fixed since last recorded"
)


def against_last_run(now: Entry, history: History, settings: HistorySettings, rebuild: Measure) -> Attribution | None:
    """Compare a result with the version of its job that was recorded last."""
    newest = next(history.past(now.job), None)
    if newest is None:
        return None
    lookup = Lookup(history, now.job, newest.entry.content)
    baseline = lookup.on(now.machine) or lookup.on_last_machine()
    if baseline is None:
        return None
    return _explain(now, baseline, _changes(now, baseline, settings, rebuild), lookup, _LAST_RUN)


def against_base(
    now: Entry, base: BaseJob, history: History | None, settings: HistorySettings, rebuild: Measure
) -> Attribution | None:
    """Compare a result with the base branch's: a like-for-like record if there is one, or else a build of it."""
    lookup = Lookup(history, base.job, base.content)
    baseline = lookup.on(now.machine) or _stand_in(now, base, lookup, settings)
    if baseline is None:
        return None
    rebuild_base = base.rebuild if settings.build_base and base.content != now.content else None
    return _explain(now, baseline, _changes(now, baseline, settings, rebuild, rebuild_base), lookup, _PULL_REQUEST)


def without_base(now: Entry, base_name: str) -> Attribution | None:
    """Attribute the result of a model that the base branch does not have."""
    if now.status != "failed":
        return None
    return Attribution(origin="new", summary=f"{_PULL_REQUEST.new}, which adds this model.", baseline=base_name)


def _stand_in(now: Entry, base: BaseJob, lookup: Lookup, settings: HistorySettings) -> Baseline | None:
    """Return the next best thing to a like-for-like record."""
    elsewhere = lookup.on_last_machine()
    if base.content == now.content and elsewhere:
        return elsewhere
    if base.content == now.content and base.same_release:
        return Baseline(f"{base.name}, which has the same model and settings", [now])
    if settings.build_base and (built := base.build()):
        return Baseline(f"{base.name}, built for this run ({built.machine})", [built])
    return elsewhere


def _changes(
    now: Entry, baseline: Baseline, settings: HistorySettings, rebuild: Measure, rebuild_base: Measure | None = None
) -> list[Change]:
    before = baseline.entry
    if (before.content, before.machine) == (now.content, now.machine):
        # Nothing changed, so whatever moved in the measurements is noise.
        return [change] if (change := outcome_change(before, now)) else []
    return confirmed_changes(baseline.builds, now, settings, rebuild, rebuild_base)


def _explain(now: Entry, baseline: Baseline, changes: list[Change], lookup: Lookup, wording: _Wording) -> Attribution:
    before = baseline.entry
    origin, summary = _blame(now, before, changes, wording)
    success = lookup.last_success(before) if origin == "existing" else None
    if success and success.entry.machine != now.machine:
        summary = f"{_environment_changed(now, success.entry)} {summary}"
        return Attribution(origin="environment", summary=summary, baseline=success.name)
    moved = [] if before is now else deltas(before, now)
    same_failure = None if now.status != "failed" or origin == "unknown" else _is_same_failure(before, now)
    return Attribution(
        origin=origin, summary=summary, baseline=baseline.name, changes=changes, deltas=moved, same_failure=same_failure
    )


def _is_same_failure(before: Entry, now: Entry) -> bool:
    if before.status != "failed" or not fail_alike(before, now) or before.signature != now.signature:
        return False
    if before.other_signatures is not None and not set(now.other_signatures or ()) <= {*before.other_signatures}:
        return False
    # One signature covers every missing operator, so the summary has to agree too, but for names and numbers.
    return now.stage != "parse" or _gist(before) == _gist(now)


def _gist(entry: Entry) -> str:
    return re.sub(r"'[^']*'?|[\d,.]+", "", entry.summary or "")[:_LONGEST_GIST]


def _blame(now: Entry, before: Entry, changes: list[Change], wording: _Wording) -> tuple[Origin, str]:
    if now.status == "failed" and not got_past(before, now):
        if before.status != "failed":
            return "unknown", "It is not known whether this is new: the baseline never got this far."
        same_cause = fail_alike(before, now) and before.signature == now.signature
        return "existing", wording.existing + ("." if same_cause else ", though for another reason.")
    if not changes:
        return "unchanged", "No change from the baseline."
    if before.content == now.content:
        return "environment", _environment_changed(now, before)
    if before.machine != now.machine:
        return (
            "unknown",
            f"The model or its settings changed, and so did the environment: {_then_and_now(now, before)}.",
        )
    if before.status == "failed" and now.status != "failed":
        return "fixed", f"{wording.fixed}."
    if before.model_digest == now.model_digest:
        return "new", f"{wording.new}: the model is the same, but its settings changed."
    return "new", f"{wording.new}."


def _environment_changed(now: Entry, before: Entry) -> str:
    if before.machine == now.machine:
        return "The model, its settings and the software are unchanged, so suspect the machine or a flaky build."
    return f"Changed with the environment: {_then_and_now(now, before)}."


def _then_and_now(now: Entry, before: Entry) -> str:
    then, today = before.machine.differences(now.machine), now.machine.differences(before.machine)
    return f"last {before.status} on {then}; this runner now has {today}"
