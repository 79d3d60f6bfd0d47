"""Evaluates `test`, `[` and `[[`, and the few commands whose output follows from their arguments."""

import fnmatch
import operator
import posixpath
import re
from collections.abc import Sequence
from itertools import groupby

from trtbot.sources.importers.shell.unknown import UNKNOWN

_ORDERS = {name: getattr(operator, name[1:]) for name in ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")}
_ENGINE = re.compile(r"engine|\.plan|\.trt", re.IGNORECASE)


def passes_test(words: Sequence[str]) -> bool:
    """Evaluate it as on a first run, with no arguments: what is unknown is empty, and no engine exists yet."""
    known = [UNKNOWN.sub("", word) for word in words if word not in ("(", ")", "]", "]]")]
    return any(all(map(_holds, _split(either, "&&", "-a"))) for either in _split(known, "||", "-o"))


def output_of(words: Sequence[str]) -> str | None:
    name, operands = words[0], [word for word in words[1:] if not word.startswith("-")]
    if name == "echo":
        return " ".join(word for word in words[1:] if word not in ("-n", "-e"))
    if name in ("realpath", "readlink", "which") and len(operands) == 1:
        return operands[0]
    if name == "basename" and len(operands) in (1, 2) and "-s" not in words:
        return posixpath.basename(operands[0]).removesuffix("".join(operands[1:]))
    if name == "dirname" and len(operands) == 1 and "/" in operands[0]:
        return posixpath.dirname(operands[0])
    if name == "seq" and 0 < len(operands) == len(words) - 1 and all(re.fullmatch(r"\d{1,9}", n) for n in operands):
        *start, last = map(int, operands)
        first, step = [*start, 1, 1][:2]
        return " ".join(map(str, range(first, last + 1, step or 1)[:100]))
    return None


def _split(words: Sequence[str], *separators: str) -> list[list[str]]:
    return [list(group) for is_separator, group in groupby(words, separators.__contains__) if not is_separator]


def _holds(words: Sequence[str]) -> bool:
    if len(words) > 1 and words[0] == "!":
        return not _holds(words[1:])
    if len(words) == 2:
        flag, operand = words
        if flag in ("-z", "-n"):
            return bool(operand) == (flag == "-n")
        return not _ENGINE.search(posixpath.basename(operand))
    if len(words) != 3:
        return len(words) == 1 and words[0] not in ("", "-n")
    left, sign, right = words
    if sign in _ORDERS:
        numbers = [int(word) if re.fullmatch(r"-?\d{1,18}", word) else 0 for word in (left, right)]
        return bool(_ORDERS[sign](*numbers))
    if sign == "=~":
        return right in left
    return fnmatch.fnmatchcase(left, right) == (sign != "!=")
