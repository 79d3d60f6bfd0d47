"""Expands a shell word: quotes, variables, arrays, arithmetic and braces."""

import ast
import fnmatch
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import regex

from trtbot.sources.importers.shell.syntax import QUOTING
from trtbot.sources.importers.shell.unknown import computed, is_unknown, is_unset, unset

LONGEST_VALUE = 100_000
_PART = r"(?<expansion>(?&dollar)|(?&backtick)|\$(?:[A-Za-z_]\w*|[\d@*\#?$!]))|\\.|[^\\$`'\"]+|."
_FLAGS = regex.VERBOSE | regex.DOTALL | regex.ASCII
_BARE = regex.compile(rf"{QUOTING}(?<quoted>\$?(?&single)|(?&double))|{_PART}", _FLAGS)
_IN_QUOTES = regex.compile(QUOTING + _PART, _FLAGS)
_PARAMETER = regex.compile(
    r"(?s)(?<prefix>[#!](?=\w))?(?<name>\w+|[@*#?$!])(?:\[(?<index>.*?)\])?"
    r"(?<operator>:?[-=+?]|##?|%%?|//?|,,|\^\^|:|$)(?<operand>.*)"
)
_BRACES = regex.compile(r"(?<!\$)\{(?:(\d{1,6})\.\.(\d{1,6})|([^{}'\"]*,[^{}'\"]*))\}")
_ARITHMETIC: dict[type, Callable[[Any, Any], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda base, power: int(base ** min(power, 64)),
    ast.LShift: lambda number, bits: int(number << min(bits, 64)),
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_BREAK = "\0"  # between two arguments
_EMPTY = "\1"  # an empty string in quotes, which is still an argument


@dataclass
class Scope:
    """A script's variables. Each is an array, as in bash, where a plain one is element 0."""

    output_of: Callable[[str], str]  # of a command substitution
    variables: dict[str, dict[str, str]] = field(default_factory=dict)
    arguments: list[str] | None = None  # None where the script's own are not known

    def set(self, name: str, value: str, index: str = "0") -> None:
        if len(value) > LONGEST_VALUE:
            raise OverflowError
        self.variables[name] = {**self.variables.get(name, {}), index: value}

    def fields(self, word: str) -> list[str]:
        """Return the arguments that a word becomes."""
        pieces = (piece for each in _with_braces(word) for piece in self._expand(each, split=True).split(_BREAK))
        return [piece.replace(_EMPTY, "") for piece in pieces if piece]

    def text(self, word: str) -> str:
        """Expand a word without splitting it, as in an assignment."""
        return self._expand(word, split=False).replace(_BREAK, " ").replace(_EMPTY, "")

    def quoted(self, text: str) -> str:
        """Expand what stands between double quotes, or in a here-document."""
        parts = []
        for part in _IN_QUOTES.finditer(text):
            if part["expansion"]:
                parts.append(self._expansion(part[0]))
            else:
                parts.append(part[0][1:].strip("\n") if regex.fullmatch(r'\\[$`"\\\n]', part[0]) else part[0])
        return "".join(parts)

    def arithmetic(self, expression: str) -> str:
        try:
            return str(self._calculate(ast.parse(self.text(expression).strip()[:200], mode="eval").body))
        except (SyntaxError, ValueError, LookupError, ArithmeticError):
            return computed(f"$(({expression}))")

    def _calculate(self, node: ast.expr) -> int:
        if isinstance(node, ast.Constant) and isinstance(node.value, int):
            return node.value
        if isinstance(node, ast.Name):
            return int(self.variables[node.id]["0"])
        if isinstance(node, ast.BinOp):
            return int(_ARITHMETIC[type(node.op)](self._calculate(node.left), self._calculate(node.right))) % 2**63
        if isinstance(node, ast.Compare):
            return int(_ARITHMETIC[type(node.ops[0])](self._calculate(node.left), self._calculate(node.comparators[0])))
        raise ValueError(node)

    def _expand(self, word: str, split: bool) -> str:
        parts = []
        for part in _BARE.finditer(word):
            if part["quoted"]:
                is_double = part[0].startswith('"')
                value = self.quoted(part[0][1:-1]) if is_double else part[0].removeprefix("$")[1:-1]
                parts.append(value or ("" if "@" in part[0] else _EMPTY))
            elif part["expansion"]:
                value = self._expansion(part[0])
                parts.append(regex.sub(r"\s+", _BREAK, value) if split else value)
            else:
                parts.append(part[0][1:].strip("\n") if part[0].startswith("\\") else part[0])
        if sum(map(len, parts)) > LONGEST_VALUE:
            raise OverflowError
        return "".join(parts)

    def _expansion(self, source: str) -> str:
        if source.startswith("$((") and source.endswith("))"):
            return self.arithmetic(source[3:-2])
        if source.startswith(("$(", "`")):
            return self.output_of(source.removeprefix("$")[1:-1])
        found = _PARAMETER.fullmatch(source[2:-1] if source.startswith("${") else source[1:])
        if not found:
            return computed(source)
        name, index, sign, operand = found["name"], found["index"], found["operator"], found["operand"]
        values = self._values(name, index)
        if found["prefix"]:
            return self._about(found["prefix"], name, index) or computed(source)
        value = None if values is None else (_BREAK if "@" in (name, index) else " ").join(values)
        # A copy of an argument that was not given is as empty as the argument.
        is_missing = value is None or (sign.startswith(":") and (not value or _is_not_given(value)))
        if sign.lstrip(":") in ("-", "=") and is_missing:
            value = self.text(operand)
            if sign.endswith("="):
                self.set(name, value)
        if sign.endswith("+"):
            return "" if is_missing else self.text(operand)
        if value is None:
            return computed(f"${name}") if name.isdecimal() else unset(f"${name}")
        if sign in ("", *"-=?", ":-", ":=", ":?"):
            return value
        return self._edited(value, sign, operand) if not is_unset(value) else value

    def _values(self, name: str, index: str | None) -> list[str] | None:
        if name == "#":
            return [computed("$#") if self.arguments is None else str(len(self.arguments))]
        if name == "?":
            return ["0"]
        if name in "@*":
            return self.arguments
        if name.isdecimal() and name != "0":
            return (self.arguments or [])[int(name) - 1 : int(name)] or (None if self.arguments is None else [""])
        if name not in self.variables:
            return None
        if index in ("@", "*"):
            return list(self.variables[name].values())
        key = self.key(name, index or "0")
        return [computed(f"${{{name}[{index}]}}") if is_unknown(key) else self.variables[name].get(key, "")]

    def key(self, name: str, index: str) -> str:
        """Return the element that `name[index]` means."""
        text = self.text(index)
        number = self.arithmetic(index)
        return text if text in self.variables.get(name, {}) or is_unknown(number) else number

    def _about(self, prefix: str, name: str, index: str | None) -> str | None:
        """Expand `${#array[@]}` and `${!array[@]}`."""
        if index not in ("@", "*") or name not in self.variables:
            return None
        return str(len(self.variables[name])) if prefix == "#" else _BREAK.join(self.variables[name])

    def _edited(self, value: str, sign: str, operand: str) -> str:
        if sign in (",,", "^^"):
            return value.lower() if sign == ",," else value.upper()
        if sign[0] in "#%":
            return _trimmed(value, sign, self.text(operand))
        old, _, new = (self.text(part) for part in operand.partition("/"))
        if sign[0] == "/" and old and not regex.search(r"[*?[]|^[#%]", old):
            return value.replace(old, new[:100], 1 if sign == "/" else -1)
        return computed(f"${{{value}{sign}{operand}}}")


def _is_not_given(value: str) -> bool:
    return is_unset(value) or value in (computed(f"${number}") for number in range(1, 10))


def _trimmed(value: str, sign: str, pattern: str) -> str:
    """Remove the shortest or, with a doubled sign, the longest start (#) or end (%) that matches."""
    lengths = range(min(len(value), 500) + 1)
    for length in reversed(lengths) if len(sign) == 2 else lengths:
        cut = length if sign[0] == "#" else len(value) - length
        removed, kept = (value[:cut], value[cut:]) if sign[0] == "#" else (value[cut:], value[:cut])
        if fnmatch.fnmatchcase(removed, pattern):
            return kept
    return value


def _with_braces(word: str) -> list[str]:
    """Expand the first `{a,b}` or `{1..4}` of a word that has no quotes."""
    found = None if "'" in word or '"' in word else _BRACES.search(word)
    if not found:
        return [word]
    items = found[3].split(",") if found[3] else map(str, range(int(found[1]), int(found[2]) + 1)[:100])
    return [word[: found.start()] + item + word[found.end() :] for item in items]
