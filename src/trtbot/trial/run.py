"""Runs one trial. Whatever goes wrong with the model or the machine comes back as its result."""

from collections.abc import Callable
from dataclasses import replace

from trtbot.activity import set_stage
from trtbot.compare.tolerance import Policy
from trtbot.diagnosis.context import FailureContext
from trtbot.errors import RunnerError
from trtbot.model.problems import ModelProblem
from trtbot.model.reference import Reference
from trtbot.results import Findings, Metrics, Result
from trtbot.runner.machine import Machine, ProbeFailed
from trtbot.runner.processes.children import log_tail
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial import blame, deployed
from trtbot.trial.budget import budget_use, over_budget
from trtbot.trial.build import Build, build, remember
from trtbot.trial.context import RunContext
from trtbot.trial.crashes import confirmed_build
from trtbot.trial.diagnose import explain, read_log, recognized
from trtbot.trial.inputs import Inputs, checked_inputs, inputs_for, onnxruntime_version, reference_for
from trtbot.trial.job import Job
from trtbot.trial.load import load, settings_digest
from trtbot.trial.overflow import predict_overflow
from trtbot.trial.plugins import compare_before_plugins
from trtbot.trial.precision import PrecisionPlan, coarsest_precision, may_use_tf32, plan_precision
from trtbot.trial.record import Trial
from trtbot.trial.request import build_request, equivalent_command
from trtbot.trial.rewrites import Rewriting, apply_rewrites
from trtbot.trial.scores import require_known_outputs
from trtbot.trial.segments import settle_in_segments
from trtbot.trial.verdict import Verdict, judge, reference_gap, unrunnable_profile

# A build peaks at about three times a model's size, and its reference runs beside it.
_MEMORY_PER_MODEL_BYTE = 6
_MEMORY_PER_WORKER = 2**29
_NOT_IN_THE_ENGINE = (
    "An engine does not store `generic_kernels`. This result holds only if your application sets its runtime config's "
    "`dynamic_shapes_kernel_specialization_strategy` to `NONE`."
)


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
    probed = context.background.submit(context.machine, trial.job.target)
    set_stage("reading the model")
    job, rewriting = _prepare(context, trial)
    result, model, basis = trial.result, rewriting.model, rewriting.basis
    inputs = inputs_for(context, job, basis)
    result.shapes = inputs.plan.profile
    machine = probed.result()
    result.tensorrt = machine.environment.tensorrt
    result.environment = machine.environment.model_copy(update={"onnxruntime": onnxruntime_version()})
    if job.target.needs_gpu and not machine.environment.gpu:
        raise RunnerError(f"The target '{job.target_name}' needs a GPU, and none is visible on this runner.")
    entry = job.entry
    plan, result.precision_method = plan_precision(
        job.precision,
        model.facts,
        machine.capabilities,
        entry.keep_fp32,
        bool(entry.samples),
        job.target.dla_core,
        entry.builder,
    )
    inputs, built, reference = _build(context, trial, job, machine, rewriting, plan)
    precision = coarsest_precision(job.precision, basis.facts) if rewriting.is_exact else "int8"
    has_tf32 = may_use_tf32(entry.builder, machine.environment)
    policy = Policy(precision, entry.tolerance.get(job.precision), has_tf32, takes_best_run=job.stands_in)
    set_stage("comparing")
    verdict = judge(built, reference, basis.facts, machine, policy, entry, inputs.feeds)
    verdict = settle_in_segments(
        context, job, model, inputs.feeds, verdict, policy, lambda piece: run_trial(context, piece)
    )
    if verdict.is_partial and reference.error and not job.is_piece:
        verdict = compare_before_plugins(
            context, job, model, inputs.feeds[0], verdict, lambda piece: run_trial(context, piece).result
        )
    findings = explain(context, job, model, built, verdict, result.environment)
    _record(result, verdict, findings, built)
    result.shapes, *result.more_profiles = (each.profile for each in inputs.plans)
    result.notes += [*inputs.notes, *_build_notes(trial.job, plan, built), *findings.notes]
    request = build_request(job, machine, model, plan, inputs, built.folder)
    request["keep_fp32"] = built.conversion.kept_nodes if plan.flags else []
    is_users_graph = not (plan.convert_to or any(rewriting.steps.values()))
    plugins = [*context.project.config.plugins, *job.target.plugins]
    result.trtexec = equivalent_command(request, machine, job, plugins, is_users_graph)
    _add_what_the_reference_shows(result, reference, inputs)
    if blame.is_reproducible(result, built.outcome):
        remember(context, built)
    if job.target.builds_only and blame.only_lacks_a_gpu(result.diagnoses):
        result.status, result.reason = "built", f"Not built, as this target has no GPU. {result.diagnoses[0].summary}"
        result.diagnoses, result.log_excerpt = [], ""
    if result.status == "built" and (overflow := predict_overflow(context, trial)):
        result.status, result.stage, result.reason, result.diagnoses = "failed", "compare", None, [overflow]
        result.notes.append("The engine was not compared. The overflow shows in a simulation of FP16 on the CPU.")
    if result.status in ("passed", "built") and not job.times_layers:
        again = replace(job, fresh=True)
        _hold_to_budget(result, job, lambda: build(context, again, machine, model, plan, inputs).outcome.metrics)


