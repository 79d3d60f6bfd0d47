"""Follows a script's variables, branches, loops and functions, and collects the trtexec commands that it meets."""

import fnmatch
import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from trtbot.model.deployment import Place
from trtbot.sources.importers.shell import conditions
from trtbot.sources.importers.shell.syntax import Block, Case, Chain, Function, If, Loop, Simple, Statement, Word, parse
from trtbot.sources.importers.shell.unknown import UNKNOWN, computed, is_unknown, spelled
from trtbot.sources.importers.shell.words import Scope

TRTEXEC = re.compile(r"trt_?exec|tensorrt_rtx", re.IGNORECASE)
_PROGRAM = re.compile(r"(?:\S*[/\\])?(?:trtexec|tensorrt_rtx)(?:\.exe)?")
_ASSIGNMENT = re.compile(r"(?s)([A-Za-z_]\w*)(?:\[(.*?)\])?(\+?)=(.*)", re.ASCII)
_DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")
_ONLY_MENTIONS = ("echo", "printf", "cat", "grep", "sed", "alias", "which", "type", "log", "info", "warn", "die")
_SHELLS = re.compile(r"(?:.*/)?(?:(?:ba|da|z)?sh|ssh|docker|podman|sudo|su)")
_MOST_STEPS = 20_000


@dataclass
class Command:
    place: Place
    arguments: list[Word]
    stranded: list[Word] = field(default_factory=list)  # flags on the next lines, which the shell does not pass on


@dataclass(frozen=True)
class Surroundings:
    model: str  # the file name that a glob of models stands for
    read_script: Callable[[str, Place], Block | None]  # another script of the repository, by the path that names it


class _Leave(Exception):  # noqa: N818 - control flow
    """`exit`, `return`, `break` or `continue`."""


