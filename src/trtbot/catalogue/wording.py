"""Fills an entry's `{placeholders}`. Values come from logs and models, so they are quoted for where they land."""

import json
import re
import shlex
from collections.abc import Callable, Mapping, Sequence

from trtbot.results import Fix

Values = Mapping[str, Sequence[str]]

PLACEHOLDER = re.compile(r"(?<![${])\{([a-z_][a-z0-9_]*)(?:\|([^{}]*))?\}")
_MOST_LISTED = 4
_LONGEST_VALUE = 500


def shorten(text: str, limit: int) -> str:
    """Keep both ends, because a long message tends to give its reason last."""
    half = (limit - 5) // 2
    return text if len(text) <= limit else f"{text[:half]} ... {text[-half:]}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def fill_fix(fix: Fix, values: Values) -> Fix | None:
    """Return None for a fix that lacks a value."""
    templates = " ".join(filter(None, [fix.summary, fix.command, fix.config]))
    if not all(match[1] in values or match[2] is not None for match in PLACEHOLDER.finditer(templates)):
        return None
    return Fix(
        summary=fill_text(fix.summary, values),
        command=fix.command and fill_command(fix.command, values),
        config=fix.config and fill_config(fix.config, values),
    )


def fill_text(template: str, values: Values) -> str:
    return _fill(template, values, _enumerate)


def fill_command(template: str, values: Values) -> str:
    return _fill(template, values, lambda items: shlex.quote(",".join(items)))


def fill_config(template: str, values: Values) -> str:
    return _fill(template, values, lambda items: ", ".join(map(_yaml_scalar, items)))


def _fill(template: str, values: Values, write: Callable[[Sequence[str]], str]) -> str:
    def replace(match: re.Match[str]) -> str:
        name, default = match.groups()
        return write(values[name]) if name in values else f"(unknown {name})" if default is None else default

    return PLACEHOLDER.sub(replace, template).strip()


def _enumerate(items: Sequence[str]) -> str:
    shown = [shorten(item, _LONGEST_VALUE) for item in items[:_MOST_LISTED]]
    if len(items) > _MOST_LISTED:
        shown[-1] = f"{len(items) - _MOST_LISTED + 1} more"
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _yaml_scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z/_][\w/.-]*", text, re.ASCII) and not re.fullmatch(
        "(?i)true|false|yes|no|on|off|null", text
    )
    return text if is_plain else json.dumps(text)