def _prepare(context: RunContext, trial: Trial) -> tuple[Job, Rewriting]:
    """Load and rewrite the model. Return the job with the settings that its deployment and rewrites add."""
    job, result = trial.job, trial.result
    loaded = load(context, job.path, job.boundary)
    result.model_digest, result.settings_digest = loaded.digest, settings_digest(job)
    deployed.require_readable(job.deployment)
    trial.rewriting = rewriting = apply_rewrites(context, loaded, job.entry.rewrites)
    trial.model, facts = rewriting.model, rewriting.basis.facts
    entry = deployed.deployed_entry(job, facts)
    require_known_outputs(entry, facts)
    result.settings_from = deployed.origins(job, entry)
    result.notes += [*rewriting.notes, *deployed.remarks(job, facts)]
    trial.entry = entry.model_copy(update={"keep_fp32": [*entry.keep_fp32, *rewriting.fp32_nodes]})
    return replace(job, entry=trial.entry), rewriting


def _build(
    context: RunContext, trial: Trial, job: Job, machine: Machine, rewriting: Rewriting, plan: PrecisionPlan
) -> tuple[Inputs, Build, Reference]:
    model, basis = rewriting.model, rewriting.basis
    inputs = guessed = inputs_for(context, job, basis)

    def work_ahead() -> None:
        reference = reference_for(context, basis, inputs, machine.can_run)
        if not machine.can_run and not reference.refused_feeds:
            predict_overflow(context, replace(trial, inputs=inputs, reference=reference))

    with context.reserve_memory(_MEMORY_PER_WORKER + _MEMORY_PER_MODEL_BYTE * model.size):
        if not inputs.is_plain_guess or basis.facts.has_steering_inputs:  # builds are too scarce to spend on a guess
            inputs, _ = checked_inputs(context, job, basis, guessed, machine.can_run)
        built, reference = confirmed_build(context, job, machine, model, plan, inputs, work_ahead), Reference()
        if built.outcome.stage not in ("load", "parse"):  # a reference can take minutes, and adds nothing to those
            set_stage("running ONNX Runtime")
            solved, reference = checked_inputs(context, job, basis, guessed, machine.can_run)
            trial.reference = reference
            if solved is not inputs:
                inputs, built = solved, confirmed_build(context, job, machine, model, plan, solved)
    trial.inputs, trial.build = inputs, built
    return inputs, built, reference


def _add_what_the_reference_shows(result: Result, reference: Reference, inputs: Inputs) -> None:
    if result.status == "failed" and (gap := reference_gap(reference)) and reference.refused_feeds:
        result.notes.append(gap)
    if profile := unrunnable_profile(reference, inputs):
        # It explains a failure at run time, but it is beside the point where the parser or the builder refused.
        result.diagnoses.insert(0 if result.stage == "run" else len(result.diagnoses), profile)


def _hold_to_budget(result: Result, job: Job, time_again: Callable[[], Metrics]) -> None:
    result.budget = budget_use(job.entry.budget, job.target_name, result.metrics, time_again)
    if broken := [over_budget(use) for use in result.budget if not use.is_met]:
        result.status, result.diagnoses = "failed", [*broken, *result.diagnoses]


def _record(result: Result, verdict: Verdict, findings: Findings, built: Build) -> None:
    result.status = blame.status_given_causes(verdict.status, findings.diagnoses)
    result.stage, result.reason, result.comparisons = verdict.stage, verdict.reason, verdict.comparisons
    result.diagnoses, result.scores = findings.diagnoses, verdict.scores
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
    if job.entry.builder.generic_kernels and "generic_kernels" not in built.outcome.ignored_settings:
        notes.append(_NOT_IN_THE_ENGINE)
    if built.first_crash:
        notes.append(f"{built.first_crash} It did not happen again in a fresh process, so the model is not blamed.")
    for name, reason in built.outcome.ignored_settings.items():
        notes.append(f"The builder setting `{name}` was not applied as given: {reason}.")
    return notes
