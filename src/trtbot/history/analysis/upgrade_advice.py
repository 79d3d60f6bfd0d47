"""The plain verdict that ends `trtbot upgrade`."""

from collections.abc import Iterable, Sequence

from trtbot.results import Result
from trtbot.results.upgrade import Advice, ReleaseChange


def advise(
    release: str, before: Sequence[Result], after: Sequence[Result], changes: Sequence[ReleaseChange]
) -> tuple[Advice, str]:
    """Say whether to move to `release`, and why."""
    total = len({result.model for result in after})
    regressions = [change for change in changes if change.kind == "regression"]
    if serious := [change for change in regressions if not change.warning]:
        return "hold", f"Do not move to {release} yet: {_count(serious, total)} would regress."
    if unchecked := [result for result in (*before, *after) if result.status == "error"]:
        return "unknown", f"It is not known whether {release} is safe: {_count(unchecked, total)} could not be checked."
    if all(result.status == "failed" for result in after):
        return "upgrade-with-care", f"Nothing unexpected breaks on {release}, but no model works there."
    caveats = []
    if regressions:
        aspects = " and ".join(sorted({change.what for change in regressions}))
        caveats.append(f"{_count(regressions, total)} would regress in {aspects}")
    if unproven := [result for result in after if result.status == "built"]:
        caveats.append(f"{_count(unproven, total)} could only be built, so accuracy is not proven")
    asides = _asides(after, changes, total)
    if caveats:
        return "upgrade-with-care", f"You can move to {release}, but {', and '.join(caveats)}.{asides}"
    return "upgrade", f"It is safe to move to {release}: nothing regresses.{asides}"


def _asides(after: Sequence[Result], changes: Sequence[ReleaseChange], total: int) -> str:
    improved = [change for change in changes if change.kind == "improvement"]
    failing = [result for result in after if result.status == "failed"]
    counts = ((improved, "would improve"), (failing, "would still fail"))
    return "".join(f" {_count(items, total).capitalize()} {text}." for items, text in counts if items)


def _count(items: Iterable[Result | ReleaseChange], total: int) -> str:
    return "the model" if total == 1 else f"{len({item.model for item in items})} of {total} models"
