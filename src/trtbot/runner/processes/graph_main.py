"""The other end of `GraphProcessPool`."""

import contextlib
import functools
import importlib
import sys
import traceback
from collections.abc import Callable
from typing import Any

from pydantic import validate_call
from pydantic_core import to_jsonable_python

from trtbot.errors import UsageError
from trtbot.model.problems import ModelProblem
from trtbot.worker.channel import Channel, set_up_child_process


def serve() -> None:
    set_up_child_process()
    sys.modules["torch"] = None  # type: ignore[assignment]  # nothing here needs it, and importing it takes seconds
    channel = Channel()
    while message := channel.receive():
        if "arguments" in message:
            channel.send(**_reply(message["function"], message["arguments"]))
        else:
            with contextlib.suppress(Exception):  # the call itself will report it
                _resolve(message["function"])


def _reply(function: str, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"result": to_jsonable_python(_resolve(function)(**arguments))}
    except ModelProblem as error:
        return {"problem": error.diagnosis.model_dump(mode="json")}
    except UsageError as error:
        return {"usage_error": str(error)}
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            return {"os_error": [error.errno, error.strerror, error.filename and str(error.filename)]}
        return {"error": f"{type(error).__name__}: {error}", "traceback": traceback.format_exc()}


@functools.cache
def _resolve(function: str) -> Callable[..., Any]:
    module, _, name = function.partition(":")
    validated: Callable[..., Any] = validate_call(getattr(importlib.import_module(module), name))
    return validated
