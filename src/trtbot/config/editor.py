"""Adds settings to a user's trtbot.yml, and leaves its comments, order and layout as they are."""

import codecs
import difflib
import io
from collections.abc import Iterator, Mapping
from typing import Any

import webencodings
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

from trtbot.config.loader import parse_config
from trtbot.config.models import EVERY_MODEL, ModelEntry
from trtbot.config.root import Config
from trtbot.errors import UsageError

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def with_settings(content: bytes, name: str, path: str, settings: Mapping[str, Any]) -> bytes:
    """Return the file with these keys set for the model at `path`."""
    before = parse_config(content, name)
    text, encoding = webencodings.decode(content, "utf-8")
    mark = next((mark for mark in _MARKS if content.startswith(mark)), b"")
    for in_place in (True, False):  # an entry that others share by an anchor must stay as it is
        try:
            edited: bytes = mark + webencodings.encode(_edited(text, path, settings, in_place), encoding)
            if _is_as_meant(before, parse_config(edited, name), path, settings):
                return edited
        except (YAMLError, UsageError):
            continue
    raise UsageError(f"{name} cannot be edited without changing something else in it. Paste the fix by hand.")


def unified_diff(before: bytes, after: bytes, name: str) -> str:
    old, new = (webencodings.decode(content, "utf-8")[0].splitlines() for content in (before, after))
    return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm=""))


def _edited(text: str, path: str, settings: Mapping[str, Any], in_place: bool) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = text.splitlines()
    # trtbot reads a tab or a no-break space between words as a space, and ruamel.yaml does not.
    plain = "".join(line.replace("\t", " ").replace("\u00a0", " ") + "\n" for line in lines)
    document, indent, offset = load_yaml_guess_indent(plain)
    editor = YAML()
    editor.preserve_quotes, editor.width = True, 2**16
    editor.explicit_start = any(line.startswith("---") for line in lines) and document is not None
    editor.indent(sequence=max(indent, offset + 2) if offset is not None else 4, offset=2 if offset is None else offset)
    document = editor.load(plain)
    untouched = _dump(editor, document) if document else []
    document = document or CommentedMap()
    _set(document, path, settings, in_place)
    changed = _dump(editor, document)
    return newline.join(_on_original(lines, untouched, changed) if untouched else [*lines, *changed]) + newline


def _set(document: Any, path: str, settings: Mapping[str, Any], in_place: bool) -> None:
    if not isinstance(models := document.get("models") or [EVERY_MODEL], list):
        models = [models]
    document["models"] = models = models if isinstance(models, CommentedSeq) else CommentedSeq(models)
    places = [
        at for at, entry in enumerate(models) if path == (entry.get("path") if isinstance(entry, dict) else entry)
    ]
    if not (places and in_place):
        models.append(path)
    place = places[-1] if places and in_place else len(models) - 1
    if not isinstance(models[place], dict):
        models[place] = CommentedMap(path=path)
    models[place].update({key: _on_one_line(value) for key, value in settings.items()})


def _on_one_line(value: Any) -> Any:
    if isinstance(value, list | dict):
        value = CommentedSeq(value) if isinstance(value, list) else CommentedMap(value)
        value.fa.set_flow_style()
    return value


def _dump(editor: YAML, document: Any) -> list[str]:
    editor.dump(document, written := io.StringIO())
    return written.getvalue().splitlines()


def _on_original(original: list[str], untouched: list[str], changed: list[str]) -> Iterator[str]:
    """ruamel.yaml evens out the spacing, so the lines that the edit leaves alone are taken from the file itself."""
    source = original if len(original) == len(untouched) else untouched
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, untouched, changed, False).get_opcodes():
        yield from source[start:end] if kind == "equal" else changed[new_start:new_end]


def _is_as_meant(before: Config, after: Config, path: str, settings: Mapping[str, Any]) -> bool:
    def others(config: Config) -> list[ModelEntry]:
        return [entry for entry in config.models or [ModelEntry(path=EVERY_MODEL)] if entry.path != path]

    wanted, own = ModelEntry(path=path, **settings), [entry for entry in after.models if entry.path == path]
    is_set = bool(own) and all(getattr(own[-1], key) == getattr(wanted, key) for key in settings)
    return (
        is_set
        and others(before) == others(after)
        and before.model_dump(exclude={"models"}) == after.model_dump(exclude={"models"})
    )
