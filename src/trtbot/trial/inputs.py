"""The shapes and feeds of a job, and ONNX Runtime's outputs for them."""

import contextlib
import functools
import importlib.metadata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trtbot.config import ModelEntry
from trtbot.errors import RunnerError
from trtbot.model.files import file_digest
from trtbot.model.inputs.feeds import Feed, check_input_sizes, write_feeds
from trtbot.model.inputs.samples import Sample
from trtbot.model.problems import ModelProblem
from trtbot.model.reference import Reference
from trtbot.model.shapes.exporter_sizes import exporter_sizes
from trtbot.model.shapes.plan import ShapePlan, plan_shapes, unknown_ranks, unused_settings
from trtbot.model.stamps import Stamps
from trtbot.runner.cache import digest_of
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel, settings_digest
from trtbot.trial.samples import find_samples, samples_for


class ReferenceStoppedError(RunnerError):
    """ONNX Runtime hit a limit of the runner's, or trtbot's own code around it failed."""


@dataclass(frozen=True)
class Inputs:
    plans: list[ShapePlan]  # one for each profile
    feeds: list[Feed]  # none if an input or output has a type that cannot be passed
    notes: list[str]

    @property
    def plan(self) -> ShapePlan:
        return self.plans[0]

    @property
    def digests(self) -> list[tuple[str, str]]:
        return [(feed.label, feed.digest) for feed in self.feeds]

    @property
    def is_plain_guess(self) -> bool:
        """Whether no more than a batch was guessed. That is so often right that a build need not wait to see."""
        return all(plan.roles[name] == "batch" for plan in self.plans for name in plan.guessed)


def inputs_for(context: RunContext, job: Job, model: LoadedModel, seed: int = 0) -> Inputs:
    """Return the inputs at the first guess of their shapes."""

    def make() -> Inputs:
        samples = samples_for(context, job, model.facts)
        return _make_inputs(context, job, model, _guess_profiles(job, model, samples), samples, seed)

    return context.once(("inputs", model.digest, settings_digest(job), job.entry.path, job.is_piece, seed), make)


def other_inputs(context: RunContext, job: Job, model: LoadedModel, inputs: Inputs, seed: int) -> Inputs:
    """Return fresh values at the same shapes, with no samples."""
    key = digest_of("other inputs", model.digest, inputs.plans, job.entry.inputs, seed)
    return context.once(key, lambda: _make_inputs(context, job, model, inputs.plans, [], seed))


def reference_for(context: RunContext, model: LoadedModel, inputs: Inputs, measure_noise: bool) -> Reference:
    if not inputs.feeds:
        port = next(port for port in (*model.facts.inputs, *model.facts.outputs) if not port.is_plain)
        kind = "is not a plain tensor" if port.dtype == "unknown" else f"has the type {port.dtype}"
        return Reference(error=f"'{port.name}' {kind}, which trtbot cannot pass to it")
    libraries = context.reference_libraries
    if missing := [path for path in libraries if not path.is_file()]:
        raise RunnerError(f"The library {missing[0]} in `onnxruntime_libraries` does not exist on this runner.")
    stamps = Stamps(*libraries)
    library_digests = [file_digest(path) for path in libraries]
    key = digest_of(
        "reference",
        model.digest,
        inputs.digests,
        library_digests,
        measure_noise,
        onnxruntime_version(),
        context.process_limits,
    )

    def compute() -> Reference:
        folder = context.new_folder()
        reference = context.cache.fetch(key, Reference, folder)
        if reference is None:
            try:
                reference = context.graph.compute_reference(
                    path=model.path,
                    facts=model.facts,
                    feeds=inputs.feeds,
                    folder=folder,
                    libraries=libraries,
                    measure_noise=measure_noise,
                )
            except GraphProcessError as error:
                if not error.is_crash:
                    raise ReferenceStoppedError(
                        f"The reference could not be computed on this runner: {error}."
                    ) from error
                return Reference(error=str(error))
            model.stamps.verify()
            stamps.verify()
            context.cache.store(key, reference, folder.iterdir())
        return reference.model_copy(update={"folder": folder})

    return context.once(key, compute)


