"""The words that several commands share: precisions, names, builder settings and a commit."""

import re
from collections.abc import Sequence
from typing import Any, get_args

from pydantic import ValidationError

from trtbot.config import BuilderSettings
from trtbot.config.builder import command_name
from trtbot.config.values import normalize_precision
from trtbot.errors import did_you_mean
from trtbot.github.commands.base import CommandError, quoted
from trtbot.github.state.plan import CommandRequest
from trtbot.results import Precision

SCOPE = "[precision] [target] [model]"
COMMIT = re.compile("[0-9a-f]{7,64}", re.IGNORECASE)
_FULL_COMMIT_LENGTH = 40
_SETTINGS = {name: key for key in BuilderSettings.model_fields for name in (command_name(key), key.replace("_", "-"))}


def read_request(words: Sequence[str], **fields: Any) -> CommandRequest:
    """Sort the words, which may come in any order. Names are looked up later, once the models are known."""
    request = CommandRequest(**fields)
    for word in words:
        if (precision := normalize_precision(word.rstrip(".!"))) in get_args(Precision):
            request.precisions.append(precision)
        elif "=" in word:
            request.builder.update(_read_setting(word))
        elif len(word) >= _FULL_COMMIT_LENGTH and COMMIT.fullmatch(word):
            request.commit = word.lower()
        else:
            request.names.append(word)
    return request


def _read_setting(word: str) -> dict[str, Any]:
    name, _, value = word.partition("=")
    name = name.lower().lstrip("-").replace("_", "-")
    if name not in _SETTINGS:
        hint = did_you_mean(name, _SETTINGS) or f" The settings: {quoted(_SETTINGS)}."
        raise CommandError(f"There is no setting `{name}`.{hint}")
    field = _SETTINGS[name]
    try:
        return BuilderSettings.model_validate({field: value}).model_dump(include={field})
    except ValidationError as error:
        raise CommandError(f"`{word}`: {error.errors()[0]['msg'].removeprefix('Value error, ')}.") from error
