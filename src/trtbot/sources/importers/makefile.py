"""Turns a Makefile into the shell commands of its recipes, with its variables filled in."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

import regex

from trtbot.model.deployment import Place
from trtbot.sources.importers.shell.syntax import Word
from trtbot.sources.importers.shell.unknown import UNKNOWN, computed, unset
from trtbot.sources.importers.shell.words import LONGEST_VALUE

_REFERENCE = regex.compile(r"(?s)\$(?:(\((?:[^()]|(?1))*+\))|(\{(?:[^{}]|(?2))*+\})|.)")
_ARGUMENT = regex.compile(r"(?s),((?:[^,()]|(\((?:[^()]|(?2))*+\)))*+)")
_ASSIGNMENT = re.compile(r"(?s)(?:(?:export|override)\s+)*([^\s:=+?!]+)\s*(:{0,3}|[+?!])=\s*(.*)")
_RULE = regex.compile(r"(?s)((?:[^:=($]|\$\{[^}]*\}|\$|(\((?:[^()]|(?2))*+\)))++)::?(?!=)([^;]*)(?:;(.*))?")
_CONDITIONAL = re.compile(r"(else\s+)?if(n?)(eq|def)\b\s*(.*)")
_MOST_EXPANSIONS = 100_000
_FOR_EACH_WORD: dict[str, Callable[..., str]] = {
    "strip": str,
    "abspath": str,
    "realpath": str,
    "notdir": posixpath.basename,
    "dir": lambda word: (posixpath.dirname(word) or ".") + "/",
    "basename": lambda word: posixpath.splitext(word)[0],
    "addprefix": lambda prefix, word: prefix + word,
    "addsuffix": lambda suffix, word: word + suffix,
    "subst": lambda old, new, word: word.replace(old, new[:100]),
    "patsubst": lambda old, new, word: word if (stem := _stem(old, word)) is None else new.replace("%", stem, 1),
    "filter": lambda patterns, word: word if any(_stem(each, word) is not None for each in patterns.split()) else "",
}


@dataclass
class _Rule:
    targets: list[str]
    prerequisites: list[str]
    recipe: list[Word] = field(default_factory=list)


class Makefile:
    def __init__(self, model: str, include: Callable[[str, Place], Word | None]) -> None:
        self._model, self._include = model, include
        self._given: dict[str, str] = {}  # by `foreach` and `call`; they win over the file's variables
        self._variables: dict[str, str] = {}
        self._of_targets: dict[str, list[re.Match[str]]] = {}
        self._rules: list[_Rule] = []
        self._expansions = 0

    def recipes(self, file: Word) -> list[Word]:
        self._read(file)
        everywhere, commands = self._variables, []
        for rule in self._rules:
            for target in rule.targets if rule.recipe else ():
                self._variables = dict(everywhere)
                # A target's own variables also hold for its prerequisites.
                parents = [name for each in self._rules if target in each.prerequisites for name in each.targets]
                for name in [*parents[:1], target]:
                    for assignment in self._of_targets.get(name, ()):
                        self._assign(*assignment.groups())
                self._variables |= self._automatic(target, rule.prerequisites)
                for text, place in rule.recipe:
                    commands.append(Word(re.sub(r"(?m)\A[\s@+-]+|^\t[@]?", "", self._expand(text)), place))
        return commands

    def _read(self, file: Word) -> None:
        branches: list[bool | None] = []  # of the open conditionals; None once an earlier branch was taken
        rule: _Rule | None = None
        lines = _logical_lines(file)
        for text, place in lines:
            line = re.sub(r"(?s)(?<!\\)#.*", "", re.sub(r"\s*\\\n\s*", " ", text)).strip()
            if _CONDITIONAL.match(line) or line in ("else", "endif"):
                self._branch(line, branches)
            elif not line or not all(branches):
                continue
            elif rule and (text.startswith("\t") or (text.startswith(" ") and not _ASSIGNMENT.match(line))):
                rule.recipe.append(Word(text, place))
            elif line.startswith("define "):
                body = takewhile("endef".__ne__, (each.text.strip() for each in lines))
                self._variables[line.split()[1].rstrip(":=")] = "\n".join(body)
            elif found := _ASSIGNMENT.fullmatch(line):
                self._assign(*found.groups())
            elif re.match(r"[-s]?include\s", line):
                for name in self._expand(line).split()[1:]:
                    if included := self._include(name, place):
                        self._read(included)
            elif header := _RULE.fullmatch(line):
                rule = self._rule(self._expand(header[1]).split(), header[3], header[4], place)

    def _rule(self, targets: list[str], rest: str, command: str | None, place: Place) -> _Rule:
        if assignment := _ASSIGNMENT.fullmatch(rest.strip()):
            for target in targets:
                self._of_targets.setdefault(target, []).append(assignment)
            return _Rule([], [])
        prerequisites = self._expand(rest).rpartition(":")[2].partition("|")[0].split()
        self._rules.append(_Rule(targets, prerequisites, [Word(command, place)] if command else []))
        return self._rules[-1]

    def _branch(self, line: str, branches: list[bool | None]) -> None:
        if line == "endif":
            del branches[-1:]
        elif line.startswith("if"):
            branches.append(self._holds(line))
        elif branches:
            branches[-1] = (line == "else" or self._holds(line)) if branches[-1] is False else None

    def _holds(self, line: str) -> bool:
        found = _CONDITIONAL.match(line)
        assert found
        _, negated, kind, operands = found.groups()
        if kind == "def":
            return bool((self._variables | self._given).get(operands)) != bool(negated)
        sides = _arguments(operands[1:-1]) if operands.startswith("(") else re.findall(r"""['"](.*?)['"]""", operands)
        return (len({UNKNOWN.sub("", self._expand(side)).strip() for side in sides}) == 1) != bool(negated)

    def _assign(self, name: str, sign: str, value: str) -> None:
        if sign.startswith(":"):
            value = self._expand(value).replace("$", "$$")
        elif sign == "+":
            value = f"{self._variables.get(name, '')} {value}".strip()
        elif sign == "!":
            value = computed(f"$({name})")
        if sign != "?" or name not in self._variables:
            self._variables[name] = value

    def _automatic(self, target: str, prerequisites: list[str]) -> dict[str, str]:
        """A pattern rule is taken as applied to the model."""
        stems = (_stem(posixpath.basename(name), self._model) for name in prerequisites if "%" in name)
        stem = next(filter(None, stems), computed("%"))
        names = [name.replace("%", stem) for name in prerequisites]
        every = " ".join(names)
        return {"@": target.replace("%", stem), "<": "".join(names[:1]), "^": every, "?": every, "*": stem}

    def _expand(self, text: str) -> str:
        self._expansions += 1
        if self._expansions > _MOST_EXPANSIONS or len(text) > LONGEST_VALUE:
            raise OverflowError
        expanded = _REFERENCE.sub(lambda found: self._reference(found[0]), text, timeout=2)
        if len(expanded) > LONGEST_VALUE:
            raise OverflowError
        return expanded

    def _reference(self, source: str) -> str:
        if source == "$$":
            return "$"
        inner = source[2:-1] if len(source) > 2 else source[1]
        if call := re.fullmatch(r"(?s)([a-z-]+)\s+(.*)", inner):
            output = self._function(call[1], _arguments(call[2]))
            return computed(source) if output is None else output
        name, _, substitution = self._expand(inner).partition(":")
        value = self._given.get(name, self._variables.get(name))
        if value is None:
            return unset(source)
        if "=" not in substitution:
            return self._expand(value)
        old, new = (side if "%" in substitution else f"%{side}" for side in substitution.split("=", 1))
        return " ".join(_FOR_EACH_WORD["patsubst"](old, new, word) for word in self._expand(value).split())

    def _function(self, name: str, arguments: list[str]) -> str | None:
        if name == "if":
            test, then, otherwise = [*arguments, "", ""][:3]
            return self._expand(then if UNKNOWN.sub("", self._expand(test)).strip() else otherwise)
        if name == "foreach" and len(arguments) == 3:
            words = self._expand(arguments[1]).split()
            return " ".join(self._with({arguments[0].strip(): word}, arguments[2]) for word in words)
        values = [self._expand(argument) for argument in arguments]
        if name == "call":
            return self._with({str(n): value for n, value in enumerate(values)}, f"$({values[0].strip()})")
        if name == "wildcard":
            return values[0]
        if name == "word" and values[0].strip().isdecimal():
            return "".join(values[-1].split()[int(values[0]) - 1 :][:1])
        if name not in _FOR_EACH_WORD:
            return None
        try:
            return " ".join(_FOR_EACH_WORD[name](*values[:-1], word) for word in values[-1].split()).strip()
        except TypeError:  # the wrong number of arguments
            return None

    def _with(self, variables: Mapping[str, str], text: str) -> str:
        outer = self._given
        self._given = outer | {name: value.replace("$", "$$") for name, value in variables.items()}
        expanded = self._expand(text)
        self._given = outer
        return expanded


def _logical_lines(file: Word) -> Iterator[Word]:
    line = file.place.line
    for text in re.split(r"(?<!\\)\n", file.text):
        yield Word(text, Place(file.place.file, line))
        line += text.count("\n") + 1


def _arguments(text: str) -> list[str]:
    return [found[1] for found in _ARGUMENT.finditer(f",{text}")]


def _stem(pattern: str, word: str) -> str | None:
    """Return what `%` stands for, if the word fits the pattern."""
    start, percent, end = pattern.strip().partition("%")
    found = re.fullmatch(f"{re.escape(start)}({'.*' if percent else ''}){re.escape(end)}", word)
    return found[1] if found else None
