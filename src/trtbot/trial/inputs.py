"""The shapes and feeds of a job, and ONNX Runtime's outputs for them."""

import contextlib
import functools
import importlib.metadata
from dataclasses import dataclass

from trtbot.config.patterns import is_glob
from trtbot.errors import RunnerError
from trtbot.model.files import file_digest
from trtbot.model.inputs.feeds import Feed, check_input_sizes, write_feeds
from trtbot.model.problems import ModelProblem
from trtbot.model.reference import Reference
from trtbot.model.shapes.plan import GUESSES, ShapePlan, plan_shapes, unknown_ranks, unused_settings
from trtbot.model.stamps import Stamps
from trtbot.runner.cache import digest_of
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel, samples_for, settings_digest


@dataclass(frozen=True)
class Inputs:
    plan: ShapePlan
    feeds: list[Feed]  # none if an input or output has a type that cannot be passed
    notes: list[str]

    @property
    def digests(self) -> list[tuple[str, str]]:
        return [(feed.label, feed.digest) for feed in self.feeds]


def inputs_for(context: RunContext, job: Job, model: LoadedModel, guess: int = 0, seed: int = 0) -> Inputs:
    key = ("inputs", model.digest, settings_digest(job), job.entry.path, guess, seed)
    return context.once(key, lambda: _make_inputs(context, job, model, guess, seed))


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
                    raise RunnerError(f"The reference could not be computed on this runner: {error}.") from error
                return Reference(error=str(error))
            model.stamps.verify()
            stamps.verify()
            context.cache.store(key, reference, folder.iterdir())
        return reference.model_copy(update={"folder": folder})

    return context.once(key, compute)


def checked_inputs(
    context: RunContext, job: Job, model: LoadedModel, inputs: Inputs, measure_noise: bool
) -> tuple[Inputs, Reference]:
    """Return the inputs with their reference; or others, if ONNX Runtime refuses sizes that were only a guess."""
    first = reference_for(context, model, inputs, measure_noise)
    for guess in range(1, len(GUESSES)) if first.refused_feeds and inputs.plan.guessed else ():
        other = inputs_for(context, job, model, guess)
        reference = reference_for(context, model, other, measure_noise)
        if reference.error:
            break
        if not reference.refused_feeds:
            note = (
                f"ONNX Runtime cannot run this model at the usual default sizes ({inputs.plan.describe_guesses()}), "
                "so it is less dynamic than it declares."
            )
            return Inputs(other.plan, other.feeds, [note, *other.notes]), reference
    return inputs, first


@functools.cache
def onnxruntime_version() -> str | None:
    for distribution in ("onnxruntime", "onnxruntime-gpu"):
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            return importlib.metadata.version(distribution)
    return None


def _make_inputs(context: RunContext, job: Job, model: LoadedModel, guess: int, seed: int) -> Inputs:
    ports, entry = model.facts.inputs, job.entry
    samples = samples_for(context, job, model.facts)
    plan = plan_shapes(
        ports, entry, [{name: a.shape for name, a in sample.arrays.items()} for sample in samples], guess
    )
    notes = unused_settings(ports, entry)
    # Settings under a folder or a glob may be meant for its other models. Under one file, they are a mistake.
    is_for_one_file = not is_glob(entry.path) and entry.path.lower().endswith(".onnx")
    if notes and is_for_one_file and (plan.guessed or entry.inputs.keys() - plan.shapes.keys()):
        raise ModelProblem("config-unknown-name", mistakes=" ".join(notes))
    notes += unknown_ranks(ports)
    if plan.guessed:
        notes.append(f"Default sizes (min/opt/max): {plan.describe_guesses()}. Set your own with `dims` in trtbot.yml.")
    check_input_sizes(ports, plan, context.limits.tensor_size)
    if not all(port.is_plain for port in (*ports, *model.facts.outputs)):
        return Inputs(plan, [], notes)
    return Inputs(plan, write_feeds(ports, entry, plan, samples, context.new_folder(), seed), notes)
