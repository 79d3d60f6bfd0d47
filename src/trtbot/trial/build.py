"""The stages that need TensorRT: convert the graph if need be, then have a worker build and run it."""

import math
import shutil
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from trtbot.errors import RunnerError
from trtbot.model.conversion import Conversion
from trtbot.model.files import file_digest
from trtbot.model.stamps import Stamps
from trtbot.results import Record
from trtbot.runner.cache import digest_of
from trtbot.runner.machine import LOG_NAME, Machine
from trtbot.runner.worker_report import WorkerReport
from trtbot.trial.context import RunContext
from trtbot.trial.inputs import Inputs
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel
from trtbot.trial.precision import PrecisionPlan
from trtbot.trial.request import build_request
from trtbot.worker import protocol

ENGINE_NAME = "model.engine"
CONVERTED_NAME = "converted.onnx"
_TIMING_CACHE_NAME = "timing.cache"


class _Stored(Record):
    outcome: WorkerReport
    conversion: Conversion


@dataclass(frozen=True)
class Build:
    outcome: WorkerReport
    conversion: Conversion
    folder: Path  # holds the log and the outputs
    cached: bool
    cache_key: str
    first_crash: str | None = None  # what went wrong once, and not again

    @property
    def log(self) -> Path:
        return self.folder / LOG_NAME


def build(
    context: RunContext,
    job: Job,
    machine: Machine,
    model: LoadedModel,
    plan: PrecisionPlan,
    inputs: Inputs,
    traces: bool = False,
    meanwhile: Callable[[], object] | None = None,
) -> Build:
    """Build `model`. `meanwhile` is started in the background as soon as the parser has accepted it."""
    plugins = _plugins(context, job)
    stamps = Stamps(*plugins)
    key = digest_of(
        "build",
        model.digest,
        asdict(plan),
        job.entry.builder,
        job.entry.builder.calibration_cache and file_digest(job.root / job.entry.builder.calibration_cache),
        job.times_layers,
        [feed.is_sample for feed in inputs.feeds],
        [each.profile for each in inputs.plans],
        inputs.digests,
        # A library that is only on a board cannot be hashed, so its results are for this run alone.
        [file_digest(plugin) if plugin.is_file() else (plugin, context.run_id) for plugin in plugins],
        context.process_limits,
        machine.environment,
        machine.variables,
        machine.can_run,
    )

    def work_ahead() -> None:
        if meanwhile:
            context.background.submit(meanwhile)
        if machine.can_run:  # the parent is idle while the engine runs, and most logs have warnings to read
            context.background.submit(lambda: context.signatures)

    def fetch_or_execute() -> Build:
        folder = context.new_folder()
        must_execute = job.fresh or job.fresh_timing_cache or context.keep_engines
        if stored := None if must_execute else context.cache.fetch(key, _Stored, folder):
            return Build(stored.outcome, stored.conversion, folder, cached=True, cache_key=key)
        path, conversion = _in_precision(context, model, plan, folder)
        request = build_request(job, machine, model, plan, inputs, folder)
        request["model"], request["plugins"] = str(path), [str(plugin) for plugin in plugins]
        request["keep_fp32"] = conversion.kept_nodes if plan.flags else []
        request["engine_file"] = str(folder / ENGINE_NAME) if context.keep_engines else None
        request["traces_parser"] = traces
        outcome = _execute(context, job, machine, request, on_parsed=work_ahead)
        model.stamps.verify()
        stamps.verify()
        if not context.keep_engines:
            shutil.rmtree(folder / "converted", ignore_errors=True)
        return Build(outcome, conversion, folder, cached=False, cache_key=key)

    if job.fresh or job.fresh_timing_cache:
        return fetch_or_execute()
    done = context.once(key, fetch_or_execute)
    if done.outcome.exit.timed_out and job.deadline is not None:
        context.forget(key)  # a job with more time may get further
    return done


def remember(context: RunContext, done: Build) -> None:
    """Cache a build. Its caller knows by then that it was neither the runner's fault nor unstable."""
    if not done.cached:
        stored = _Stored(outcome=done.outcome, conversion=done.conversion)
        files = [done.log, *done.folder.glob("*.npy")]
        context.once(("remember", done.folder), lambda: context.cache.store(done.cache_key, stored, files))


def _plugins(context: RunContext, job: Job) -> list[Path]:
    plugins = context.project.trusted_paths([*context.project.config.plugins, *job.target.plugins])
    for plugin in plugins:
        if not job.target.ssh and not plugin.is_file():
            raise RunnerError(f"The plugin library {plugin} does not exist on this runner.")
    return plugins


def _in_precision(
    context: RunContext, model: LoadedModel, plan: PrecisionPlan, folder: Path
) -> tuple[Path, Conversion]:
    if not plan.convert_to and not plan.keep_fp32:
        return model.path, Conversion()
    destination = folder / "converted" / CONVERTED_NAME
    conversion = context.graph.convert_model(
        source=model.path,
        destination=destination,
        precision=plan.convert_to or "fp32",
        keep_fp32=list(plan.keep_fp32),
    )
    return destination, conversion


def _execute(
    context: RunContext, job: Job, machine: Machine, request: protocol.BuildRequest, on_parsed: Callable[[], None]
) -> WorkerReport:
    """Execute with the timing cache of this GPU and release. RTX times no kernels, and so has none."""
    timeout = min(context.limits.timeout, math.inf if job.deadline is None else job.deadline - time.monotonic())
    with machine.turn():  # so that the cache has what the jobs before this one timed
        if not machine.capabilities.builds_on_gpu:
            return machine.execute(request, timeout, on_parsed)
        key, file = digest_of("timing", machine.environment), Path(request["folder"]) / _TIMING_CACHE_NAME
        if not job.fresh_timing_cache:
            context.cache.fetch(key, Record, file.parent)
        request["timing_cache"] = str(file)
        outcome = machine.execute(request, timeout, on_parsed)
        if outcome.succeeded and file.exists():
            context.cache.store(key, Record(), [file])
        return outcome
