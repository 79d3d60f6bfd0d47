"""Jinja templates: the shipped ones, and a user's replacements, all in a sandbox that escapes what it prints."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
)
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup
from pydantic import BaseModel

from trtbot.catalogue.wording import plural
from trtbot.render.formats import escape
from trtbot.render.summary import sentences, units
from trtbot.resources import shipped_folder

_MOST_CHARACTERS = 20_000_000
_LONGEST_PROBLEM = 300


class BrokenTemplateError(Exception):
    """A user's template cannot be used. The message tells them so, and that the shipped one was used."""

    def __init__(self, name: str, problem: str) -> None:
        problem = escape.shorten(problem, _LONGEST_PROBLEM)
        super().__init__(f"Your template {name} cannot be used ({problem}), so this is trtbot's own layout.")


class _Sandbox(ImmutableSandboxedEnvironment):
    """Also hides pydantic's own methods, some of which read files or unpickle."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        is_pydantic = isinstance(obj, BaseModel) and hasattr(BaseModel, attr)
        return not is_pydantic and not isinstance(value, ModuleType) and super().is_safe_attribute(obj, attr, value)


class _OwnTemplates(FileSystemLoader):
    """Does not follow a link out of the folder, since what it loads gets published."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source = super().get_source(environment, template)
        if not Path(source[1]).resolve().is_relative_to(Path(self.searchpath[0]).resolve()):
            raise TemplateNotFound(template)
        return source


def render_template(name: str, templates: Path | None = None, /, **values: Any) -> str:
    """Render the user's template if there is one that works, or else the shipped one with a word on what broke."""
    try:
        return render_or_raise(name, templates, values)
    except BrokenTemplateError as error:
        return with_warning(name, render_or_raise(name, None, values), error)


def render_or_raise(name: str, templates: Path | None, values: dict[str, Any]) -> str:
    """Raise `BrokenTemplateError` if a user's template fails."""
    if not has_overrides(templates):
        return _finish("".join(_pieces(name, None, values)))
    try:
        return _finish(_bounded(_pieces(name, templates, values)))
    except TemplateSyntaxError as error:
        raise BrokenTemplateError(error.name or name, f"line {error.lineno}: {error.message}") from error
    except Exception as error:  # A template is a program, and may raise anything.
        raise BrokenTemplateError(name, f"{type(error).__name__}: {error}") from error


def has_overrides(templates: Path | None) -> bool:
    return templates is not None and templates.is_dir()


def with_warning(name: str, rendered: str, error: BrokenTemplateError) -> str:
    if _is_html(name):
        return rendered.replace("</main>", Markup("<p>⚠️ {}</p></main>").format(escape.one_line(str(error))), 1)
    return f"{rendered}\n> ⚠️ {escape.markdown(str(error))}\n"


def _is_html(name: str) -> bool:
    return ".html" in name


def _pieces(name: str, templates: Path | None, values: dict[str, Any]) -> Iterator[str]:
    return _environment(templates, _is_html(name)).get_template(name).generate(values)


def _bounded(pieces: Iterable[str]) -> str:
    output = io.StringIO()
    for piece in pieces:
        output.write(piece)
        if output.tell() > _MOST_CHARACTERS:
            raise OverflowError("its output does not end")
    if not output.getvalue().strip():
        raise ValueError("its output is empty")
    return output.getvalue()


def _finish(rendered: str) -> str:
    return escape.without_workflow_commands(rendered.strip()) + "\n"


@cache
def _environment(templates: Path | None, html: bool) -> Environment:
    shipped = FileSystemLoader(shipped_folder("templates"))
    own = [_OwnTemplates(templates)] if templates else []
    environment = _Sandbox(
        # The prefix lets a template extend the one that it replaces.
        loader=ChoiceLoader([*own, shipped, PrefixLoader({"trtbot": shipped})]),
        autoescape=True,
        finalize=_as_html if html else _as_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(facts=sentences)
    environment.filters.update(_PLAIN_FILTERS | (_HTML_FILTERS if html else _MARKDOWN_FILTERS))
    return environment


def _as_markdown(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(escape.markdown("" if value is None else str(value)))


def _as_html(value: object) -> str:
    return value if isinstance(value, Markup) else escape.printable("" if value is None else str(value))


def _html_prose(text: str) -> Markup:
    parts = escape.split_code(text)
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts))


def _code_list(names: Iterable[str], limit: int = 5) -> str:
    return units.listing((f"`{name}`" for name in names), limit)


def _trusted(function: Callable[..., str]) -> Callable[..., Markup]:
    """Mark a filter's output as escaped already."""
    return lambda value, *arguments: Markup(function(str(value), *arguments))


_PLAIN_FILTERS: dict[str, Callable[..., Any]] = {
    "code_list": _code_list,
    "error": units.error,
    "listing": units.listing,
    "milliseconds": units.milliseconds,
    "plural": plural,
    "shorten": escape.shorten,
    "size": units.size,
}
_MARKDOWN_FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: _trusted(function)
    for function in (escape.cell_code, escape.code, escape.fenced, escape.link, escape.prose)
}
_HTML_FILTERS: dict[str, Callable[..., Any]] = {"prose": _html_prose}
