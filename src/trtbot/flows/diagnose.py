"""Diagnoses a log that trtbot did not produce, with the model if the user has it."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from trtbot.config.project import Project
from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.diagnose import diagnose
from trtbot.diagnosis.signatures.schema import Signature
from trtbot.model.problems import ModelProblem
from trtbot.results import Findings


def diagnose_saved_log(
    project: Project, log: BinaryIO, model: Path | None, signatures: Sequence[Signature]
) -> Findings:
    if model is None:
        return diagnose(log, FailureContext(), signatures)
    from trtbot.sources.fetch import fetch_one

    path = fetch_one(project, model).path
    from trtbot.runner.processes.graph_proxy import graph_process

    try:
        with graph_process(project) as graph:
            facts = graph.describe_graph(path)
    except ModelProblem as problem:
        # A file that is not a model is the cause, and says more than the parser's "failed to parse".
        findings = diagnose(log, FailureContext(), signatures)
        others = [found for found in findings.diagnoses if found.category not in ("unknown", "invalid-model")]
        return findings.model_copy(update={"outcome": "failed", "diagnoses": [problem.diagnosis, *others]})
    return diagnose(log, FailureContext(graph=facts, model=str(model)), signatures)
