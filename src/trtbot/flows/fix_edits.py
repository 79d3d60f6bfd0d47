"""Turns the verified fixes of a report into an edit of trtbot.yml. A report may come from a job that is not trusted."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from trtbot.config.editor import with_settings
from trtbot.config.models import EVERY_MODEL, ModelEntry
from trtbot.config.rewrites import RewriteCall
from trtbot.config.yaml_reader import read_yaml
from trtbot.errors import UsageError
from trtbot.results import Fix, Result
from trtbot.sources.entries import Entries

_KEYS_OF_A_FIX = {"rewrites", "keep_fp32", "builder", "precisions", "dims", "inputs"}
# What each key or rewrite gives up is known here, whatever the report says of it.
_NEEDS_ACCEPTING = {
    "precisions": ("fp32",),
    "dims": ("correct-profile", "smaller-shapes"),
    "inputs": ("correct-profile", "smaller-shapes"),
    "dequantize": ("dequantize",),
    "cut-postprocessing": ("cut-postprocessing",),
    "split-fusions": ("split-fusions",),
    "generic_kernels": ("generic-kernels",),
}


@dataclass
class Edits:
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by model
    summaries: dict[str, list[str]] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # why a model's failure is not mended
    to_accept: list[str] = field(default_factory=list)

    def applied_to(self, content: bytes, name: str) -> bytes:
        for model, settings in self.settings.items():
            content = with_settings(content, name, model, settings)
        return content


def collect_edits(results: Iterable[Result], accepted: Collection[str], present: Entries) -> Edits:
    """Raise UsageError for a fix that sets anything but a model's own build settings."""
    edits = Edits()
    for result in results:
        fix = next((fix for cause in result.diagnoses for fix in cause.fixes if fix.verified != "no"), None)
        if fix is None:
            if result.unexpected_failure:
                edits.left_out[result.model] = "No fix was found."
        elif (settings := _settings_in(fix, result.model)) is None:
            edits.left_out[result.model] = f"Its fix is no setting of the model's, so make it by hand. {fix.summary}"
        elif unnamed := _unaccepted(fix, settings, present.of(result.model), accepted):
            edits.left_out[result.model] = fix.summary
            edits.to_accept += [remedy for remedy in unnamed if remedy not in edits.to_accept]
        elif fix.summary not in (summaries := edits.summaries.setdefault(result.model, [])):
            summaries.append(fix.summary)
            edits.settings[result.model] = _joined(edits.settings.get(result.model, {}), settings)
    return edits


def _settings_in(fix: Fix, model: str) -> dict[str, Any] | None:
    data = read_yaml((fix.config or "").encode(errors="replace"), "The fix")
    if not isinstance(data, dict) or data.keys() != {"models"} or not isinstance(data["models"], list):
        return None
    entries = [entry for entry in data["models"] if entry != EVERY_MODEL]
    entry = entries[0] if len(entries) == 1 and isinstance(entries[0], dict) else {}
    try:
        # A narrowed profile may have to drop the samples, but no fix names others.
        keys = {key for key, value in entry.items() if (key, value) != ("samples", [])}
        if ModelEntry.model_validate(entry).path == model and keys <= {"path", *_KEYS_OF_A_FIX}:
            return {key: value for key, value in entry.items() if key != "path"}
    except ValidationError:
        pass
    raise UsageError(f"The fix for {model} sets something that no fix of trtbot's does, so nothing was changed.")


def _unaccepted(fix: Fix, settings: dict[str, Any], before: ModelEntry, accepted: Collection[str]) -> list[str]:
    after = ModelEntry(path=before.path, **settings)
    asked = [*settings, *(RewriteCall.parse(text).name for text in after.rewrites if text not in before.rewrites)]
    asked += ["generic_kernels"] if after.builder.generic_kernels and not before.builder.generic_kernels else []
    asked += ["dims"] if "samples" in settings else []
    choices = [
        *((remedy,) for remedy in fix.to_accept),
        *(_NEEDS_ACCEPTING[each] for each in asked if each in _NEEDS_ACCEPTING),
    ]
    unmet = [names for names in choices if set(names).isdisjoint(accepted)]
    return list(dict.fromkeys(next((name for name in names if name in fix.to_accept), names[0]) for names in unmet))


def _joined(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """Targets that were checked by different jobs each bring a fix of their own."""
    joined = first | second
    for key in first.keys() & second.keys():
        if key in ("rewrites", "keep_fp32") and isinstance(first[key], list) and isinstance(second[key], list):
            joined[key] = list(dict.fromkeys([*first[key], *second[key]]))
        elif isinstance(first[key], dict) and isinstance(second[key], dict):
            joined[key] = first[key] | second[key]
    return joined
