"""Lines for a terminal: wrapped, labelled, optionally coloured, and safe whatever text goes in."""

import textwrap
from collections.abc import Sequence
from typing import Literal

from trtbot.render.formats import escape

Style = Literal["plain", "bold", "dim", "red", "green", "yellow"]

_ANSI: dict[Style, str] = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33"}
_LABEL_WIDTH = 12
_NARROWEST = 60


class TerminalWriter:
    """Collects the lines of a report."""

    def __init__(self, color: bool = False, width: int = 100) -> None:
        self._color = color
        self._width = max(width, _NARROWEST)
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "\n".join(self._lines).strip("\n") + "\n"

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def paragraph(self, text: str, style: Style = "plain", indent: int = 0) -> None:
        self._lines += [" " * indent + self._paint(line, style) for line in self._wrap(text, indent)]

    def field(self, label: str, text: str | None, style: Style = "dim", indent: int = 2) -> None:
        """Add wrapped text beside a label, unless there is no text."""
        self._beside(label, self._wrap(text or "", indent + _LABEL_WIDTH), style, indent)

    def verbatim(self, label: str, text: str | None, indent: int = 2) -> None:
        """Add text that is to be copied or searched for, and so is not wrapped."""
        self._beside(label, escape.printable(text).strip("\n").split("\n") if text else [], "dim", indent)

    def table(self, rows: Sequence[Sequence[tuple[str, Style]]], indent: int = 0) -> None:
        cells = [[(escape.one_line(text), style) for text, style in row] for row in rows]
        widths = [max(len(text) for text, _ in column) for column in zip(*cells, strict=True)]
        for row in cells:
            padded = (self._paint(text, style) + " " * (widths[at] - len(text)) for at, (text, style) in enumerate(row))
            self._lines.append((" " * indent + "  ".join(padded)).rstrip())

    def _beside(self, label: str, lines: list[str], style: Style, indent: int) -> None:
        for index, line in enumerate(lines):
            margin = "" if index else label
            padding = " " * max(_LABEL_WIDTH - len(margin), 1)
            self._lines.append((" " * indent + self._paint(margin, style) + padding + line).rstrip())

    def _wrap(self, text: str, indent: int) -> list[str]:
        width = self._width - indent
        lines = textwrap.wrap(escape.one_line(text), width, break_long_words=False, break_on_hyphens=False)
        return [escape.without_workflow_commands(line) for line in lines]

    def _paint(self, text: str, style: Style) -> str:
        return f"\x1b[{_ANSI[style]}m{text}\x1b[0m" if self._color and text and style in _ANSI else text
