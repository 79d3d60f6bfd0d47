"""Ways in which a pull request's config asks less of its models. A reviewer is told of each."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from trtbot.config import Config, ModelEntry, Tolerance
from trtbot.config.patterns import PatternSet
from trtbot.config.targets import LOCAL_TARGET
from trtbot.render.formats.escape import shorten
from trtbot.render.summary.units import listing
from trtbot.sources.entries import MODEL_SUFFIXES, Entries, entries_for

# These have sentences of their own, or cannot ask less. A change to any other key is called out as it is.
_JUDGED_APART = {"path", "url", "sha256", "precisions", "targets", "tolerance", "expect_failure", "samples"}
_LONGEST_VALUE = 120


def weakened_checks(base: Config, effective: Config, paths: Sequence[str]) -> list[str]:
    """`paths` are the models that may exist after the pull request. Those weakened alike share a sentence."""
    before, after = entries_for(base, paths), entries_for(effective, paths)
    targets = list(base.targets) or [LOCAL_TARGET]
    affected: dict[tuple[str, str], list[str]] = {}
    for name in dict.fromkeys([*before, *after]):
        for change in _weakenings(before.get(name), after.get(name), targets):
            affected.setdefault(change, []).append(f"`{name}`")
    for name, target in effective.targets.items():
        if name in base.targets and target.tensorrt != base.targets[name].tensorrt:
            affected.setdefault(("changes the TensorRT release of", f" to `{target.tensorrt}`"), []).append(f"`{name}`")
    return [f"This pull request {start} {listing(names, 5)}{end}." for (start, end), names in affected.items()]


def weakened_files(
    config: Config, changed: Collection[str], before: Collection[str], after: Collection[str]
) -> list[str]:
    """Call out the ways to ask less that leave the config alone."""
    entries, samples = Entries(config), PatternSet(pattern for entry in config.models for pattern in entry.samples)
    replaced = [path for path in changed if path in before]
    lost_a_model = any(path not in after and entries.is_model(path) for path in replaced)
    added = [path for path in changed if path not in before and lost_a_model]
    found = {
        "removes or replaces the samples {}": [path for path in replaced if samples.matching(path)],
        "moves a model to {}, where the config does not check it": [
            path for path in added if path.lower().endswith(MODEL_SUFFIXES) and not entries.is_model(path)
        ],
        "changes {}, which may decide how trtbot runs": [
            path for path in replaced if path.startswith(".github/workflows/") and "trtbot" in path
        ],
    }
    return [
        f"This pull request {words.format(listing((f'`{path}`' for path in paths), 5))}."
        for words, paths in found.items()
        if paths
    ]


def _weakenings(old: ModelEntry | None, new: ModelEntry | None, targets: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the words before and after the model's name."""
    if new is None:
        yield "drops", " from the config, so it is no longer checked"
        return
    if new.expect_failure and new.expect_failure != (old and old.expect_failure):
        verb = "changes the" if old and old.expect_failure else "adds an"
        yield f"{verb} expected failure for", f": {new.expect_failure.rstrip('.')}"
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
    elif lost := [pattern for pattern in old.samples if pattern not in new.samples]:
        yield "no longer checks", f" with the samples {listing((f'`{pattern}`' for pattern in lost), 5)}"
    for precision, earlier in old.tolerance.items():
        if earlier.relative is not None and new.tolerance.get(precision, Tolerance()).relative is None:
            yield f"removes the {precision} tolerance of", f" ({earlier.relative}), so the calibrated one applies"
    then, now = (entry.model_dump(mode="json", exclude=_JUDGED_APART, exclude_defaults=True) for entry in (old, new))
    for key in {**then, **now}:
        if then.get(key) != now.get(key):
            yield f"changes `{key}` of", f" from {_shown(then.get(key))} to {_shown(now.get(key))}"


def _shown(value: Any) -> str:
    return "the default" if value is None else f"`{shorten(json.dumps(value).replace(chr(34), ''), _LONGEST_VALUE)}`"


def _loosenings(old: Tolerance, new: Tolerance) -> Iterator[str]:
    """A first value counts too, since the calibrated one that it replaces is not known yet."""
    for kind, unset in (("relative", "calibrated"), ("absolute", "none")):
        before, after = getattr(old, kind), getattr(new, kind)
        if after is not None and (before is None or after > before):
            yield f" ({kind}: from {unset if before is None else before} to {after})"