class Reading:
    """One way through a script. It takes the other way at each of the choices in `reversed_at`."""

    def __init__(self, surroundings: Surroundings, reversed_at: frozenset[Word] = frozenset()) -> None:
        self.commands: list[Command] = []
        self.choices: list[Word] = []  # the points at which the script could go either way
        self.reversed_at = reversed_at
        self.exited = False
        self.steps = 0
        self._surroundings = surroundings
        self._scope = Scope(self._output_of)
        self._functions: dict[str, Statement] = {}
        self._locals: dict[str, dict[str, str] | None] = {}  # what the current function's `local` has hidden
        self._place = Place("")
        self._previous: Command | None = None

    def follow(self, scripts: Sequence[Block], call_functions: bool = False) -> "Reading":
        for script in scripts:
            self.exited |= self._leaves(script, "exit", "return", "break", "continue") is not None
        for name in list(self._functions) if call_functions else ():
            self._leaves(Simple([Word(name, self._place), Word('"$@"', self._place)]), "exit", "break", "continue")
        return self

    def _leaves(self, statement: Statement, *keywords: str) -> str | None:
        """Run a statement, and return the keyword that ended it early."""
        try:
            self._run(statement)
        except _Leave as leave:
            if leave.args[0] not in keywords:
                raise
            return str(leave.args[0])
        return None

    def _run(self, statement: Statement) -> bool:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise OverflowError
        match statement:
            case Simple():
                return self._simple(statement)
            case Block(statements, is_subshell=True):
                variables = dict(self._scope.variables)
                self._leaves(Block(statements), "exit")
                self._scope.variables = variables
            case Block(statements):
                return [True, *map(self._run, statements)][-1]
            case Chain(left, operator, right) if operator.text in ("&&", "||"):
                succeeded = self._decide(operator, left)
                return self._run(right) if succeeded == (operator.text == "&&") else succeeded
            case Chain(left, _, right):
                self._run(Block([left, right], is_subshell=True))
            case If(branches, otherwise):
                taken = (body for keyword, condition, body in branches if self._decide(keyword, condition))
                return self._run(next(taken, otherwise))
            case Case():
                self._case(statement)
            case Loop():
                self._loop(statement)
            case Function(name, body):
                self._functions[name] = body
        return True

    def _decide(self, word: Word, condition: Statement) -> bool:
        return self._choose(word, self._run(condition))

    def _choose(self, word: Word, outcome: bool) -> bool:
        self.choices.append(word)
        return outcome != (word in self.reversed_at)

    def _case(self, case: Case) -> None:
        subject = self._scope.text(case.subject.text)
        for patterns, body in case.arms:
            fits = any(fnmatch.fnmatchcase(UNKNOWN.sub("", subject), self._scope.text(p.text)) for p in patterns)
            if patterns and (patterns[0].text == "*" or self._choose(patterns[0], fits)):
                self._run(body)
                return

    def _loop(self, loop: Loop) -> None:
        head = next((each.words for each in loop.head.statements if isinstance(each, Simple)), [])
        if loop.keyword.text != "for" or not head or head[0].text.startswith("(("):
            # Its passes cannot be counted, so one stands for all.
            for name in re.findall(r"^\(\(\s*(\w+)\s*=", head[0].text if head else ""):
                self._scope.set(name, computed(f"${name}"))
            if loop.keyword.text != "while" or self._decide(loop.keyword, loop.head):
                self._leaves(loop.body, "break", "continue")
            return
        words = [word.text for word in head[2:]] if len(head) > 1 else ['"$@"']
        for value in [value for word in words for value in self._scope.fields(word)]:
            folder, pattern = posixpath.split(value)
            is_model = fnmatch.fnmatchcase(self._surroundings.model, pattern)
            self._scope.set(head[0].text, posixpath.join(folder, self._surroundings.model) if is_model else value)
            if self._leaves(loop.body, "break", "continue") == "break":
                break

    def _simple(self, command: Simple) -> bool:
        words = command.words
        if not words:
            return True
        self._place = words[0].place
        if words[0].text == "!":
            return not self._simple(Simple(words[1:]))
        if words[0].text.startswith("(("):
            return self._arithmetic(words[0].text[2:-2])
        if words[0].text in _DECLARATIONS or all(_ASSIGNMENT.fullmatch(word.text) for word in words):
            for index, word in enumerate(words):
                self._assign(word.text, command.arrays.get(index), is_local=words[0].text == "local")
            return True
        if words[0].text in ("[", "[[", "test"):
            operands = [self._scope.text(word.text) for word in words[1:]]
            return conditions.passes_test(operands)
        arguments = [Word(text, word.place) for word in words for text in self._scope.fields(word.text)]
        succeeded = self._execute(arguments) if arguments else True
        if command.heredoc and (body := command.heredoc.body) and any(_SHELLS.fullmatch(a.text) for a in arguments):
            self._nested(self._scope.quoted(body.text) if command.heredoc.expands else body.text, body.place)
        return succeeded

    def _arithmetic(self, expression: str) -> bool:
        if changed := re.match(r"\s*(\w+)\s*(\+\+|--|[-+*/]?=(?!=))(.*)", expression):
            name, sign, operand = changed.groups()
            self._scope.set(
                name, self._scope.arithmetic(operand if sign == "=" else f"{name}{sign[0]}({operand or 1})")
            )
            return True
        value = self._scope.arithmetic(expression)
        return value != "0" and not is_unknown(value)

    def _assign(self, word: str, elements: Sequence[Word] | None = None, is_local: bool = False) -> None:
        if not (found := _ASSIGNMENT.fullmatch(word)):
            return
        scope, (name, index, appends, value) = self._scope, found.groups()
        if is_local:
            self._locals.setdefault(name, scope.variables.get(name))
        if elements is None:
            key = scope.key(name, index or "0")
            scope.set(name, (scope.variables.get(name, {}).get(key, "") if appends else "") + scope.text(value), key)
            return
        array = dict(scope.variables.get(name, {})) if appends else {}
        for element in elements:
            if keyed := re.fullmatch(r"(?s)\[(.*?)\]=(.*)", element.text):
                array[scope.text(keyed[1])] = scope.text(keyed[2])
            else:
                array |= {str(n): text for n, text in enumerate(scope.fields(element.text), start=len(array))}
        scope.variables[name] = array

    def _execute(self, words: list[Word]) -> bool:
        name, operands = words[0].text, [word.text for word in words[1:]]
        previous, self._previous = self._previous, None
        if name.startswith("--") and previous:
            previous.stranded += words
            self._previous = previous
        elif name in ("exit", "return", "break", "continue"):
            raise _Leave(name)
        elif name in self._functions and not _PROGRAM.fullmatch(name):
            self._call(self._functions[name], operands)
        elif name in ("eval", "let"):
            self._nested(" ".join(operands) if name == "eval" else f"(({' '.join(operands)}))", words[0].place)
        elif name == "shift":
            count = int(operands[0]) if operands and operands[0].isdecimal() else 1
            self._scope.arguments = self._scope.arguments and self._scope.arguments[count:]
        elif name in ("read", "unset", "getopts"):
            for variable in filter(str.isidentifier, operands):
                self._scope.set(variable, "" if name == "unset" else computed(f"${variable}"))
        elif name not in _ONLY_MENTIONS:
            self._program(words)
        return name not in ("false", "getopts")

    def _program(self, words: list[Word]) -> None:
        """Find trtexec in a command, also behind `docker run`, `sudo`, `ssh`, `bash -c` or another script."""
        texts = [word.text for word in words]
        starts = [n for n, text in enumerate(texts) if _is_trtexec(text, texts[n + 1 :])]
        for start, end in zip(starts, [*starts[1:], len(words)], strict=False):
            self._previous = Command(words[start].place, words[start + 1 : end])
            self.commands.append(self._previous)
        if starts:
            return
        for index, (text, place) in enumerate(words):
            if index and texts[index - 1] in ("-e", "--env") and (found := _ASSIGNMENT.fullmatch(text)):
                self._scope.set(found[1], found[4])
            elif TRTEXEC.search(spelled(text)) and " " in text.strip() and any(map(_SHELLS.fullmatch, texts[:index])):
                self._nested(text, place)
        start = int(texts[0] in ("source", ".", "bash", "sh") and len(texts) > 1)
        if (start or texts[0].endswith(".sh")) and (script := self._surroundings.read_script(*words[start])):
            if texts[0] in ("source", "."):
                self._leaves(script, "return")
            else:
                self._call(Block([script], is_subshell=True), texts[start + 1 :])

    def _call(self, body: Statement, arguments: list[str]) -> None:
        scope, outer = self._scope, (self._scope.arguments, self._locals)
        scope.arguments, self._locals = (None if list(map(spelled, arguments)) == ["$@"] else arguments), {}
        try:
            self._leaves(body, "return")
        finally:
            restored = scope.variables | self._locals
            scope.variables = {name: values for name, values in restored.items() if values is not None}
            scope.arguments, self._locals = outer

    def _nested(self, text: str, place: Place) -> None:
        self._leaves(parse(text, place), "exit")

    def _output_of(self, source: str) -> str:
        script = parse(source, self._place)
        match script.statements:
            case []:  # a comment in backticks, between continued lines
                return ""
            case [Simple(words)] if words:
                arguments = [text for word in words for text in self._scope.fields(word.text)]
                if arguments[:1] == ["expr"]:
                    return self._scope.arithmetic(" ".join(arguments[1:]))
                if arguments and (output := conditions.output_of(arguments)) is not None:
                    return output
        if TRTEXEC.search(source):
            self._run(Block([script], is_subshell=True))
        return computed(f"$({source})")


def _is_trtexec(word: str, rest: Sequence[str]) -> bool:
    """A word is trtexec by its name, or by its variable's, where one of its flags follows."""
    is_named = _PROGRAM.fullmatch(word) or (is_unknown(word) and TRTEXEC.search(spelled(word).rpartition("/")[2]))
    return bool(is_named and rest and (rest[0].startswith("--") or is_unknown(rest[0][:1])))
