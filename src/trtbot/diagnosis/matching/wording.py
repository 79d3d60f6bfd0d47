"""Fills a signature's `{placeholders}`. Values come from logs and models, so they are quoted for where they land."""

import json
import re
import shlex
from collections.abc import Callable, Mapping, Sequence

from trtbot.diagnosis.log.source import shorten

Values = Mapping[str, Sequence[str]]

PLACEHOLDER = re.compile(r"(?<![${])\{([a-z_][a-z0-9_]*)(?:\|([^{}]*))?\}")
_MOST_LISTED = 4
_LONGEST_VALUE = 300


def is_complete(template: str, values: Values) -> bool:
    return all(match[1] in values or match[2] is not None for match in PLACEHOLDER.finditer(template))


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
