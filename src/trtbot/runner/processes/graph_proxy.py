"""`GraphOps` as the parent sees it: each method call goes to a graph process."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any, cast

from pydantic import TypeAdapter

from trtbot.config.project import Project
from trtbot.model.graph_ops import GraphOps
from trtbot.runner.processes.children import Supervisor
from trtbot.runner.processes.graph_pool import GraphProcessPool
from trtbot.runner.processes.isolation import child_environment, machine_memory
from trtbot.scratch import scratch_folder


def graph_ops(pool: GraphProcessPool) -> GraphOps:
    return cast(GraphOps, _Proxy(pool))


@contextlib.contextmanager
def graph_process(project: Project) -> Iterator[GraphOps]:
    """For a command that runs no jobs, and so has no `RunContext`. The process starts at the first call."""
    limits = project.config.limits
    with scratch_folder() as scratch:
        supervisor = Supervisor(child_environment(project.root), scratch, limits.memory or machine_memory())
        try:
            yield graph_ops(GraphProcessPool(supervisor, 1, limits.timeout))
        finally:
            supervisor.cancel()


class _Proxy:
    """Sends a method's name and arguments, and validates the reply by the method's annotation."""

    def __init__(self, pool: GraphProcessPool) -> None:
        self._pool = pool

    def __getattr__(self, name: str) -> Callable[..., Any]:
        signature, result_type = _declaration(name)

        def call(*positional: Any, **named: Any) -> Any:
            arguments = signature.bind(self, *positional, **named).arguments
            del arguments["self"]
            return result_type.validate_python(self._pool.call(name, arguments))

        return call


@functools.cache
def _declaration(name: str) -> tuple[inspect.Signature, TypeAdapter[Any]]:
    signature = inspect.signature(getattr(GraphOps, name), eval_str=True)
    return signature, TypeAdapter(signature.return_annotation)
