"""Runs one trial. Whatever goes wrong with the model or the machine comes back as its result."""

from dataclasses import replace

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
from trtbot.trial.build import Build, remember
from trtbot.trial.context import RunContext
from trtbot.trial.crashes import confirmed_build
from trtbot.trial.diagnose import explain, read_log, recognized
from trtbot.trial.inputs import checked_inputs, inputs_for, onnxruntime_version
from trtbot.trial.job import Job
from trtbot.trial.load import load, settings_digest
from trtbot.trial.overflow import predict_overflow
from trtbot.trial.precision import PrecisionPlan, coarsest_precision, may_use_tf32, plan_precision
from trtbot.trial.record import Trial
from trtbot.trial.rewrites import apply_rewrites
from trtbot.trial.segments import settle_in_segments
from trtbot.trial.verdict import Verdict, judge, reference_gap, unrunnable_profile

# A build peaks at about three times a model's size, and its reference runs beside it.
_MEMORY_PER_MODEL_BYTE = 6
_MEMORY_PER_WORKER = 2**29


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
    loaded = load(context, job.path, job.boundary)
    result.model_digest, result.settings_digest = loaded.digest, settings_digest(job)
    trial.rewriting = rewriting = apply_rewrites(context, loaded, job.entry.rewrites)
    trial.model, model, original = rewriting.model, rewriting.model, rewriting.basis
    if rewriting.fp32_nodes:
        job = replace(
            job, entry=job.entry.model_copy(update={"keep_fp32": [*job.entry.keep_fp32, *rewriting.fp32_nodes]})
        )
    trial.entry = job.entry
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
        if not inputs.is_plain_guess or original.facts.has_steering_inputs:  # builds are too scarce to spend on a guess
            inputs, _ = checked_inputs(context, job, original, inputs, machine.can_run)
        built, reference = confirmed_build(context, job, machine, model, plan, inputs), Reference()
        if built.outcome.stage not in ("load", "parse"):  # a reference can take minutes, and adds nothing to those
            guessed = inputs
            inputs, reference = checked_inputs(
                context, job, original, inputs_for(context, job, original), machine.can_run
            )
            trial.reference = reference
            if inputs is not guessed:
                built = confirmed_build(context, job, machine, model, plan, inputs)
    trial.inputs, trial.build = inputs, built
    policy = Policy(
        coarsest_precision(job.precision, original.facts) if rewriting.is_exact else "int8",
        job.entry.tolerance.get(job.precision),
        may_use_tf32(job.entry.builder, machine.environment),
    )
    verdict = judge(built, reference, original.facts, machine, policy)
    verdict = settle_in_segments(
        context, job, model, inputs.feeds, verdict, policy, lambda piece: run_trial(context, piece).result
    )
    findings = explain(context, job, model, built, verdict, result.environment)
    _record(result, verdict, findings, built)
    if job.target.builds_only and blame.only_lacks_a_gpu(result.diagnoses):
        result.status, result.reason = "built", f"Not built, as this target has no GPU. {result.diagnoses[0].summary}"
        result.diagnoses, result.log_excerpt = [], ""
    result.shapes = inputs.plan.profile
    result.notes += [*rewriting.notes, *inputs.notes, *_build_notes(trial.job, plan, built), *findings.notes]
    if built.first_crash:
        result.notes.append(
            f"{built.first_crash} It did not happen again in a fresh process, so the model is not blamed."
        )
    if result.status == "failed" and (gap := reference_gap(reference)) and reference.refused_feeds:
        result.notes.append(gap)
    if profile := unrunnable_profile(reference, inputs):
        # It explains a failure at run time, but it is beside the point where the parser or the builder refused.
        result.diagnoses.insert(0 if result.stage == "run" else len(result.diagnoses), profile)
    if blame.is_reproducible(result, built.outcome):
        remember(context, built)
    if overflow := predict_overflow(context, trial):
        result.status, result.stage, result.reason, result.diagnoses = "failed", "compare", None, [overflow]
        result.notes.append("The engine was not compared. The overflow shows in a simulation of FP16 on the CPU.")


def _record(result: Result, verdict: Verdict, findings: Findings, built: Build) -> None:
    result.status = blame.status_given_causes(verdict.status, findings.diagnoses)
    result.stage, result.reason, result.comparisons = verdict.stage, verdict.reason, verdict.comparisons
    result.diagnoses = findings.diagnoses
    result.cached, result.metrics, result.exit_signal = built.cached, built.outcome.metrics, built.outcome.exit.signal
    if not built.outcome.succeeded:
        result.log_excerpt = log_tail(built.log)


def _build_notes(job: Job, plan: PrecisionPlan, built: Build) -> list[str]:
    notes = [
        f"`keep_fp32` has '{name}', which is no node or operator here."
        for name in built.conversion.unmatched_keeps
        if name in job.entry.keep_fp32
    ]
    if plan.convert_to in ("fp16", "bf16") and built.outcome.succeeded and not built.conversion.lowered_nodes:
        notes.append(f"No node of this model can be converted to {job.precision.upper()}, so it was built in FP32.")
    for name, reason in built.outcome.ignored_settings.items():
        notes.append(f"The builder setting `{name}` was not applied as given: {reason}.")
    return notes
