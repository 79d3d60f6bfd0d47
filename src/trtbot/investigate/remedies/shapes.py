"""Remedies that change the profile: to shapes that the model can take, or to the largest that work."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping

from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.remedies import Candidate, DeadEnd, with_settings
from trtbot.investigate.search_limit import OutOfTimeError
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.dimensions import Sizes, named_axes
from trtbot.trial.inputs import inputs_for, reference_for
from trtbot.trial.job import Job
from trtbot.trial.load import load
from trtbot.trial.record import Trial

_Dimensions = Mapping[str, Sizes]
_MOST_PROFILES_BUILT = 4
_LARGEST_STRIDE = 32  # of the usual convolutional networks; a smaller dimension that is fixed is likely channels


def correct_profile(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    """Many models are less dynamic than they declare, as when a Reshape has the exporter's batch size in it."""
    jobs = ((changed, _with_dimensions(trials, trial, changed)) for changed in _narrowings(_dimensions(trial)))
    runnable = ((changed, job) for changed, job in jobs if _onnx_runtime_runs(trials, job))
    for changed, job in itertools.islice(runnable, _MOST_PROFILES_BUILT):
        yield Candidate(f"narrow the profile to {_describe(changed)}", job, gives_up="part of the profile")


def smaller_shapes(trials: FixTrials, trial: Trial) -> Iterator[Candidate | DeadEnd]:
    """Shrink the one dimension that is at fault, or else all together, by halving and then by bisection."""
    large = {
        name: sizes for name, sizes in _dimensions(trial).items() if sizes[0] < sizes[2] or sizes[2] > _LARGEST_STRIDE
    }
    if not large:
        return
    for name, sizes in large.items() if len(large) > 1 else ():
        job = _with_dimensions(trials, trial, {name: (sizes[0],) * 3})
        if sizes[0] < sizes[2] and trials.works(job) and _onnx_runtime_ran(trials.run(job)):
            large = {name: sizes}
            break
    steps = max(sizes[2] // _stride(sizes) for sizes in large.values())

    def shrunk(step: int) -> _Dimensions:
        return {name: _scaled(sizes, step, steps) for name, sizes in large.items()}

    good, bad = 0, steps
    with contextlib.suppress(OutOfTimeError):
        while bad - good > 1:
            middle = (good + bad) // 2
            job = _with_dimensions(trials, trial, shrunk(middle))
            good, bad = (middle, bad) if trials.works(job) and _onnx_runtime_ran(trials.run(job)) else (good, middle)
    if good:
        summary = f"stay within {_maxima(shrunk(good))}, the largest size found to work ({_maxima(shrunk(bad))} fails)"
        yield Candidate(
            summary, _with_dimensions(trials, trial, shrunk(good)), gives_up="the largest shapes of the profile"
        )
    elif bad < steps:
        yield DeadEnd(f"It still fails at {_maxima(shrunk(bad))}.")


def _dimensions(trial: Trial) -> dict[str, Sizes]:
    """Return the sizes of each dynamic dimension. One such as "past + new" follows its terms."""
    return {
        dimension: (low, middle, high)
        for name, axes in _axes(trial).items()
        if trial.inputs
        for dimension, low, middle, high in zip(axes, *trial.inputs.plan.shapes[name], strict=True)
        if isinstance(dimension, str) and dimension not in trial.inputs.plan.rules
    }


def _axes(trial: Trial) -> dict[str, list[int | str]]:
    if trial.model is None or trial.inputs is None:
        return {}
    opt = trial.inputs.plan.at("opt")
    return {
        port.name: named_axes(port.name, port.shape or [None] * len(opt[port.name]))
        for port in trial.model.facts.inputs
    }


def _narrowings(dimensions: _Dimensions) -> Iterator[_Dimensions]:
    """Yield the mildest first: one end of one dimension, then one dimension fixed, then all of them."""
    for name, (low, middle, high) in dimensions.items():
        options = [(middle, middle, high), (low, middle, middle), *((size,) * 3 for size in (middle, low, high, 1))]
        yield from ({name: sizes} for sizes in dict.fromkeys(options) if sizes != dimensions[name])
    if sum(sizes[0] < sizes[2] for sizes in dimensions.values()) > 1:
        for point in (1, 0, 2):
            yield {name: (sizes[point],) * 3 for name, sizes in dimensions.items()}


def _stride(sizes: Sizes) -> int:
    """Smaller sizes stay multiples of what the given ones are multiples of."""
    stride = math.gcd(_LARGEST_STRIDE, *sizes)
    return stride if stride < sizes[2] else 1


def _scaled(sizes: Sizes, step: int, steps: int) -> Sizes:
    stride = _stride(sizes)
    high = max(sizes[2] * step // steps // stride, 1) * stride
    return min(sizes[0], high), min(sizes[1], high), high


def _with_dimensions(trials: FixTrials, trial: Trial, changed: _Dimensions) -> Job:
    """Change each size where the config has it: in `dims`, or in an input's own `shape`."""
    entry, dimensions = trial.job.entry, {**_dimensions(trial), **changed}
    inputs, in_shapes = dict(entry.inputs), set()
    for name, axes in _axes(trial).items():
        if name in inputs and (given := inputs[name].shape):
            in_shapes.update(axes)
            shapes = tuple(
                [
                    dimensions[axis][point] if axis in dimensions else size
                    for axis, size in zip(axes, shape, strict=True)
                ]
                for point, shape in enumerate(given)
            )
            inputs[name] = inputs[name].model_copy(update={"shape": shapes})
    dims = {name: sizes for name, sizes in dimensions.items() if name in entry.dims or name not in in_shapes}
    job = with_settings(trial.job, dims={**entry.dims, **dims}, inputs=inputs)
    try:
        inputs_for(trials.context, job, load(trials.context, job.path, job.boundary))
    except ModelProblem:  # a sample lies outside the new profile
        return with_settings(job, samples=[])
    return job


def _onnx_runtime_runs(trials: FixTrials, job: Job) -> bool:
    trials.limit.check()
    model = load(trials.context, job.path, job.boundary)
    try:
        return not reference_for(
            trials.context, model, inputs_for(trials.context, job, model), trials.machine.can_run
        ).refused_feeds
    except ModelProblem:
        return False


def _onnx_runtime_ran(trial: Trial) -> bool:
    """TensorRT builds some profiles that the model cannot take."""
    return trial.reference is not None and not trial.reference.refused_feeds


def _describe(dimensions: _Dimensions) -> str:
    spans = {name: low if low == high else f"{low} to {high}" for name, (low, _, high) in dimensions.items()}
    return ", ".join(f"{name} {span}" for name, span in spans.items())


def _maxima(dimensions: _Dimensions) -> str:
    return ", ".join(f"{name} {sizes[2]}" for name, sizes in dimensions.items())