def checked_inputs(
    context: RunContext, job: Job, model: LoadedModel, inputs: Inputs, measure_noise: bool
) -> tuple[Inputs, Reference]:
    """Return the inputs with their reference; or others, if the model refuses the guess or has branches to take."""
    try:
        first = reference_for(context, model, inputs, measure_noise)
    except ReferenceStoppedError:
        if inputs.is_plain_guess or (smaller := [plan.halved() for plan in inputs.plans]) == inputs.plans:
            raise
        # The sizes were only a guess, so the runner's limits are no reason to give up on the model.
        return checked_inputs(context, job, model, _at(context, job, model, smaller), measure_noise)
    is_refused = first.refused_feeds and any(plan.sizes.keys() - plan.given for plan in inputs.plans)
    if first.error or job.is_piece or not (is_refused or model.facts.has_steering_inputs):
        return inputs, first
    sample = next((feed for feed in inputs.feeds if feed.is_sample), None)
    plans = [_solved(context, job, model, plan, sample) for plan in inputs.plans]
    if plans == inputs.plans:
        return inputs, first
    solved = _at(context, job, model, plans)
    return solved, reference_for(context, model, solved, measure_noise)


def _at(context: RunContext, job: Job, model: LoadedModel, plans: list[ShapePlan]) -> Inputs:
    return context.once(
        digest_of("inputs at", model.digest, settings_digest(job), plans),
        lambda: _make_inputs(context, job, model, plans, samples_for(context, job, model.facts), 0),
    )


def _solved(context: RunContext, job: Job, model: LoadedModel, plan: ShapePlan, sample: Feed | None) -> ShapePlan:
    entry = ModelEntry(path=job.entry.path, inputs=job.entry.inputs)
    libraries = [file_digest(path) for path in context.reference_libraries]
    key = digest_of(
        "shapes", model.digest, plan, entry.inputs, sample and sample.digest, libraries, onnxruntime_version()
    )

    def solve() -> ShapePlan:
        if (solved := context.cache.fetch(key, ShapePlan)) is None:
            try:
                solved = context.graph.solve_shapes(
                    model.path, model.facts, entry, plan, sample, context.reference_libraries
                )
            except GraphProcessError as error:
                if not error.is_crash:
                    raise
                return plan  # a size that was only tried must not cost the model its verdict
            model.stamps.verify()
            context.cache.store(key, solved)
        return solved

    return context.once(key, solve)


@functools.cache
def onnxruntime_version() -> str | None:
    for distribution in ("onnxruntime", "onnxruntime-gpu"):
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            return importlib.metadata.version(distribution)
    return None


def _guess_profiles(job: Job, model: LoadedModel, samples: Sequence[Sample]) -> list[ShapePlan]:
    ports, plans, defaults = model.facts.inputs, [], exporter_sizes(model.facts)
    for dims in job.entry.profiles or [{}]:
        entry = job.entry.model_copy(update={"dims": job.entry.dims | dims})
        widest = plan_shapes(ports, entry, [sample.shapes for sample in samples], defaults=defaults)
        own = [sample.shapes for sample in samples if widest.holds(sample.shapes)]
        plans.append(plan_shapes(ports, entry, own, widen=not job.is_piece, defaults=defaults))
    return plans


def _make_inputs(
    context: RunContext, job: Job, model: LoadedModel, plans: list[ShapePlan], samples: Sequence[Sample], seed: int
) -> Inputs:
    ports, entry = model.facts.inputs, job.entry
    notes = unused_settings(ports, entry)
    is_unsized = any(plan.guessed.keys() - plan.sampled.keys() for plan in plans)
    if notes and entry.is_for_one_file and (is_unsized or entry.inputs.keys() - plans[0].axes.keys()):
        raise ModelProblem("config-unknown-name", mistakes=" ".join(notes))
    notes += unknown_ranks(ports)
    if samples and (others := [file.name for file in find_samples(job).passed_over]):
        notes.append(f"{len(others):,} of the files in `samples` are not used, such as {', '.join(others[:3])}.")
    notes += [
        f"The input '{port.name}' seems to hold sizes, so it got those of a picture. Set your own with `inputs`."
        for port in ports
        if port.is_size and port.name not in entry.inputs and not samples
    ]
    for plan in plans:
        notes += [] if job.is_piece else _remarks(plan)
        check_input_sizes(ports, plan, context.limits.tensor_size)
    is_plain = all(port.is_plain for port in (*ports, *model.facts.outputs))
    feeds = write_feeds(ports, entry, plans, samples, context.new_folder(), seed) if is_plain else []
    return Inputs(plans, feeds, list(dict.fromkeys(notes)))


def _remarks(plan: ShapePlan) -> Iterator[str]:
    for name, node in plan.frozen.items():
        where = f": the node '{node}' refuses other sizes" if node else ""
        yield f"The dimension '{name}' is declared dynamic, but runs only at {plan.sizes[name][1]}{where}."
    if plan.guessed:
        yield f"Default sizes (min/opt/max): {plan.describe_guesses()}. Set your own with `dims` in trtbot.yml."
    for point in plan.left_out:
        yield f"The profile's {point} shape was not run: it only bounds the samples, and the model cannot take it."
    yield from plan.remarks
