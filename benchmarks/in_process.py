"""Diagnoses what `raw_build` gives."""

import io
from dataclasses import dataclass
from pathlib import Path

from benchmarks.raw_build import raw_build, trt
from trtbot.config import BuilderSettings
from trtbot.diagnosis.context import FailureContext, ParserError
from trtbot.diagnosis.diagnose import diagnose
from trtbot.diagnosis.signatures.database import built_in_signatures
from trtbot.graph.inspection.describe import describe_graph
from trtbot.model.problems import ModelProblem
from trtbot.results import Environment
from trtbot.trial.diagnose import place_crash


@dataclass(frozen=True)
class Build:
    path: Path
    failed_stage: str | None
    log: str
    parser_errors: list
    workspace: int | None = None
    tensorrt: str = trt.__version__
    crash: dict | None = None  # the signal, and the node that was being parsed

    def diagnoses(self):
        """Diagnose a failure with all that `check` knows, and a success from its log alone."""
        context = FailureContext()
        if self.failed_stage:
            try:
                graph = describe_graph(self.path)
            except (ModelProblem, OSError):
                graph = None
            product = "tensorrt-rtx" if self.tensorrt.startswith("1.") else "tensorrt"
            context = FailureContext(
                stage=self.failed_stage,
                succeeded=False,
                exit_signal=self.crash and self.crash["signal"],
                environment=Environment(tensorrt=self.tensorrt, product=product),
                builder=BuilderSettings(workspace=self.workspace),
                graph=graph,
                parser_errors=[ParserError(**error) for error in self.parser_errors],
            )
        findings = diagnose(io.BytesIO(self.log.encode()), context, built_in_signatures())
        if self.crash and context.graph:
            place_crash(findings, context.graph, self.crash["node"], self.crash["signal"])
        return findings.diagnoses


def build(path, feed=None, shapes=None, workspace=None):
    return Build(path, workspace=workspace, **raw_build(path, feed, shapes, workspace))
