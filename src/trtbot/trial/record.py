"""What a trial leaves behind."""

from dataclasses import dataclass

from trtbot.config import ModelEntry
from trtbot.model.reference import Reference
from trtbot.results import Result
from trtbot.trial.build import Build
from trtbot.trial.inputs import Inputs
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel
from trtbot.trial.rewrites import Rewriting


@dataclass
class Trial:
    """A job's result, and as much of the work behind it as was reached."""

    job: Job
    result: Result
    model: LoadedModel | None = None  # the one that was built: the rewritten one, if the job has it
    entry: ModelEntry | None = None  # the job's, with what its rewrites and deployment file add
    rewriting: Rewriting | None = None
    inputs: Inputs | None = None
    reference: Reference | None = None  # not computed for a model that the parser refused
    build: Build | None = None
