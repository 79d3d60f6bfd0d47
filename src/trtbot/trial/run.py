"""Runs one trial. Whatever goes wrong with the model or the machine comes back as its result."""

from dataclasses import dataclass

from trtbot.compare.tolerance import Policy
from trtbot.diagnosis.context import FailureContext
from trtbot.errors import RunnerError
from trtbot.model.problems import ModelProblem
from trtbot.model.reference import Reference
from trtbot.results import Findings, Result
from trtbot.runner.machine import ProbeFailed
from trtbot.runner.processes.children import log_tail
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial import blame
from trtbot.trial.build import Build, build, remember
from trtbot.trial.context import RunContext
from trtbot.trial.diagnose import explain, read_log, recognized
from trtbot.trial.inputs import Inputs, checked_inputs, inputs_for, onnxruntime_version
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel, load, settings_digest
from trtbot.trial.precision import PrecisionPlan, coarsest_precision, plan_precision
from trtbot.trial.verdict import Verdict, judge, reference_gap, unrunnable_profile

# A build peaks at about three times a model's size, and its reference runs beside it.
_MEMORY_PER_MODEL_BYTE = 6
_MEMORY_PER_WORKER = 2**29


@dataclass
class Trial:
    """A job's result, and as much of the work behind it as was reached."""

    job: Job
    result: Result
    model: LoadedModel | None = None  # the one that was built: the rewritten one, if the job has it
    inputs: Inputs | None = None
    reference: Reference | None = None  # not computed for a model that the parser refused
    build: Build | None = None


def run_trial(context: RunContext, job: Job) -> Trial:
    trial = Trial(job, unfinished_result(job))
    result = trial.result
    try:
        _run(context, trial)
    except ModelProblem as problem:
        result.status, result.diagnoses = "failed", [problem.diagnosis]
    except ProbeFailed as error:
        result.reason, result.log_excerpt = str(error), log_tail(error.log)
        result.diagnoses = recognized(
            read_log(context, error.log, FailureContext(stage="load", succeeded=False)).diagnoses
        )
    except GraphProcessError as error:
        result.reason, result.log_excerpt = f"trtbot could not prepare the model: {error}.", error.details
    except RunnerError as error:
        result.reason = str(error)
    except OSError as error:
        result.status, result.reason = "error", f"The runner could not read or write a file: {error}."
    return trial


def unfinished_result(job: Job, reason: str | None = None) -> Result:
    return Result(
        model=job.name,
        target=job.target_name,
        precision=job.precision,
        status="error",
        stage="load",
        reason=reason,
        expected_failure=job.entry.expect_failure,
    )


def _run(context: RunContext, trial: Trial) -> None:
    job, result = trial.job, trial.result
    probed = context.background.submit(context.machine, job.target)
    original = load(context, job.path, job.boundary)
    trial.model = model = load(context, job.rewritten, job.rewritten.parent) if job.rewritten else original
    result.model_digest, result.settings_digest = original.digest, settings_digest(job)
    inputs = inputs_for(context, job, original)

    machine = probed.result()
    result.tensorrt = machine.environment.tensorrt
    result.environment = machine.environment.model_copy(update={"onnxruntime": onnxruntime_version()})
    if job.target.needs_gpu and not machine.environment.gpu:
        raise RunnerError(f"The target '{job.target_name}' needs a GPU, and none is visible on this runner.")
    plan, result.precision_method = plan_precision(
        job.precision,
        model.facts,
        machine.capabilities,
        job.entry.keep_fp32,
        bool(job.entry.samples),
        job.target.dla_core,
    )

    with context.reserve_memory(_MEMORY_PER_WORKER + _MEMORY_PER_MODEL_BYTE * model.size):
        built, reference = build(context, job, machine, model, plan, inputs), Reference()
        if built.outcome.stage not in ("load", "parse"):  # a reference can take minutes, and adds nothing to those
            guessed = inputs
            inputs, reference = checked_inputs(context, job, original, guessed, machine.can_run)
            trial.reference = reference
            if inputs is not guessed:
                built = build(context, job, machine, model, plan, inputs)
    trial.inputs, trial.build = inputs, built

    policy = Policy(coarsest_precision(job.precision, original.facts), job.entry.tolerance.get(job.precision))
    verdict = judge(built, reference, original.facts, machine, policy)
    findings = explain(context, job, model, built, verdict, result.environment)
    _record(result, verdict, findings, built)
    if job.target.builds_only and blame.only_lacks_a_gpu(result.diagnoses):
        result.status, result.reason = "built", f"Not built, as this target has no GPU. {result.diagnoses[0].summary}"
        result.diagnoses, result.log_excerpt = [], ""
    result.shapes = inputs.plan.profile
    result.notes += [*inputs.notes, *_build_notes(job, plan, built), *findings.notes]
    if result.status == "failed" and (gap := reference_gap(reference)) and reference.refused_feeds:
        result.notes.append(gap)
    if profile := unrunnable_profile(reference, inputs):
        # It explains a failure at run time, but it is beside the point where the parser or the builder refused.
        result.diagnoses.insert(0 if result.stage == "run" else len(result.diagnoses), profile)
    if blame.is_reproducible(result, built.outcome):
        remember(context, built)


def _record(result: Result, verdict: Verdict, findings: Findings, built: Build) -> None:
    result.status = blame.status_given_causes(verdict.status, findings.diagnoses)
    result.stage, result.reason, result.comparisons = verdict.stage, verdict.reason, verdict.comparisons
    result.diagnoses = findings.diagnoses
    result.cached, result.metrics, result.exit_signal = built.cached, built.outcome.metrics, built.outcome.exit.signal
    if not built.outcome.succeeded:
        result.log_excerpt = log_tail(built.log)


def _build_notes(job: Job, plan: PrecisionPlan, built: Build) -> list[str]:
    notes = [
        f"`keep_fp32` has '{name}', which is no node or operator here." for name in built.conversion.unmatched_keeps
    ]
    if plan.convert_to in ("fp16", "bf16") and built.outcome.succeeded and not built.conversion.lowered_nodes:
        notes.append(f"No node of this model can be converted to {job.precision.upper()}, so it was built in FP32.")
    for name, reason in built.outcome.ignored_settings.items():
        notes.append(f"The builder setting `{name}` was not applied as given: {reason}.")
    return notes
