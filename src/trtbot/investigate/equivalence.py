"""Confirms that a rewritten model computes what the user's model does, in ONNX Runtime and on several inputs."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trtbot.compare.metrics import Difference
from trtbot.config import InputSettings
from trtbot.model.facts import Input
from trtbot.model.inputs.feeds import Feed
from trtbot.model.inputs.samples import Array
from trtbot.model.reference import Reference
from trtbot.trial.context import RunContext
from trtbot.trial.inputs import Inputs, checked_inputs, inputs_for, other_inputs, reference_for
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel, load
from trtbot.trial.rewrites import Rewriting

# A rewrite may round in another order, and nothing more. By the model's coarsest type:
_TOLERANCE = {"float32": 1e-4, "float16": 5e-3, "bfloat16": 4e-2}
_ONE_ELEMENT_ALLOWANCE = 10
_FEWEST_FEEDS = 2
_Bounds = tuple[float, float] | None


def find_doubt(context: RunContext, job: Job, rewriting: Rewriting) -> str | None:
    """Return why a job's rewrites cannot be trusted, or None if they are confirmed."""
    inputs, reference = _checked(context, job, rewriting)
    if reference.error:
        return "there is no reference from ONNX Runtime to confirm it"
    if rewriting.second_half:
        whole, feeds = (
            load(context, job.path, job.boundary),
            [f for f in inputs.feeds if f.label not in reference.refused_feeds],
        )
        if wrong := context.graph.halves_differ(whole.path, rewriting.basis.path, feeds, context.reference_libraries):
            return f"the two halves then give another '{wrong}' than the whole does in ONNX Runtime"
    if not rewriting.is_exact or rewriting.model is rewriting.basis:
        return None
    return find_difference(context, job, inputs, rewriting.basis, rewriting.model)


def measure_error(context: RunContext, job: Job, rewriting: Rewriting) -> float | None:
    """Return the largest relative error of rewrites that are not exact, or None if it cannot be measured."""
    inputs, expected = _checked(context, job, rewriting)
    actual = reference_for(context, rewriting.model, inputs, measure_noise=False)
    labels = expected.usable_feeds
    if not labels or expected.is_random or actual.error or not labels.isdisjoint(actual.refused_feeds):
        return None
    errors = []
    for label in labels:
        got = _outputs(actual, label)
        for name, wanted in _outputs(expected, label).items():
            if wanted.shape != got[name].shape or (wanted.dtype.kind != "f" and not np.array_equal(wanted, got[name])):
                return None
            difference = Difference.between(wanted, got[name])
            errors.append(math.inf if difference.stray_non_finite else difference.relative_l2)
    return max(errors)


def _checked(context: RunContext, job: Job, rewriting: Rewriting) -> tuple[Inputs, Reference]:
    basis = rewriting.basis
    return checked_inputs(context, job, basis, inputs_for(context, job, basis), measure_noise=False)


def find_difference(
    context: RunContext, job: Job, inputs: Inputs, original: LoadedModel, new: LoadedModel
) -> str | None:
    """Return why the new model cannot be trusted, or None if it is confirmed."""
    tolerance = max(_TOLERANCE[dtype] for dtype in ["float32", *original.facts.float_types])
    confirmed = 0
    for varied in _varied_inputs(context, job, inputs, original):
        expected = reference_for(context, original, varied, measure_noise=False)
        actual = reference_for(context, new, _in_types_of(context, varied, new), measure_noise=False)
        if expected.is_random or actual.is_random:
            return "its outputs are random, so ONNX Runtime cannot confirm it"
        for label in expected.usable_feeds:
            if error := actual.error or actual.runs[label].error:
                return f"ONNX Runtime cannot run it: {error}"
            wanted, got = _outputs(expected, label), _outputs(actual, label)
            if wrong := next((name for name in wanted if not _is_equal(wanted[name], got[name], tolerance)), None):
                return f"its output '{wrong}' differs from the original's in ONNX Runtime"
            confirmed += any(np.isfinite(array).any() for array in wanted.values())
    return None if confirmed >= _FEWEST_FEEDS else "ONNX Runtime gives too few usable outputs to confirm it"


def _varied_inputs(context: RunContext, job: Job, inputs: Inputs, model: LoadedModel) -> Iterator[Inputs]:
    """Yield the job's own inputs, then others of the same shapes. Those that the original refuses do not count."""
    yield inputs
    for seed, bounds_for in enumerate((_usual_bounds, _wide_bounds, _mask_bounds), start=1):
        settings = {}
        for port in model.facts.inputs:
            given = job.entry.inputs.get(port.name, InputSettings())
            is_free = given.range is None and given.value is None and not port.range and not port.value
            is_free = is_free and not port.is_size and "position" not in port.name.lower()
            settings[port.name] = given.model_copy(update={"range": bounds_for(port) if is_free else given.range})
        entry = job.entry.model_copy(update={"inputs": settings})
        yield other_inputs(context, replace(job, entry=entry), model, inputs, seed)


def _usual_bounds(_: Input) -> _Bounds:
    return None


def _wide_bounds(port: Input) -> _Bounds:
    """The usual integers are 0 and 1, on which too many operators agree. A zero would fail a division."""
    dtype = np.dtype(port.dtype)
    if "mask" in port.name.lower() or dtype.kind == "b":
        return None
    if dtype.kind == "f":
        return -8, 8
    may_be_a_size = dtype in (np.int32, np.int64)
    return 1, 40 if may_be_a_size else np.iinfo(dtype).max


def _mask_bounds(port: Input) -> _Bounds:
    """The usual masks hide nothing."""
    return (0, 1) if "mask" in port.name.lower() else None


def _in_types_of(context: RunContext, inputs: Inputs, model: LoadedModel) -> Inputs:
    """A rewrite may have widened an input of a type that TensorRT lacks."""

    def converted(feed: Feed) -> Feed:
        files = dict(feed.files)
        for port in model.facts.inputs:
            array = np.load(files[port.name], mmap_mode="r")
            if array.dtype != port.dtype:
                files[port.name] = context.new_folder() / "input.npy"
                np.save(files[port.name], array.astype(port.dtype))
        return feed.model_copy(update={"files": files})

    return replace(inputs, feeds=[converted(feed) for feed in inputs.feeds])


def _outputs(reference: Reference, label: str) -> dict[str, Array]:
    return {name: np.load(reference.folder / file) for name, file in reference.runs[label].outputs.items()}


def _is_equal(expected: Array, actual: Array, tolerance: float) -> bool:
    if expected.shape != actual.shape or expected.dtype.kind != "f":
        return bool(np.array_equal(expected, actual))
    difference = Difference.between(expected, actual)
    peak = max(np.abs(difference.expected).max(initial=0), tolerance)
    is_close = difference.relative_l2 <= tolerance and difference.largest <= _ONE_ELEMENT_ALLOWANCE * tolerance * peak
    return bool(is_close and not difference.stray_non_finite)
