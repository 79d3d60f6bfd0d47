"""Which failures `expect_failure` excuses: the one that it was written for, and no other."""

from collections.abc import Sequence

from trtbot.config import ModelEntry
from trtbot.results import Result

# Found before TensorRT saw the model: its files are missing or broken, or the config does not fit them.
_NOT_LOOKED_AT = ("invalid-model", "usage", "shape-profile")


def with_excuse(result: Result, entry: ModelEntry, base_entry: ModelEntry | None = None) -> Result:
    """Return the result with the entry's excuse, if that applies. `base_entry` is the one on the base branch."""
    if entry.expect_failure is None:
        return result.model_copy(update={"expected_failure": None})
    objection = _objection(result, entry, base_entry) if result.status == "failed" else None
    if objection is None:
        return result.model_copy(update={"expected_failure": entry.expect_failure})
    note = f"`expect_failure` does not excuse this failure, because {objection}."
    return result.model_copy(update={"expected_failure": None, "notes": list(dict.fromkeys([note, *result.notes]))})


def needless_excuses(results: Sequence[Result]) -> list[str]:
    """Return a sentence for each model that was expected to fail, and failed nowhere."""
    troubled = {result.model for result in results if result.status in ("failed", "error")}
    unproven = {result.model for result in results if result.status == "built"}
    return [
        f"`{model}` was expected to fail and now builds. If building was the trouble, remove its `expect_failure`."
        if model in unproven
        else f"`{model}` was expected to fail and now passes, so remove its `expect_failure`."
        for model in dict.fromkeys(result.model for result in results if result.expected_failure)
        if model not in troubled
    ]


def _objection(result: Result, entry: ModelEntry, base_entry: ModelEntry | None) -> str | None:
    causes = [cause.signature for cause in result.diagnoses]
    if entry.expect_causes:
        others = [cause for cause in causes or ["unknown"] if cause not in entry.expect_causes]
        return f"`expect_causes` does not list `{others[0]}`" if others else None
    cure = f". To excuse it, add `expect_causes: [{', '.join(dict.fromkeys(causes))}]`" if causes else ""
    if result.stage == "load" and any(cause.category in _NOT_LOOKED_AT for cause in result.diagnoses):
        return f"TensorRT never saw the model{cure}"
    is_old_excuse = base_entry is not None and base_entry.expect_failure == entry.expect_failure
    if is_old_excuse and result.attribution and result.attribution.same_failure is False:
        return f"the model does not fail in this way on the base branch{cure}"
    return None
