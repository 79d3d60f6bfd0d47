"""A graph process: answers the calls of `GraphProcessPool` until its parent hangs up."""

import functools
import gc
import sys
import traceback
from collections.abc import Callable
from typing import Any

from pydantic import validate_call
from pydantic_core import to_jsonable_python

from trtbot.errors import UsageError
from trtbot.model.graph_ops import GraphOps
from trtbot.model.problems import ModelProblem
from trtbot.worker.channel import Channel, set_up_child_process

_USUAL_THRESHOLD = gc.get_threshold()


def main() -> None:
    set_up_child_process()
    sys.modules["torch"] = None  # type: ignore[assignment]  # nothing here needs it, and importing it takes seconds
    channel = Channel()  # first, since a native library may print as it loads
    gc.set_threshold(100_000)  # importing makes many objects and little garbage
    try:
        from trtbot.graph import ops
    except Exception as error:  # a broken installation, which each call reports
        while channel.receive():
            channel.send(**_failure(error))
    else:
        gc.freeze()
        gc.set_threshold(*_USUAL_THRESHOLD)
        serve(ops, channel)


def serve(ops: GraphOps, channel: Channel) -> None:
    @functools.cache
    def validated(name: str) -> Callable[..., Any]:
        function: Callable[..., Any] = validate_call(getattr(ops, name))
        return function

    while message := channel.receive():
        channel.send(**_reply(validated(message["function"]), message["arguments"]))


def _reply(function: Callable[..., Any], arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"result": to_jsonable_python(function(**arguments))}
    except ModelProblem as error:
        return {"problem": error.diagnosis.model_dump(mode="json")}
    except UsageError as error:
        return {"usage_error": str(error)}
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            return {"os_error": [error.errno, error.strerror, error.filename and str(error.filename)]}
        return _failure(error)


def _failure(error: Exception) -> dict[str, Any]:
    return {"error": f"{type(error).__name__}: {error}", "traceback": traceback.format_exc()}


if __name__ == "__main__":
    main()
