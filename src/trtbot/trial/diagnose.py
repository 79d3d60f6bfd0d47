"""Hands what is known about a build to the signature database."""

from pathlib import Path

from trtbot.catalogue import diagnosis_for
from trtbot.diagnosis.context import FailureContext, ParserError
from trtbot.model.graph_facts import GraphFacts
from trtbot.results import Diagnosis, Environment, Findings, NodeOrigin
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.artifacts import typed_path
from trtbot.trial.build import Build
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel
from trtbot.trial.verdict import Verdict


def explain(
    context: RunContext, job: Job, model: LoadedModel, build: Build, verdict: Verdict, environment: Environment
) -> Findings:
    succeeded, ending = verdict.status in ("passed", "built"), build.outcome.exit
    if succeeded and not any(mark in build.log.read_bytes() for mark in (b"[W]", b"[E]")):
        return Findings()  # loading the signatures is a good part of a short run
    failure = FailureContext(
        stage=verdict.stage,
        exit_signal=ending.signal,
        timed_out=ending.timed_out,
        memory_exceeded=ending.memory_exceeded,
        succeeded=succeeded,
        environment=environment,
        model=typed_path(context, job),
        precision=job.precision,
        builder=job.entry.builder,
        graph=None if succeeded else graph_facts(context, model),
        parser_errors=[ParserError(**error) for error in build.outcome.parser_errors],
        comparisons=verdict.comparisons,
    )
    findings = read_log(context, build.log, failure)
    if verdict.cause:  # it takes the bare symptom's place, before any nodes that a signature suspects
        findings.diagnoses = [verdict.cause, *(found for found in findings.diagnoses if found.nodes)]
    if build.outcome.trouble:
        findings.diagnoses = recognized(findings.diagnoses)
    if build.outcome.stage == "parse" and ending.signal and build.outcome.parsing and failure.graph:
        place_crash(findings, failure.graph, build.outcome.parsing, ending.signal)
    if any(found.category == "invalid-model" for found in findings.diagnoses) and _is_valid(context, model):
        findings.diagnoses = [
            _as_refusal(found) if found.category == "invalid-model" else found for found in findings.diagnoses
        ]
    return findings


def place_crash(findings: Findings, graph: GraphFacts, name: str, signal: str) -> None:
    node = next((node for node in graph.nodes if node.name == name), None)
    if node and not any(found.nodes for found in findings.diagnoses):
        crash = diagnosis_for("parser-crash", operator=node.op_type, node=name, signal=signal)
        crash.nodes, crash.evidence = [name], [line for found in findings.diagnoses for line in found.evidence]
        crash.origins = [NodeOrigin(node=name, op_type=node.op_type, module=node.module, source=node.source)]
        findings.diagnoses = [crash]


def recognized(diagnoses: list[Diagnosis]) -> list[Diagnosis]:
    """Leave out `unknown`, for a failure whose reason is already known."""
    return [diagnosis for diagnosis in diagnoses if diagnosis.category != "unknown"]


def read_log(context: RunContext, log: Path, failure: FailureContext) -> Findings:
    from trtbot.diagnosis.diagnose import diagnose

    with log.open("rb") as stream:
        return diagnose(stream, failure, context.signatures)


def graph_facts(context: RunContext, model: LoadedModel) -> GraphFacts | None:
    def describe() -> GraphFacts | None:
        try:
            return context.graph.describe_graph(path=model.path)
        except GraphProcessError:
            return None  # the log alone still gives a diagnosis

    return context.once(("graph", model.digest), describe)


def _is_valid(context: RunContext, model: LoadedModel) -> bool:
    def ask() -> bool:
        try:
            return context.graph.is_valid(model.path, context.reference_libraries)
        except GraphProcessError:
            return False

    return context.once(("valid", model.digest), ask)


def _as_refusal(found: Diagnosis) -> Diagnosis:
    """The signature took TensorRT's word that the graph is invalid, and the graph shows otherwise."""
    refusal = diagnosis_for("valid-form-refused", complaint=found.summary)
    kept = found.model_dump(include={"nodes", "count", "evidence"}) | {"origins": found.origins}
    return refusal.model_copy(update=kept | {"remedies": [*found.remedies, *refusal.remedies]})
