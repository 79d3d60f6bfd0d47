"""Keeps users' text (node names, file names, logs) inert in terminals, workflow logs and Markdown.

Every function here also applies `printable`, since any format may end up in a terminal or a workflow log.
"""

import json
import re

_ANSI_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}m")
# Control characters but for tab and newline, line separators, bidirectional overrides, and what XML or UTF-8 refuses.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
# The runner obeys `::command::` at the start of a line, and `##[command]` anywhere.
_WORKFLOW_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##(?=\[)", re.MULTILINE)
_BACKTICKS = re.compile(r"`+")
# cmark does not pair very long runs of backticks, so they could not be fenced in.
_TOO_MANY_BACKTICKS = re.compile(r"`{16}(?=`)")
_QUOTED_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_MARKDOWN_SYNTAX = re.compile(
    r"""[\\`*\[\]<>&|~$#]
    | (?<![^\W_])_ | _(?![^\W_])  # within a word, an underscore means nothing
    | ^[-+=:(] | !$               # what would start a block, or join up with the template's own text
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)](?:\s|$))")
# GitHub finds mentions, references, emoji and links in the rendered text, where a backslash no longer helps.
_AUTOMATIC_LINK = re.compile(r"@|#(?=\d)|GH-(?=\d)|:(?=//|[\w+-]{1,60}:)|www(?=\.)|\$", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "&#8203;"


def printable(text: str) -> str:
    """Return text that is safe to print. Colours go, other control characters are spelled out, and lines stay."""
    plain = _ANSI_COLOUR.sub("", text.replace("\r\n", "\n"))
    return without_workflow_commands(_UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], plain))


def one_line(text: str) -> str:
    """Return text that is safe to print, on a single line."""
    return printable(" ".join(filter(None, (line.strip() for line in text.split("\n")))))


def without_workflow_commands(text: str) -> str:
    """Break up what GitHub's runner would obey. Text that is wrapped after `printable` needs this again."""
    return _WORKFLOW_COMMAND.sub(r"\g<0> ", text)


def printable_json(document: str) -> str:
    """Return a JSON document that is safe to print and holds the same data."""
    return _UNPRINTABLE.sub(lambda match: json.dumps(match[0])[1:-1], document).replace("##[", r"##\u005b")


def shorten(text: str, length: int) -> str:
    """Cut the middle out of a long text, since names tend to differ at their ends."""
    if len(text) <= length:
        return text
    tail = length // 3
    return f"{text[: length - tail - 1]}…{text[len(text) - tail :]}"


def markdown(text: str) -> str:
    """Return one line of Markdown that shows the text as it is, in a paragraph, a heading or a table cell."""
    # NUL cannot be in printable text, so it can hold the place of an entity while `&` and `#` are escaped.
    unlinked = _AUTOMATIC_LINK.sub("\\g<0>\0", one_line(text).strip())
    escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", unlinked)
    return _LIST_NUMBER.sub(r"\1\\", escaped).replace("\0", _ZERO_WIDTH_SPACE)


def prose(text: str) -> str:
    """Like `markdown`, but what the text puts between backticks is shown as code. Not for table cells."""
    parts = split_code(text)
    return "".join(code(part) if index % 2 else _keeping_spaces(part) for index, part in enumerate(parts)).strip()


def split_code(text: str) -> list[str]:
    """Split a line into plain text, at the even places, and what it puts between backticks, at the odd ones."""
    return _QUOTED_CODE.split(one_line(text))


def code(text: str) -> str:
    """Return a Markdown code span. In a table, use `cell_code`."""
    content = _TOO_MANY_BACKTICKS.sub(r"\g<0> ", one_line(text)) or " "
    ticks = _longer_than_backticks(content, at_least=1)
    padding = " " if "`" in content else ""
    return f"{ticks}{padding}{content}{padding}{ticks}"


def cell_code(text: str) -> str:
    """Return a code span for a table cell, which a pipe would end even between backticks."""
    return code(text).replace("|", r"\|")


def fenced(text: str, language: str = "text") -> str:
    """Return a fenced code block. It must start a line, outside any list or quote."""
    content = _TOO_MANY_BACKTICKS.sub(r"\g<0> ", printable(text)).strip("\n")
    fence = _longer_than_backticks(content, at_least=3)
    return f"{fence}{language}\n{content}\n{fence}"


def link(label: str, url: str) -> str:
    """Return a Markdown link, or the label alone if the address is not a plain web address."""
    if not re.fullmatch(r"https?://[\w.:/%?=&#+~,;-]+", url, re.ASCII):
        return markdown(label)
    return f"[{markdown(label)}]({url})"


def _keeping_spaces(text: str) -> str:
    if not text.strip():
        return text and " "
    return " " * text[0].isspace() + markdown(text) + " " * text[-1].isspace()


def _longer_than_backticks(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
