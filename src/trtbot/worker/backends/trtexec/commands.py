"""Writes trtexec's command lines. It refuses an option that it does not know, so each release gets only its own."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from ...protocol import BuildRequest, MachineError
from ..bindings.plugins import exports_creators
from .settings import write_options
from .version import TrtexecVersion

TIMES_FILE = "times.json"
OUTPUTS_FILE = "outputs.json"
_ONE_RUN = ["--warmUp=0", "--iterations=1", "--duration=0"]
_TIMED_RUNS = ["--warmUp=50", "--iterations=20", "--duration=0.1", f"--exportTimes={TIMES_FILE}"]


def build_command(
    release: TrtexecVersion, request: BuildRequest, engine: str, profile: Mapping[str, Sequence[Any]]
) -> list[str]:
    """`profile` has the min, opt and max of each dynamic input: its shape, or for a shape tensor its values."""
    command = [release.path, f"--onnx={request['model']}", f"--saveEngine={engine}"]
    command.append("--skipInference" if release.since(8, 6) else "--buildOnly")
    for index, point in enumerate(("min", "opt", "max")):
        command += _shapes(f"--{point}Shapes", {name: points[index] for name, points in profile.items()})
    command += _precision_options(release, request)
    command += write_options(request["builder"], release.version)
    if request["timing_cache"]:
        command.append(f"--timingCacheFile={request['timing_cache']}")
    if request["dla_core"] is not None:
        command += ["--allowGPUFallback", "--noCudaGraph"] if release.since(11) else ["--allowGPUFallback"]
    return command + _system_options(release, request)


def run_command(
    release: TrtexecVersion,
    request: BuildRequest,
    engine: str,
    shapes: Mapping[str, Sequence[int]],
    files: Mapping[str, str],
    *,
    timed: bool,
    raw: bool,
) -> list[str]:
    command = [release.path, f"--loadEngine={engine}", *_shapes("--shapes", shapes), *_by_name("--loadInputs", files)]
    command += _TIMED_RUNS if timed else _ONE_RUN
    command.append("--dumpRawBindingsToFile" if raw else f"--exportOutput={OUTPUTS_FILE}")
    use_graph = timed and request["capture_graph"] and request["dla_core"] is None
    if release.since(11):
        # Without the transfers, a raw dump is of a buffer that was never filled.
        command += ["--includeDataTransfers"] if use_graph else ["--includeDataTransfers", "--noCudaGraph"]
    elif use_graph:
        command.append("--useCudaGraph")
    return command + _system_options(release, request)


def _precision_options(release: TrtexecVersion, request: BuildRequest) -> list[str]:
    options = [f"--{flag.lower()}" for flag in request["flags"]]
    if request["strongly_typed"] and not release.since(11):
        options.append("--stronglyTyped")
    if pinned := dict.fromkeys(request["keep_fp32"], "fp32"):
        # For DLA, trtexec sets "prefer" in any case.
        options.append(f"--precisionConstraints={'obey' if request['dla_core'] is None else 'prefer'}")
        options += _by_name("--layerPrecisions", pinned) + _by_name("--layerOutputTypes", pinned)
    return options


def _system_options(release: TrtexecVersion, request: BuildRequest) -> list[str]:
    options = [] if request["dla_core"] is None else [f"--useDLACore={request['dla_core']}"]
    for library in request["plugins"]:
        options.append(f"--staticPlugins={library}" if release.since(8, 6) else f"--plugins={library}")
        if release.since(8, 6) and exports_creators(library):
            options.append(f"--dynamicPlugins={library}")
    return options


def _shapes(option: str, shapes: Mapping[str, Sequence[int]]) -> list[str]:
    return _by_name(option, {name: "x".join(map(str, shape)) for name, shape in shapes.items()})


def _by_name(option: str, values: Mapping[str, str]) -> list[str]:
    # trtexec splits each pair at its last colon, so only these two have no spelling.
    for name in values:
        if "," in name or "'" in name:
            raise MachineError(
                f"trtexec cannot be given the name {name!r}, as it has a comma or a quote. "
                "Rename it, or use TensorRT's Python bindings on this target."
            )
    return [f"{option}={','.join(f'{name}:{value}' for name, value in values.items())}"] if values else []
