"""Keeps Markdown within a size limit by dropping detail, and verdicts only as a last resort."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from trtbot.render.formats.templating import BrokenTemplateError, has_overrides, render_or_raise, with_warning

COMMENT_LIMIT = 60_000  # bytes; GitHub refuses a comment of more than 65,536 characters


@dataclass(frozen=True)
class Detail:
    """How much a template is to show."""

    causes: int  # in full
    titles: int  # further causes, in a line each
    lines: int  # of the table
    jobs: bool = True  # each job's measurements
    logs: bool = True
    entries: int = 20  # of any other list
    cases: int = 5  # models spelled out under one cause
    name_length: int = 200
    text_length: int = 2000


def render_within(
    name: str, templates: Path | None, values: dict[str, Any], causes: int, lines: int, limit: int = COMMENT_LIMIT
) -> str:
    """Render with the most detail that fits in `limit` bytes of UTF-8, given how many causes and lines there are."""
    details = list(_less_and_less(causes, lines))
    try:
        text = _first_that_fits(name, templates, values, details, limit)
        if _size(text) > limit and has_overrides(templates):
            raise BrokenTemplateError(name, f"it does not fit in {limit:,} bytes")
    except BrokenTemplateError as error:
        room = limit - _size(with_warning(name, "", error))
        text = with_warning(name, _first_that_fits(name, None, values, details, room), error)
    if _size(text) <= limit:
        return text
    # Only the verdict's line is kept, since a cut anywhere else could leave a block open.
    return text.partition("\n")[0].encode()[:limit].decode(errors="ignore")


def _first_that_fits(
    name: str, templates: Path | None, values: dict[str, Any], details: Iterable[Detail], limit: int
) -> str:
    for detail in details:
        text = render_or_raise(name, templates, {**values, "detail": detail})
        if _size(text) <= limit:
            break
    return text


def _less_and_less(causes: int, lines: int) -> Iterator[Detail]:
    detail = Detail(causes=min(causes, 20), titles=causes, lines=lines)
    yield detail
    yield (detail := replace(detail, jobs=False))
    yield (detail := replace(detail, logs=False, cases=2, entries=10, text_length=600))
    while detail.titles > 25 or detail.causes > 3:
        yield (detail := replace(detail, causes=max(detail.causes // 2, 3), titles=max(detail.titles // 3, 25)))
    yield (detail := replace(detail, causes=1, titles=5, cases=1, entries=5, name_length=80, text_length=300))
    yield (detail := replace(detail, causes=0, titles=1, name_length=48))
    # The models that no longer fit are counted by verdict. The table is sorted, so they are the healthiest.
    while detail.lines:
        yield (detail := replace(detail, lines=detail.lines * 2 // 3))


def _size(text: str) -> int:
    return len(text.encode())
