"""What is known about a failure besides its log."""

from collections.abc import Sequence
from dataclasses import dataclass

from trtbot.config import BuilderSettings
from trtbot.model.graph_facts import GraphFacts
from trtbot.results import Environment, OutputComparison, Precision, Stage


@dataclass(frozen=True)
class ParserError:
    """One of the ONNX parser's error records."""

    code: str = ""
    description: str = ""
    node_index: int | None = None
    node_name: str | None = None
    node_operator: str | None = None
    file: str | None = None
    line: int | None = None
    function: str | None = None


@dataclass(frozen=True)
class FailureContext:
    """Everything is optional. What is left out is read from the log, where the log shows it."""

    stage: Stage | None = None
    exit_signal: str | None = None  # such as "SIGSEGV"; only a signal that trtbot did not send
    timed_out: bool = False
    memory_exceeded: bool = False  # trtbot stopped the child at its memory cap
    succeeded: bool | None = None
    environment: Environment | None = None
    command: str | None = None
    model: str | None = None  # as the user would type it
    precision: Precision | None = None
    builder: BuilderSettings | None = None
    graph: GraphFacts | None = None
    parser_errors: Sequence[ParserError] = ()
    comparisons: Sequence[OutputComparison] = ()
