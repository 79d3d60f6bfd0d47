"""Why a job failed, and what mends it."""

from typing import Literal

from trtbot.results.base import Record

Category = Literal[
    "unsupported-operator",
    "unsupported-form",
    "missing-plugin",
    "invalid-model",
    "shape-profile",
    "shape-mismatch",
    "type-mismatch",
    "quantization",
    "workspace",
    "out-of-memory",
    "size-limit",
    "gpu-unsupported",
    "installation",
    "engine-incompatible",
    "no-kernel",
    "compiler-bug",
    "dla",
    "runtime",
    "accuracy",
    "usage",
    "budget",
    "unknown",
]
Confidence = Literal["high", "medium", "low"]
Verified = Literal["no", "builds", "matches"]


class Fix(Record):
    """Something to change. It is advice unless `verified` says that it was tried."""

    summary: str
    verified: Verified = "no"
    model: str | None = None  # the rewritten model; opens from the working directory
    config: str | None = None  # YAML to paste into trtbot.yml
    command: str | None = None  # a shell command to paste
    remedies: list[str] = []  # the remedies that make up a verified fix, in order
    gives_up: str | None = None  # what the user loses by it; such a fix is applied only if `to_accept` is named
    to_accept: list[str] = []  # the remedies that give something up
    second_half: str | None = None  # the post-processing that was cut off the model, as a model of its own
    at_source: str | None = None  # what to change in the exporting code instead
    latency_ms: float | None = None  # median latency with the fix
    latency_before_ms: float | None = None  # the same without it, where that engine ran


class Attempt(Record):
    """A remedy that was tried in vain."""

    remedy: str
    outcome: str


class NodeOrigin(Record):
    """Where the exporter says that an ONNX node came from."""

    node: str
    op_type: str
    module: str | None = None
    source: str | None = None  # such as "model.py:42"


class Neighbour(Record):
    """A node, or an input, weight or output of the model."""

    name: str
    kind: str  # a node's operator, or "input", "weight" or "output"


class Surroundings(Record):
    """A node to blame, with what feeds it and what reads it."""

    node: Neighbour
    before: list[Neighbour] = []
    after: list[Neighbour] = []


class Diagnosis(Record):
    """One cause, however many errors it produced."""

    signature: str
    category: Category
    confidence: Confidence
    summary: str
    explanation: str = ""
    nodes: list[str] = []
    origins: list[NodeOrigin] = []
    surroundings: list[Surroundings] = []  # of the first few nodes
    count: int = 1  # how many errors have this cause
    evidence: list[str] = []
    fixes: list[Fix] = []
    source: str | None = None  # a URL that backs the signature
    remedies: list[str] = []  # what to try, cheapest first
    tried: list[Attempt] = []
    template: str | None = None  # for an unknown failure: a signature to fill in
    reproducer: str | None = None  # path of the smallest model that still fails
    bug_report: str | None = None  # path of a report that is ready to file with NVIDIA


class Findings(Record):
    """What a log shows: causes, root first, and harmless warnings as notes."""

    outcome: Literal["failed", "succeeded", "unrecognised"] = "unrecognised"
    has_tensorrt_output: bool = False
    diagnoses: list[Diagnosis] = []
    notes: list[str] = []

    @property
    def without_cause(self) -> str:
        """What to say where there is no diagnosis."""
        if self.outcome == "succeeded":
            return "The log shows that TensorRT succeeded, and no failure after that."
        if self.has_tensorrt_output:
            return "The log has TensorRT's output, but shows neither an error nor a success. It may be cut off."
        return "I see no TensorRT output in this."
