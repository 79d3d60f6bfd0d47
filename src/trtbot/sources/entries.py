"""Which paths a config means, and the settings of each, without looking at any file."""

import os
from collections.abc import Iterable

from trtbot.config import Config, ModelEntry
from trtbot.config.patterns import PatternSet

MODEL_SUFFIXES = (".onnx",)
PACKAGE_FOLDERS = ("node_modules", "site-packages", "dist-packages")


class Entries:
    """A config's `models`, ready for many look-ups."""

    def __init__(self, config: Config) -> None:
        self._are_listed = bool(config.models)
        self.all = config.models or [ModelEntry(path=".")]
        self.patterns = PatternSet(entry.path for entry in self.all)
        self._files = {_normal(entry) for entry in self.all}

    def of(self, name: str) -> ModelEntry:
        """Merge the entries that match a model. Later keys win, and an entry for the file itself wins over a glob."""
        matching = sorted(self._matching(name), key=lambda entry: _names_the_file(entry, name))
        if not matching or not self._are_listed:
            return ModelEntry(path=name)
        settings = {key: getattr(entry, key) for entry in matching for key in entry.model_fields_set}
        # Names that a glob sets may be meant for other models, so the merged entry keeps that glob as its path.
        path = next(
            (
                entry.path
                for entry in reversed(matching)
                if entry.dims or entry.profiles or entry.inputs or entry.outputs
            ),
            matching[-1].path,
        )
        return matching[-1].model_copy(update=settings | {"path": path})

    def is_model(self, name: str) -> bool:
        if name in self._files:
            return True
        if not name.lower().endswith(MODEL_SUFFIXES):
            return False
        parts = name.split("/")
        hidden = [n for n, part in enumerate(parts) if part.startswith(".") or part in PACKAGE_FOLDERS]
        # A pattern reaches into such a folder only by spelling it out.
        needed = "/".join(parts[: hidden[-1] + 1]) if hidden else ""
        return any(_normal(entry).startswith(needed) for entry in self._matching(name))

    def unmatched(self, names: Iterable[str]) -> list[ModelEntry]:
        """Return the listed entries that match none of these models."""
        matched = {number for name in names for number in self.patterns.matching(name)}
        return [entry for number, entry in enumerate(self.all) if self._are_listed and number not in matched]

    def _matching(self, name: str) -> list[ModelEntry]:
        return [self.all[number] for number in self.patterns.matching(name)]


def entries_for(config: Config, names: Iterable[str]) -> dict[str, ModelEntry]:
    """Return the entry of each of these paths that is a model to check."""
    entries = Entries(config)
    return {name: entries.of(name) for name in names if entries.is_model(name)}


def entry_for(config: Config, name: str) -> ModelEntry:
    return Entries(config).of(name)


def _names_the_file(entry: ModelEntry, name: str) -> bool:
    return _normal(entry) == name


def _normal(entry: ModelEntry) -> str:
    return os.path.normpath(entry.path.strip().replace("\\", "/"))
