"""Lays a deployment's settings under an entry's own, and holds them against the model."""

import fnmatch
import glob
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from trtbot.config import BuilderSettings, InputSettings, ModelEntry
from trtbot.config.preprocess import Preprocess
from trtbot.model.deployment import DeployedPort, Deployment, Sizes
from trtbot.model.facts import Input, ModelFacts, Port
from trtbot.model.problems import ModelProblem
from trtbot.trial.job import Job

_Port = TypeVar("_Port", bound=Port)


def require_readable(deployment: Deployment | None) -> None:
    if deployment and deployment.problem:
        raise ModelProblem("deployment-unusable", source=deployment.source, reason=deployment.problem)


def deployed_entry(job: Job, facts: ModelFacts) -> ModelEntry:
    entry, deployment = job.entry, job.deployment
    if deployment is None:
        return entry
    own_builder = entry.builder.model_dump(include=entry.builder.model_fields_set)
    for_other_precision = ["precision_flags"] if deployment.precision != job.precision else []
    builder = {key: value for key, value in deployment.builder.items() if key not in for_other_precision}
    update: dict[str, Any] = {"builder": BuilderSettings.model_validate(builder | own_builder)}
    if deployment.preprocess and not isinstance(entry.preprocess, str):
        own = entry.preprocess.model_dump(exclude_unset=True) if entry.preprocess else {}
        update["preprocess"] = Preprocess.model_validate(deployment.preprocess | own)
    try:
        for port in deployment.outputs:
            # nvinfer only warns of a name that is missing, and exporters often leave an output's batch undeclared.
            if not deployment.is_deepstream:
                open_batch = port.sizes and [None, *port.sizes[1:]]
                _require_fit(
                    port.model_copy(update={"sizes": open_batch}), _named(port.name, facts.outputs, "output")[0]
                )
        values = dict(_shape_values(deployment, facts.inputs))
        profiles = [dict(_dims(deployment, ports, facts.inputs, entry)) for ports in deployment.profiles or [[]]]
    except ValueError as error:
        raise ModelProblem("deployment-disagrees", source=deployment.source, reason=error) from error
    update["inputs"] = values | entry.inputs
    if entry.profiles or len(profiles) == 1:
        update["dims"] = profiles[0] | entry.dims
    else:
        update["profiles"] = profiles
    return entry.model_copy(update=update)


def origins(job: Job, effective: ModelEntry) -> dict[str, str]:
    """Say where each setting came from."""
    entry, source = job.entry, job.deployment.source if job.deployment else ""
    is_deployed = job.deployment is not None and job.deployment.precision == job.precision
    found = {
        "precision": "trtbot.yml" if "precisions" in entry.model_fields_set else source if is_deployed else "default"
    }
    sized = [
        *(["trtbot.yml"] if entry.dims or entry.profiles or any(each.shape for each in entry.inputs.values()) else []),
        *([source] if (effective.dims, effective.profiles) != (entry.dims, entry.profiles) else []),
    ]
    found |= {"shapes": " and ".join(sized)} if sized else {}
    own = entry.builder.model_fields_set
    return found | {f"builder.{key}": "trtbot.yml" if key in own else source for key in effective.builder.for_worker()}


def remarks(job: Job, facts: ModelFacts) -> Iterator[str]:
    if (deployment := job.deployment) is None:
        return
    yield from deployment.remarks
    for name in sorted({port.name for port in deployment.outputs} - {port.name for port in facts.outputs}):
        yield f"{deployment.source} names the output '{name}', which the model does not have."
    if deployment.dla_core is not None and job.target.dla_core is None:
        yield f"{deployment.source} builds for DLA, and this job for the GPU. Give a target `dla_core` to check that."
    if deployment.unlisted_size and not any(deployment.profiles) and any(port.is_dynamic for port in facts.inputs):
        yield f"{deployment.source} gives no shapes, so trtexec makes every dynamic dimension 1."


