"""Writes the reference pages of the signatures from the data."""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from pydantic import BaseModel

from trtbot.catalogue.entries import Entry, raised_entries
from trtbot.catalogue.wording import PLACEHOLDER
from trtbot.diagnosis.signatures.schema import Advice, Conditions, Example, NodeConditions, Signature
from trtbot.results import Category

_SECTIONS: dict[str, type[BaseModel]] = {
    "A signature": Signature,
    "`when`": Conditions,
    "`node` and `graph_has`": NodeConditions,
    "An entry of `fixes`": Advice,
    "An entry of `examples`": Example,
}


def render_catalogue(signatures: Sequence[Signature]) -> str:
    reproduced = sum(signature.reproduced for signature in signatures)
    lines = [
        "# Signature catalogue",
        "",
        "<!-- Generated: trtbot signatures catalogue > docs/signature-catalogue.md -->",
        "",
        f"There are {len(signatures)} signatures. The tests trigger the {reproduced} that are marked *reproduced* on a",
        "real TensorRT-RTX. Those marked *reported* are known only from bug reports, source code or documentation.",
        "`trtbot signatures show ID` prints one in full. The [format](#format) is at the end.",
    ]
    for category in (*get_args(Category), "note"):
        if members := [signature for signature in signatures if signature.category == category]:
            lines += ["", f"## {category}", "", "| Signature | Says | Confidence | Basis |", "|---|---|---|---|"]
            lines += map(_row, members)
    lines += [
        "",
        "## Found without a log",
        "",
        "trtbot raises these itself, from the model, the config and the outputs.",
    ]
    lines += ["", "| Id | Says | Category |", "|---|---|---|"]
    lines += (
        f"| `{id}` | {_cell(plain_summary(entry))} | {entry.category} |" for id, entry in raised_entries().items()
    )
    return "\n".join([*lines, "", "## Format", *_format_reference(), ""])


def plain_summary(signature: Signature | Entry) -> str:
    """Return the summary as it reads when nothing was captured."""
    return PLACEHOLDER.sub(lambda match: match[1].upper() if match[2] is None else match[2], signature.summary).strip()


def _row(signature: Signature) -> str:
    basis = "reproduced" if signature.reproduced else "reported"
    linked = f"[{basis}]({signature.source})" if signature.source else basis
    confidence = "" if signature.category == "note" else signature.confidence
    return f"| `{signature.id}` | {_cell(plain_summary(signature))} | {confidence} | {linked} |"


def _format_reference() -> Iterator[str]:
    for title, section in _SECTIONS.items():
        yield from ("", f"### {title}", "", "| Key | Meaning |", "|---|---|")
        yield from (f"| `{key}` | {_cell(field.description or '')} |" for key, field in section.model_fields.items())


def _cell(text: str) -> str:
    return re.sub(r"\s+", " ", text).replace("|", r"\|")
