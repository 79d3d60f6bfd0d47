"""What to try. Vary a job with `dataclasses.replace`."""

from dataclasses import dataclass, replace
from pathlib import Path

from trtbot.config import ModelEntry, Target
from trtbot.model.deployment import Deployment
from trtbot.results import JobKey, Precision


@dataclass(frozen=True)
class Job:
    name: str  # the model, as the report names it
    path: Path  # the user's model: it gives the inputs and the reference
    boundary: Path  # no file of that model may resolve outside this folder
    root: Path  # the entry's samples are relative to this, and must stay inside it
    entry: ModelEntry
    target_name: str
    target: Target
    precision: Precision
    deployment: Deployment | None = None
    times_layers: bool = False
    is_piece: bool = False  # cut from a model, with samples that give its whole profile
    stands_in: bool = False  # its engine only shows what another computes, so a race of its own is beside the point
    fresh: bool = False  # build and run again, whatever the cache holds
    fresh_timing_cache: bool = False
    deadline: float | None = None  # a `time.monotonic` value that cuts the timeout short

    @property
    def key(self) -> JobKey:
        return self.name, self.target_name, self.precision

    def on_piece(self, path: Path, entry: ModelEntry) -> "Job":
        """The piece lies in a folder of its own, and no deployment describes it."""
        folder = path.parent
        return replace(self, path=path, boundary=folder, root=folder, entry=entry, deployment=None, is_piece=True)
