"""Parses a shell script into statements. Words keep their quotes, and what is not understood is passed over.

tree-sitter-bash is not used, as it splits `$A/$B.onnx` in two and reads `$1x3` as one variable.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from trtbot.model.deployment import Place

QUOTING = r"""
(?(DEFINE)
  (?<single>'[^']*')
  (?<double>"(?:\\.|(?&dollar)|(?&backtick)|[^"\\])*+")
  (?<backtick>`(?:\\.|[^`\\])*+`)
  (?<round>\((?:\\.|(?&single)|(?&double)|(?&round)|[^()\\])*+\))
  (?<curly>\{(?:\\.|(?&single)|(?&double)|(?&curly)|[^{}\\])*+\})
  (?<dollar>\$(?:(?&round)|(?&curly)))
)
"""
_TOKEN = regex.compile(
    QUOTING
    + r"""
    (?<blank>(?:[^\S\n]|\\\n)++|\#[^\n]*)
  | (?<heredoc><<(?!<)-?[ \t]*(?<quote>['"\\]?)(?<end>[\w.-]+)['"]?)
  | (?<redirection>[<>](?&round)|(?:\d*|&)(?:>>|>&|<&|<<<|>\||[<>]))
  | (?<operator>\n|&&|\|\||;;&?|;&|\|&|(?=\(\()(?&round)|[;&|()])
  | (?:\\.|(?&single)|(?&double)|(?&backtick)|(?&dollar)|[^\s;&|()<>])++
    """,
    regex.VERBOSE | regex.DOTALL,
)
_SECONDS_TO_MATCH = 2
_SEPARATORS = ("\n", ";", "&")
_CASE_ENDS = (";;", ";&", ";;&", "esac")


class Word(NamedTuple):
    text: str
    place: Place


@dataclass
class Token:
    word: Word
    kind: str  # "word", "operator", "redirection" or "heredoc"
    body: Word | None = None  # of a here-document
    expands: bool = True


@dataclass
class Simple:
    words: list[Word]
    arrays: dict[int, list[Word]] = field(default_factory=dict)  # by the index of the word `name=`
    heredoc: Token | None = None


@dataclass
class Chain:
    left: "Statement"
    operator: Word  # &&, || or |
    right: "Statement"


@dataclass
class If:
    branches: list[tuple[Word, "Block", "Block"]]  # the keyword, its condition and its body
    otherwise: "Block"


@dataclass
class Loop:
    keyword: Word
    head: "Block"  # `NAME in WORDS`, or the condition
    body: "Block"


@dataclass
class Case:
    subject: Word
    arms: list[tuple[list[Word], "Block"]]


@dataclass
class Function:
    name: str
    body: "Statement"


@dataclass
class Block:
    statements: list["Statement"]
    is_subshell: bool = False


Statement = Simple | Chain | If | Loop | Case | Function | Block


def parse(text: str, start: Place) -> Block:
    return _Parser(list(_tokens(text, start))).block()


def _tokens(text: str, start: Place) -> Iterator[Token]:
    position, line = 0, start.line
    heredocs: list[tuple[Token, str]] = []
    while found := _TOKEN.match(text, position, timeout=_SECONDS_TO_MATCH):
        kind = next((name for name in ("blank", "heredoc", "redirection", "operator") if found[name]), "word")
        token = Token(Word(found[0], Place(start.file, line)), kind, expands=not found["quote"])
        position, line = found.end(), line + found[0].count("\n")
        if kind == "heredoc":
            heredocs.append((token, found["end"]))
        while found[0] == "\n" and heredocs:
            opening, end = heredocs.pop(0)
            last = regex.compile(rf"(?m)^[ \t]*{regex.escape(end)}[ \t]*$\n?|\Z").search(text, position)
            assert last
            opening.body = Word(text[position : last.start()], Place(start.file, line))
            position, line = last.end(), line + text.count("\n", position, last.end())
        if kind != "blank":
            yield token


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens[::-1]

    def block(self, *ends: str) -> Block:
        statements = []
        while self._tokens and self._next not in ends:
            if self._tokens[-1].kind == "operator" and not self._next.startswith("("):
                self._tokens.pop()
            else:
                statements.append(self._chain(("&&", "||")))
        return Block(statements)

    @property
    def _next(self) -> str:
        return self._tokens[-1].word.text if self._tokens else ""

    def _take(self, *texts: str) -> Word | None:
        return self._tokens.pop().word if self._tokens and (not texts or self._next in texts) else None

    def _until(self, *ends: str) -> Block:
        block = self.block(*ends)
        self._take()
        return block

    def _skip_newlines(self) -> None:
        while self._take("\n"):
            pass

    def _chain(self, operators: tuple[str, str]) -> Statement:
        def operand() -> Statement:
            return self._statement() if "|" in operators else self._chain(("|", "|&"))

        statement = operand()
        while operator := self._take(*operators):
            self._skip_newlines()
            statement = Chain(statement, operator, operand())
        return statement

    def _statement(self) -> Statement:
        if self._next.startswith("(("):
            return Simple([self._tokens.pop().word])
        first = self._take("(", "{", "if", "for", "while", "until", "case", "function")
        if first is None:
            return self._simple()
        if first.text == "function":
            return self._function(self._take() or first)
        if first.text == "if":
            statement: Statement = self._if(first)
        elif first.text == "case":
            statement = self._case(self._take() or first)
        elif first.text in "({":
            statement = Block(self._until(")" if first.text == "(" else "}").statements, first.text == "(")
        else:
            statement = Loop(first, self._until("do"), self._until("done"))
        while self._tokens and self._tokens[-1].kind in ("redirection", "heredoc"):
            self._redirection()
        return statement

    def _if(self, first: Word) -> If:
        branches = []
        keyword: Word | None = first
        while keyword:
            branches.append((keyword, self._until("then"), self.block("elif", "else", "fi")))
            keyword = self._take("elif")
        self._take("else")
        return If(branches, self._until("fi"))

    def _case(self, subject: Word) -> Case:
        arms = []
        self._skip_newlines()
        self._take("in")
        self._skip_newlines()
        while self._tokens and not self._take("esac"):
            patterns = [word for word in self._words_until(")") if word.text not in "(|"]
            arms.append((patterns, self.block(*_CASE_ENDS)))
            self._take(*_CASE_ENDS[:-1])
            self._skip_newlines()
        return Case(subject, arms)

    def _function(self, name: Word) -> Function:
        self._take("(")
        self._take(")")
        self._skip_newlines()
        return Function(name.text, self._statement())

    def _simple(self) -> Statement:
        command = Simple([])
        while self._tokens and self._tokens[-1].kind != "operator":
            if self._tokens[-1].kind != "word":
                command.heredoc = self._redirection() or command.heredoc
                continue
            command.words.append(word := self._tokens.pop().word)
            if word.text == "[[":
                command.words += self._words_until("]]")
            elif word.text.endswith("=") and self._take("("):
                command.arrays[len(command.words) - 1] = self._words_until(")")
            elif len(command.words) == 1 and [token.word.text for token in self._tokens[-2:]] == [")", "("]:
                return self._function(word)
        return command

    def _redirection(self) -> Token | None:
        """Pass over a redirection and its file. Return it if it is a here-document."""
        token = self._tokens.pop()
        if token.kind == "heredoc":
            return token
        if not token.word.text.endswith(")") and self._tokens and self._tokens[-1].kind == "word":
            self._tokens.pop()
        return None

    def _words_until(self, end: str) -> list[Word]:
        words = []
        while (word := self._take()) and word.text != end:
            words.append(word)
        return [word for word in words if word.text not in _SEPARATORS]
