"""A remedy looks at a failed trial and yields the changes worth trying, best first. `registry` lists them all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from trtbot.investigate.fix_trials import FixTrials
from trtbot.trial.job import Job
from trtbot.trial.record import Trial


@dataclass(frozen=True)
class Candidate:
    summary: str  # an instruction in lower case, such as "lift the workspace limit"
    job: Job
    gives_up: str | None = None
    nodes: Sequence[str] = ()  # where the exporting code is at fault, if the diagnosis does not say


@dataclass(frozen=True)
class DeadEnd:
    """Something that the remedy tried on its own, in vain."""

    summary: str  # whole sentences
    is_final: bool = False  # no other remedy before it would change that


Remedy = Callable[[FixTrials, Trial], Iterator[Candidate | DeadEnd]]


def with_settings(job: Job, **settings: Any) -> Job:
    return replace(job, entry=job.entry.model_copy(update=settings))


def with_builder(job: Job, **settings: Any) -> Job:
    return with_settings(job, builder=job.entry.builder.model_copy(update=settings))