def _dims(
    deployment: Deployment, ports: Sequence[DeployedPort], inputs: Sequence[Input], entry: ModelEntry
) -> Iterator[tuple[str, Sizes]]:
    listed = {each.name: port for port in ports for each in _named(port.name, inputs, "input")}
    if deployment.lists_every_input and (missing := [port.name for port in inputs if port.name not in listed]):
        raise ValueError(f"it does not list the model's input '{missing[0]}'")
    if (
        deployment.unlisted_size
        and ports
        and not any(port.is_dynamic or _holds_a_shape(listed.get(port.name), port) for port in inputs)
    ):
        raise ValueError("it gives shapes for a model that has no dynamic dimension, which trtexec refuses")
    own = {*entry.dims, *(name for dims in entry.profiles for name in dims)}
    own |= {
        str(size)
        for port in inputs
        if port.name in entry.inputs and entry.inputs[port.name].shape
        for size in port.shape or ()
    } - {"None"}
    for position, port in enumerate(inputs):
        wanted = listed.get(port.name) or _implied(deployment, port, is_first=not position)
        if _holds_a_shape(wanted, port) or wanted.sizes is None:
            continue
        _require_fit(wanted, port)
        for axis, (declared, sizes) in enumerate(zip(port.shape or (), wanted.sizes, strict=False)):
            if (
                isinstance(declared, int)
                or declared in own
                or (port.name in entry.inputs and entry.inputs[port.name].shape)
            ):
                continue
            if sizes and not sizes[0] <= sizes[1] <= sizes[2]:
                raise ValueError(f"the min, opt and max of '{port.name}' decrease on axis {axis}")
            if sizes:
                yield f"{port.name}[{axis}]", sizes
            elif deployment.is_deepstream:
                raise ValueError(
                    f"nvinfer cannot size axis {axis} of '{port.name}'. `infer-dims` sizes the first input"
                )


def _implied(deployment: Deployment, port: Input, is_first: bool) -> DeployedPort:
    """Return the sizes of an input that the file does not name."""
    size = deployment.unlisted_size
    sizes: list[Sizes | None] = [
        None if isinstance(each, int) or not size else (size,) * 3 for each in port.shape or ()
    ]
    if deployment.batch and sizes:
        fixed = (port.shape or [None])[0]
        # nvinfer takes a fixed batch as it is, as long as it is the one that was asked for.
        sizes[0] = None if fixed == deployment.batch[2] else deployment.batch
    if is_first and deployment.first_input:
        sizes[1:] = [(each, each, each) for each in deployment.first_input]
    return DeployedPort(name=port.name, sizes=sizes)


def _holds_a_shape(wanted: DeployedPort | None, port: Input) -> bool:
    """For a shape tensor, trtexec's "shape" is its values."""
    is_small = "int" in port.dtype and port.shape is not None and len(port.shape) <= 1 and not port.is_dynamic
    return bool(
        is_small
        and wanted
        and wanted.dtype is None
        and wanted.sizes
        and [len(wanted.sizes)] == (port.shape or [1])
        and (port.is_size or port.value)
    )


def _shape_values(deployment: Deployment, inputs: Sequence[Input]) -> Iterator[tuple[str, InputSettings]]:
    for wanted in deployment.profiles[0] if deployment.profiles else ():
        for port in _named(wanted.name, inputs, "input"):
            if _holds_a_shape(wanted, port):
                yield port.name, InputSettings(value=[sizes[1] for sizes in wanted.sizes or () if sizes])


def _named(name: str, ports: Sequence[_Port], kind: str) -> list[_Port]:
    pattern = "*".join(map(glob.escape, name.split("*")))
    if found := [port for port in ports if port.name == name] or [
        p for p in ports if fnmatch.fnmatchcase(p.name, pattern)
    ]:
        return found
    names = [port.name for port in ports]
    raise ValueError(f"it names the {kind} '{name}', and the model has only {', '.join(names[:8])}")


def _require_fit(wanted: DeployedPort, port: Port) -> None:
    if wanted.dtype and port.dtype not in (wanted.dtype, "unknown"):
        raise ValueError(f"it says that '{port.name}' is {wanted.dtype}, and the model has {port.dtype}")
    if wanted.sizes is None or port.shape is None:
        return
    if len(wanted.sizes) != len(port.shape):
        raise ValueError(f"it gives '{port.name}' {len(wanted.sizes)} dimensions, and the model has {len(port.shape)}")
    for axis, (declared, sizes) in enumerate(zip(port.shape, wanted.sizes, strict=True)):
        if isinstance(declared, int) and sizes and set(sizes) != {declared}:
            span = " to ".join(map(str, dict.fromkeys((sizes[0], sizes[2]))))
            raise ValueError(
                f"it gives axis {axis} of '{port.name}' the size {span}, and the model fixes it at {declared}"
            )
