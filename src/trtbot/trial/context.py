"""What the trials of one run share: child processes, the cache, scratch space and work already done."""

import contextlib
import os
import secrets
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from trtbot.config import Target
from trtbot.config.project import Project
from trtbot.errors import UsageError
from trtbot.resources import OUT_MARKER, cache_folder
from trtbot.runner.cache import Cache
from trtbot.runner.machine import Machine
from trtbot.runner.processes.children import Supervisor
from trtbot.runner.processes.graph_pool import GraphProcessPool
from trtbot.runner.processes.isolation import child_environment, machine_memory
from trtbot.scratch import scratch_folder

if TYPE_CHECKING:
    from trtbot.diagnosis.signatures.schema import Signature
    from trtbot.model.graph_ops import GraphOps

_Value = TypeVar("_Value")
_MOST_PARALLEL_JOBS = 8
_MEMORY_SHARE = 0.85


class RunContext:
    def __init__(
        self,
        project: Project,
        out: Path | None = None,
        read_cache: bool = True,
        write_cache: bool = True,
        keep_engines: bool = False,
    ) -> None:
        self.project = project
        self.run_id = secrets.token_hex(8)
        self.limits = project.config.limits
        self.keeps_everything = out is not None  # and not just the logs of failures
        self.keep_engines = keep_engines
        self.keeps_copies = keep_engines  # of them in each job's folder; a hand-over writes its own
        self.cache = Cache(cache_folder(), read=read_cache, write=write_cache)
        self._cores = len(os.sched_getaffinity(0))
        self.parallel_jobs = self.limits.parallel_jobs or min(self._cores, _MOST_PARALLEL_JOBS)
        self._out = _prepared_out(out) if out else None
        self._cleanup = contextlib.ExitStack()
        self._scratch = self._cleanup.enter_context(scratch_folder())
        self._memory_budget = self._free_memory = int(machine_memory() * _MEMORY_SHARE)
        self._memory_freed = threading.Condition()
        self._done: dict[Hashable, Future[Any]] = {}
        self._lock = threading.Lock()
        self.supervisor = Supervisor(
            child_environment(project.root), self._scratch, self.limits.memory or self._memory_budget
        )
        self.graph_pool = GraphProcessPool(self.supervisor, max(1, self.parallel_jobs // 2), self.limits.timeout)
        self.background = ThreadPoolExecutor(4 * _MOST_PARALLEL_JOBS)

    def __enter__(self) -> "RunContext":
        return self

    def __exit__(self, *_: object) -> None:
        self.supervisor.cancel()
        self.background.shutdown(cancel_futures=True)
        self._cleanup.close()
        self.cache.prune(self.limits.cache_size, spare=self._out)

    @property
    def out(self) -> Path:
        """The folder for files that outlive the run, such as logs and fixed models."""
        with self._lock:
            self._out = self._out or self.cache.new_run_folder()
            return self._out

    @property
    def reference_libraries(self) -> list[Path]:
        return self.project.trusted_paths(self.project.config.onnxruntime_libraries)

    @property
    def process_limits(self) -> tuple[float, int | None]:
        """Part of a cache key, since work that was done under wider limits says nothing about these."""
        return self.limits.timeout, self.limits.memory

    @property
    def signatures(self) -> "list[Signature]":
        from trtbot.diagnosis.signatures.database import load_signatures

        folders = self.project.trusted_paths(self.project.config.signatures)
        return self.once("signatures", lambda: load_signatures(folders))

    @property
    def graph(self) -> "GraphOps":
        from trtbot.runner.processes.graph_proxy import graph_ops  # brings NumPy, which must not delay `start_early`

        return graph_ops(self.graph_pool)

    def new_folder(self) -> Path:
        """Return an empty folder that lasts until the run ends."""
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def machine(self, target: Target) -> Machine:
        return self.once(("machine", target.model_dump_json()), lambda: Machine(target, self.supervisor))

    def start_early(self, target: Target) -> None:
        """Start the children that a first job waits for. Their errors come up again when a job asks for them."""
        self.background.submit(self.machine, target)
        # A fully cached run needs no helper, so it must not take the parent's core or the probe's.
        if self._cores > 2 or self.cache.has_nothing_to_give:
            self.graph_pool.warm_up()

    def once(self, key: Hashable, work: Callable[[], _Value]) -> _Value:
        """Do a piece of work once in this run. Other threads that need it wait, and share its result or its error."""
        with self._lock:
            is_first = key not in self._done
            future: Future[_Value] = self._done.setdefault(key, Future())
        if is_first:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)
        return future.result()

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._done.pop(key, None)

    @contextlib.contextmanager
    def reserve_memory(self, size: int) -> Iterator[None]:
        """Wait until this much is free. Work that needs more than there is runs alone."""
        size = min(size, self._memory_budget)
        with self._memory_freed:
            self._memory_freed.wait_for(lambda: self._free_memory >= size)
            self._free_memory -= size
        try:
            yield
        finally:
            with self._memory_freed:
                self._free_memory += size
                self._memory_freed.notify_all()


def _prepared_out(out: Path) -> Path:
    try:
        out.mkdir(parents=True, exist_ok=True)
        if not any(out.iterdir()):  # a folder with the user's own files in it must stay visible
            (out / OUT_MARKER).touch()
    except OSError as error:
        raise UsageError(f"Cannot write to {out}: {error.strerror}.") from error
    return out.absolute()
