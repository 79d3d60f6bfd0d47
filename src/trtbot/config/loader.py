"""Reads `trtbot.yml`, and says on which line it is wrong."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from trtbot.config.root import Config
from trtbot.config.targets import LOCAL_TARGET
from trtbot.config.yaml_reader import YamlDocument
from trtbot.errors import UsageError, did_you_mean

CONFIG_NAMES = ("trtbot.yml", "trtbot.yaml")
_MOST_ERRORS_SHOWN = 10


def find_config(folder: Path) -> Path | None:
    found = [folder / name for name in CONFIG_NAMES if (folder / name).is_file()]
    if len(found) > 1:
        raise UsageError(f"{folder} has both {' and '.join(CONFIG_NAMES)}. Keep one of them.")
    return found[0] if found else None


def load_config(path: Path) -> Config:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    return parse_config(content, path.name)


def parse_config(content: bytes, name: str) -> Config:
    document = YamlDocument(content, name)
    try:
        config = Config.model_validate({} if document.data is None else document.data)
    except ValidationError as error:
        complaints = [_complaint(document, details["loc"], _explain(details)) for details in error.errors()]
        raise UsageError("\n".join(list(dict.fromkeys(complaints))[:_MOST_ERRORS_SHOWN])) from error
    _check_target_names(config, document)
    return config


def _check_target_names(config: Config, document: YamlDocument) -> None:
    known = [*config.targets, LOCAL_TARGET]
    for index, entry in enumerate(config.models):
        for target in [*entry.targets, *entry.budget.named_targets]:
            if (config.targets or target not in entry.targets) and target not in known:
                message = f"there is no target named '{target}'.{did_you_mean(target, known)}"
                raise UsageError(_complaint(document, ("models", index, "targets"), message))


def _complaint(document: YamlDocument, path: Sequence[str | int], message: str) -> str:
    dotted = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path if step != "[key]")
    where = f"{dotted.removeprefix('.')}: " if dotted else ""
    return f"{document.name}, line {document.line_of(path)}: {where}{message}"


def _explain(details: ErrorDetails) -> str:
    if details["type"] == "extra_forbidden":
        return f"unknown key.{_hint_for(str(details['loc'][-1]), _section_at(details['loc'][:-1]))}"
    if details["type"] == "missing":
        return "this is required."
    if details["type"] == "model_type":
        return f"expected `key: value` lines here. The keys: {', '.join(_keys_of(_section_at(details['loc'])))}."
    if details["type"] == "dict_type":
        return "expected `key: value` lines here."
    if details["type"] == "value_error":
        return f"{details['ctx']['error']}."
    return f"{details['msg'].replace('Input should', 'this should')}, but it is {str(details['input'])[:60]!r}."


def _hint_for(key: str, section: type[BaseModel]) -> str:
    keys = _keys_of(section)
    homes = [f"under `{name}`" if name else "at the top level" for name in _homes_of(key, Config)]
    elsewhere = f" That key belongs {' or '.join(homes)}." if homes else ""
    return did_you_mean(key, keys) + elsewhere or f" The keys here: {', '.join(keys)}."


def _homes_of(key: str, section: type[BaseModel], name: str = "") -> Iterator[str]:
    """Yield the names of the sections that have this key."""
    if key in _keys_of(section):
        yield name
    for inner_name, field in section.model_fields.items():
        if inner := _section_in(field.annotation):
            yield from _homes_of(key, inner, inner_name)


def _keys_of(section: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in section.model_fields.items()]


def _section_at(path: Sequence[str | int]) -> type[BaseModel]:
    section: type[BaseModel] = Config
    is_users_name = False
    for step in path:
        field = None if is_users_name else section.model_fields.get(str(step))
        is_users_name = field is not None and getattr(field.annotation, "__origin__", None) is dict
        section = (_section_in(field.annotation) if field else None) or section
    return section


def _section_in(annotation: Any) -> type[BaseModel] | None:
    inner = get_args(annotation)
    if not inner and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, inner)), None)
