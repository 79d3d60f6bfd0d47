"""Ways in which a pull request's config asks less of its models. A reviewer is told of each."""

from collections.abc import Iterator, Sequence

from trtbot.config import Config, ModelEntry, Tolerance
from trtbot.config.targets import LOCAL_TARGET
from trtbot.render.summary.units import listing
from trtbot.sources.discovery import entries_for


def weakened_checks(base: Config, effective: Config, paths: Sequence[str]) -> list[str]:
    """`paths` are the models that may exist after the pull request. Those weakened alike share a sentence."""
    before, after = entries_for(base, paths), entries_for(effective, paths)
    targets = list(base.targets) or [LOCAL_TARGET]
    affected: dict[tuple[str, str], list[str]] = {}
    for name in dict.fromkeys([*before, *after]):
        for change in _weakenings(before.get(name), after.get(name), targets):
            affected.setdefault(change, []).append(f"`{name}`")
    return [f"This pull request {start} {listing(names, 5)}{end}." for (start, end), names in affected.items()]


def _weakenings(old: ModelEntry | None, new: ModelEntry | None, targets: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the words before and after the model's name."""
    if new is None:
        yield "drops", " from the config, so it is no longer checked"
        return
    if new.expect_failure and not (old and old.expect_failure):
        yield "adds an expected failure for", f": {new.expect_failure.rstrip('.')}"
    for precision, tolerance in new.tolerance.items():
        earlier = old.tolerance.get(precision, Tolerance()) if old else Tolerance()
        for change in _loosenings(earlier, tolerance):
            yield f"loosens the {precision} tolerance of", change
    if old is None:
        return
    if dropped := [name for name in old.precisions if name not in new.precisions]:
        yield "no longer checks", f" in {listing(dropped, 4)}"
    if dropped_targets := [name for name in old.targets or targets if name not in (new.targets or targets)]:
        yield "no longer checks", f" on {listing((f'`{name}`' for name in dropped_targets), 5)}"
    if old.samples and not new.samples:
        yield "no longer checks", " with real samples"


def _loosenings(old: Tolerance, new: Tolerance) -> Iterator[str]:
    """A first value counts too, since the calibrated one that it replaces is not known yet."""
    for kind, unset in (("relative", "calibrated"), ("absolute", "none")):
        before, after = getattr(old, kind), getattr(new, kind)
        if after is not None and (before is None or after > before):
            yield f" ({kind}: from {unset if before is None else before} to {after})"
