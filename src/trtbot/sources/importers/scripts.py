"""Takes the shell commands out of a Dockerfile, a README, a batch file or a YAML file. Each keeps its line."""

import json
import re
import shlex
from collections.abc import Iterator

import yaml

from trtbot.model.deployment import Place
from trtbot.sources.importers.shell.script import TRTEXEC
from trtbot.sources.importers.shell.syntax import Word
from trtbot.sources.importers.shell.unknown import computed

_INSTRUCTION = re.compile(
    r"(?im)^[ \t]*(ARG|ENV|RUN|CMD|ENTRYPOINT)[ \t]+(?:--\w+=\S+[ \t]+)*"
    r"(?:<<-?['\"]?(\w+)['\"]?[^\n]*(?=\n)((?s:.*?))^\2$|((?:.*\\\n)*.*))"
)
_PROMPT = re.compile(r"(?m)^[ \t]*(?:(?:\(\S+\) )?(?:\S+@\S+?[$#]|[$%>]|PS [^>\n]*>)[ \t]+|[!%](?=[\w./]))")
_PLACEHOLDER = re.compile(r"<[A-Za-z][^<>\n]{0,80}(?<! )>|(?<![$\w])\{\{?[A-Za-z_][\w. -]*\}\}?|(?<=[\dx])\{\w+\}")
_SETS_A_VARIABLE = re.compile(r"\s*(?:export\s+)?[A-Za-z_]\w*=\S")
_SHELL_LANGUAGES = ("", "sh", "bash", "shell", "zsh", "console", "shell-session", "shell-script", "terminal")


def in_dockerfile(file: Word) -> Iterator[Word]:
    # Docker drops comment lines and empty ones from the middle of a continued instruction.
    text = re.sub(r"(?<=\\\n)(?:[ \t]*(?:#.*)?\n)+", lambda found: "\\\n" * found[0].count("\n"), file.text)
    for found in _INSTRUCTION.finditer(text):
        keyword, operands = found[1].upper(), found[3] or found[4] or ""
        if keyword == "ARG":  # a default, which `--build-arg` replaces
            operands = re.sub(r"""(\w+)=("[^"]*"|'[^']*'|\S*)""", r"\1=${\1:-\2}", operands)
        elif keyword == "ENV" and (old_form := re.fullmatch(r"(?s)(\w+)\s+(.*)", operands)):
            operands = f'{old_form[1]}="{old_form[2].strip(chr(34))}"'
        elif operands.startswith("["):
            operands = _exec_form(operands)
        script = f"export {operands}" if keyword in ("ARG", "ENV") else f"({operands}\n)"
        yield Word(script, _after(file.place, text[: found.start()]))


def in_markdown(file: Word) -> Iterator[Word]:
    from markdown_it import MarkdownIt

    for token in MarkdownIt().parse(file.text):
        place = Place(file.place.file, token.map[0] + 1 + (token.type == "fence")) if token.map else file.place
        language = "".join(token.info.lower().split()[:1])
        if token.type in ("fence", "code_block") and language in _SHELL_LANGUAGES and "'" not in token.content:
            yield Word(_as_typed(token.content), place)
        elif token.type in ("fence", "code_block", "inline", "html_block"):
            yield from in_prose(Word(token.content, place))


def in_prose(file: Word) -> Iterator[Word]:
    """Yield the lines that set a variable or call trtexec, each with the lines that continue it."""
    text = _as_typed(re.sub(r"</?(?:code|pre)>", "`", file.text))
    for found in re.finditer(r"(?m)^(?:.*\\\n)*.*(?:\n[ \t]*--\w(?:.*\\\n)*.*)*", text):
        place = _after(file.place, text[: found.start()]) if TRTEXEC.search(found[0]) else file.place
        if _SETS_A_VARIABLE.match(found[0]):
            yield Word(found[0], place)
        elif TRTEXEC.search(found[0]):
            spans = [span for span in re.findall(r"`+([^`]+)`", found[0]) if TRTEXEC.search(span)]
            yield from (Word(span, place) for span in spans or [found[0]])


def in_batch_file(file: Word) -> Iterator[Word]:
    text = re.sub(r"(?im)^[ \t]*(?:@?rem\b|::).*", "", file.text).replace("\\", "/")
    text = re.sub(r"%~?(\d)|%(\w+)%", lambda found: f"${{{found[1] or found[2].upper()}}}", text)
    text = re.sub(r'(?im)^[ \t]*set[ \t]+"?(\w+)="?(.*?)"?[ \t]*$', lambda m: f'{m[1].upper()}="{m[2]}"', text)
    return in_prose(Word(text, file.place))


def in_yaml(file: Word) -> Iterator[Word]:
    """Read a Compose file, a workflow or a Kubernetes job: its `env` values, and each value that calls trtexec."""

    def visit(node: yaml.Node, key: str) -> Iterator[Word]:
        place = Place(file.place.file, node.start_mark.line + 1 + (getattr(node, "style", None) in ("|", ">")))
        if isinstance(node, yaml.MappingNode):
            for name, value in sorted(node.value, key=lambda pair: not str(pair[0].value).startswith("env")):
                if key.startswith("env") and isinstance(value, yaml.ScalarNode):
                    yield Word(f"{name.value}={shlex.quote(value.value)}", place)
                else:
                    yield from visit(value, str(name.value))
        elif isinstance(node, yaml.SequenceNode):
            words = [item.value for item in node.value if isinstance(item, yaml.ScalarNode)]
            if any(word.startswith("--") for word in words):  # one command, an argument an item
                yield Word(shlex.join(words), place)
            else:
                yield from (script for item in node.value for script in visit(item, key))
        elif TRTEXEC.search(node.value) or _SETS_A_VARIABLE.match(node.value):
            yield Word(re.sub(r"\$\{\{.*?\}\}", lambda found: computed(found[0]), node.value), place)

    for document in yaml.compose_all(file.text, _WithoutAliases):
        yield from visit(document, "")


class _WithoutAliases(yaml.SafeLoader):
    """Reads an alias as nothing. Its anchor is read where it stands, and a few lines cannot expand without bound."""

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        if not self.check_event(yaml.AliasEvent):
            return super().compose_node(parent, index)
        event = self.get_event()  # type: ignore[no-untyped-call]
        return yaml.ScalarNode("", "", event.start_mark, event.end_mark)


def _as_typed(text: str) -> str:
    """Return a document's commands as a reader would type them: no prompts, and no remarks after a backslash."""
    text = re.sub(r"(?m)(?:\\[ \t]+#.*|[ \t][\^`][ \t]*)$", r" \\", _PROMPT.sub("", text))
    return _PLACEHOLDER.sub(lambda found: computed(found[0]), text)


def _exec_form(operands: str) -> str:
    try:
        return shlex.join(map(str, json.loads(operands.replace("\\\n", ""))))
    except ValueError:  # Docker too then gives it to the shell
        return operands


def _after(start: Place, text: str) -> Place:
    return Place(start.file, start.line + text.count("\n"))
