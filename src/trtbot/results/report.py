"""One job's result, and the report that holds a run's results."""

from trtbot.resources import VERSION
from trtbot.results import gates
from trtbot.results.base import JobKey, Precision, Record, Stage, Status
from trtbot.results.changes import Attribution
from trtbot.results.diagnosis import Diagnosis
from trtbot.results.environment import Environment
from trtbot.results.measurements import Metrics, OutputComparison
from trtbot.results.predictions import Prediction
from trtbot.results.scores import BudgetUse, Score, SlowLayer

SCHEMA_VERSION = 1


class Result(Record):
    """One model, on one target, in one precision.

    `failed` blames the model and `error` the runner. `built` means that nothing was compared; `reason` says why.
    """

    model: str
    target: str
    precision: Precision
    tensorrt: str | None = None
    cached: bool = False
    status: Status
    stage: Stage
    reason: str | None = None
    diagnoses: list[Diagnosis] = []
    notes: list[str] = []
    expected_failure: str | None = None  # the config's `expect_failure`
    precision_method: str | None = None  # how the precision was brought about
    shapes: dict[str, list[list[int]]] = {}  # min, opt and max of each dynamic input
    more_profiles: list[dict[str, list[list[int]]]] = []
    settings_from: dict[str, str] = {}  # where the precision, the shapes and each builder setting came from
    comparisons: list[OutputComparison] = []
    scores: list[Score] = []
    budget: list[BudgetUse] = []
    slow_layers: list[SlowLayer] = []
    predictions: list[Prediction] = []  # for the releases in `also_for`
    trtexec: str | None = None  # builds the same engine
    metrics: Metrics = Metrics()
    environment: Environment | None = None
    exit_signal: str | None = None  # such as "SIGSEGV"
    command: str | None = None  # reproduces this job
    log: str | None = None  # path of the whole log, where it was kept
    log_excerpt: str = ""
    model_digest: str | None = None  # of the model with its external weights
    settings_digest: str | None = None  # of the shapes, inputs, samples and builder settings
    attribution: Attribution | None = None

    @property
    def key(self) -> JobKey:
        return self.model, self.target, self.precision

    @property
    def unexpected_failure(self) -> bool:
        return self.status == "failed" and not gates.is_excused(self)


class Report(Record):
    schema_version: int = SCHEMA_VERSION
    trtbot: str = VERSION
    results: list[Result] = []
    notes: list[str] = []
    interrupted: bool = False  # the run was stopped, so some jobs have no result of their own

    @property
    def exit_status(self) -> int:
        return gates.exit_status(self.results)
