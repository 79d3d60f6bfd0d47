"""Turns an id and its values into a diagnosis, with the words of the YAML files in this folder."""

import functools
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict

from trtbot.catalogue import wording
from trtbot.results import Category, Confidence, Diagnosis, Fix


class Case(BaseModel):
    """Words that replace the entry's own, for one of the ways in which its id comes about."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    summary: str = ""
    explanation: str = ""
    fixes: list[str | Fix] = []


class Entry(BaseModel):
    model_config = Case.model_config

    id: str
    category: Category
    confidence: Confidence = "high"
    summary: str
    explanation: str = ""
    fixes: list[str | Fix] = []
    remedies: list[str] = []
    source: str | None = None
    cases: dict[str, Case] = {}


def diagnosis_for(id: str, /, **values: object) -> Diagnosis:
    """Word `id` or `id/case`. A list is written as "a, b and c", and a value of None counts as unknown."""
    name, _, case = id.partition("/")
    entry = raised_entries()[name]
    if case:
        words = entry.cases[case]
        entry = entry.model_copy(update={key: getattr(words, key) for key in words.model_fields_set})
    known = {key: items for key, value in values.items() if (items := _as_texts(value))}
    fixes = (Fix(summary=fix) if isinstance(fix, str) else fix for fix in entry.fixes)
    return Diagnosis(
        signature=entry.id,
        category=entry.category,
        confidence=entry.confidence,
        summary=wording.fill_text(entry.summary, known),
        explanation=wording.fill_text(entry.explanation, known),
        fixes=[filled for fix in fixes if (filled := wording.fill_fix(fix, known))],
        remedies=list(entry.remedies),
        source=entry.source,
    )


@functools.cache
def raised_entries() -> dict[str, Entry]:
    items = (item for file in sorted(Path(__file__).parent.glob("*.yaml")) for item in read_data(file))
    return {entry.id: entry for entry in map(Entry.model_validate, items)}


def read_data(path: Path) -> Any:
    """Read a YAML file that is part of trtbot."""
    # The C loader is ten times as fast, and every command that diagnoses pays for this.
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _as_texts(value: object) -> list[str]:
    return [] if value is None else list(map(str, value)) if isinstance(value, list) else [str(value)]
