"""What a command is: a function from the words typed to either an answer or a request for the GPU."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from trtbot.config.project import Project
from trtbot.errors import UsageError
from trtbot.github.commands.reader import PREFIX, Call
from trtbot.github.state.plan import CommandRequest
from trtbot.render.formats.templating import render_template


class CommandError(UsageError):
    """A command that cannot be carried out. The message is the reply."""


@dataclass(frozen=True)
class Command:
    name: str
    arguments: str
    summary: str
    handle: Callable[[Call, Project], CommandRequest | str]  # a string is a reply, in Markdown

    @property
    def usage(self) -> str:
        return f"{PREFIX} {self.name} {self.arguments}".strip()


def render_reply(name: str, project: Project, **values: Any) -> str:
    return render_template(f"replies/{name}.md.j2", project.trusted_root / project.config.templates, **values)


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
