"""Reads users' YAML: any common encoding, no duplicate keys, and bounds on what a small file can expand to."""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from trtbot.errors import UsageError

MAX_BYTES = 2**20
MAX_VALUES = 200_000  # with aliases expanded
MAX_DEPTH = 40
_AFTER_INDENTATION = re.compile(r"\S.*|^[ \t]+(?=[#\r\n\0])", re.MULTILINE)
_NUMBER_TAGS = ("tag:yaml.org,2002:int", "tag:yaml.org,2002:float")
_TEXT_TAG = "tag:yaml.org,2002:str"
_MERGE_TAG = "tag:yaml.org,2002:merge"
_SURROGATE = re.compile("[\ud800-\udfff]")
# What PyYAML says of an unquoted glob, `input[0]` or `a: b`, and of a Windows path in double quotes.
_WANTS_QUOTES = re.compile(r"alias|escape|but got '[\[{?]'|mapping values are not allowed|cannot start any token")


class _Loader(yaml.SafeLoader):
    """Gives a line to the faults that PyYAML lets out as plain errors, and stops early where nesting is slow."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)  # decodes all of it, by its byte order mark
        # A no-break space comes with text pasted from a web page, and YAML would read it as part of a word.
        self.buffer = self.buffer.replace("\u00a0", " ")
        # PyYAML takes only spaces between words. It scans this copy, and takes the values from the original.
        self._spaced = _AFTER_INDENTATION.sub(lambda text: text[0].replace("\t", " "), self.buffer)

    def peek(self, index: int = 0) -> str:
        return self._spaced[self.pointer + index]

    def check_printable(self, data: str) -> None:
        if found := self.NON_PRINTABLE.search(data):
            mark = yaml.Mark("", 0, data.count("\n", 0, found.start()), 0, None, 0)
            problem = f"remove the control character U+{ord(found[0]):04X}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)

    def fetch_more_tokens(self) -> None:
        if self.flow_level > MAX_DEPTH:
            raise RecursionError
        try:
            super().fetch_more_tokens()
        except (ValueError, OverflowError) as error:
            raise yaml.MarkedYAMLError(problem="an escape is out of range", problem_mark=self.get_mark()) from error

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            problem = f"this value cannot be read as {node.tag.rpartition(':')[2]}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from error


class YamlDocument:
    """A parsed file that still knows which line each value came from."""

    def __init__(self, content: bytes, name: str) -> None:
        if len(content) > MAX_BYTES:
            raise UsageError(f"{name} is larger than {MAX_BYTES // 2**20} MiB, which is the limit for a YAML file.")
        self.name = name
        try:
            loader = _Loader(content)
            self._root = loader.get_single_node()
            self.data: Any = self._construct(loader)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise UsageError(f"{name}{line}: this is not valid YAML: {_explain(error)}") from error
        except yaml.reader.ReaderError as error:
            where = f"{name}, line {len(content[: error.position + 1].splitlines())}"
            raise UsageError(f"{where}: this is not UTF-8 text. Save the file as UTF-8.") from error
        except RecursionError as error:
            raise UsageError(f"{name} is nested more than {MAX_DEPTH} levels deep.") from error

    def line_of(self, path: Sequence[str | int]) -> int:
        """Return the line of the value at `path`, or of its nearest parent in the file."""
        node, line = self._root, 0
        for step in path:
            if isinstance(node, yaml.MappingNode):
                key, node = next(((key, value) for key, value in node.value if key.value == str(step)), (None, node))
                line = key.start_mark.line if key else line
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
                line = node.start_mark.line
        return line + 1

    def _construct(self, loader: _Loader) -> Any:
        if self._root is None:
            return None
        self._values_left = MAX_VALUES
        self._check(self._root, depth=0)
        return loader.construct_document(self._root)

    def _check(self, node: yaml.Node, depth: int) -> None:
        self._values_left -= 1
        if self._values_left < 0:
            raise UsageError(f"{self.name} expands to more than {MAX_VALUES:,} values; use fewer aliases.")
        if depth > MAX_DEPTH:
            raise RecursionError
        if isinstance(node, yaml.MappingNode):
            self._check_keys(node)
            for key, value in node.value:
                self._check(key, depth)
                self._check(value, depth + 1)
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                self._check(item, depth + 1)
        elif _SURROGATE.search(node.value):
            node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # as JSON writes them
        elif node.tag.endswith(":timestamp") or (node.tag in _NUMBER_TAGS and _is_respelled(node.value)):
            node.tag = _TEXT_TAG

    def _check_keys(self, mapping: yaml.MappingNode) -> None:
        lines: dict[str, int] = {}
        for key, _ in mapping.value:
            where = f"{self.name}, line {key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode):
                raise UsageError(f"{where}: a key must be plain text.")
            if key.value in lines:
                raise UsageError(f"{where}: duplicate key '{key.value}'; it is already on line {lines[key.value]}.")
            lines[key.value] = key.start_mark.line + 1
            if key.tag != _MERGE_TAG:
                key.tag = _TEXT_TAG  # an input may be named `0`, and a target `on` or `10.3`


def read_yaml(content: bytes, name: str) -> Any:
    return YamlDocument(content, name).data


def _explain(error: yaml.MarkedYAMLError) -> str:
    if "'\\t'" in (error.problem or ""):
        return "it is indented with a tab, so replace the tabs with spaces."
    wants_quotes = _WANTS_QUOTES.search(f"{error.context} {error.problem}")
    hint = " If it has text with any of * [ { : \\ @ in it, put that in single quotes." if wants_quotes else ""
    return f"{error.problem}.{hint}"


def _is_respelled(number: str) -> bool:
    """Tell whether reading this as a number would lose what was typed: `10.10`, octal `010`, `0x3`, or `1:30`."""
    return bool(re.fullmatch(r"\d+\.\d+0|0[\dxb].*|.*:.*", number))
