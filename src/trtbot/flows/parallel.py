"""Runs work that makes trials side by side."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from trtbot.trial.context import RunContext

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")


def in_parallel(context: RunContext, work: Callable[[_Item], _Outcome], items: Iterable[_Item]) -> list[_Outcome]:
    """Return the outcomes in order. An interrupt does not wait for running work, which closing the context stops."""
    pool = ThreadPoolExecutor(context.parallel_jobs)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
