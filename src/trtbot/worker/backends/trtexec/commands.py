"""Writes trtexec's command lines. It refuses an option that it does not know, so each release gets only its own."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from ...protocol import BuildRequest, MachineError
from ..bindings.plugins import exports_creators
from .settings import by_name, write_options
from .version import TrtexecVersion

TIMES_FILE = "times.json"
OUTPUTS_FILE = "outputs.json"
PROFILE_FILE = "profile.json"
LAYERS_FILE = "layers.json"
_ONE_RUN = ["--warmUp=0", "--iterations=1", "--duration=0"]
_TIMED_RUNS = ["--warmUp=50", "--iterations=20", "--duration=0.1", f"--exportTimes={TIMES_FILE}"]


def build_command(
    release: TrtexecVersion, request: BuildRequest, engine: str, profile: Mapping[str, Sequence[Any]]
) -> list[str]:
    """`profile` has the min, opt and max of each dynamic input: its shape, or for a shape tensor its values."""
    command = [release.path, f"--onnx={request['model']}", f"--saveEngine={engine}"]
    command.append("--skipInference" if release.since(8, 6) else "--buildOnly")
    if request["more_profiles"] and not release.since(10):
        raise MachineError("trtexec builds several profiles only from TensorRT 10. Use the Python bindings here.")
    for number, shapes in enumerate([profile, *({**profile, **more} for more in request["more_profiles"])]):
        command += [f"--profile={number}"] if request["more_profiles"] else []
        for index, point in enumerate(("min", "opt", "max")):
            named = {_engine_name(name, request): points[index] for name, points in shapes.items()}
            command += _shapes(f"--{point}Shapes", named)
    command += _precision_options(release, request)
    command += write_options(_builder_settings(request), release.version)
    if request["timing_cache"]:
        command.append(f"--timingCacheFile={request['timing_cache']}")
    if request["dla_core"] is not None:
        command += ["--allowGPUFallback"] if request["builder"].get("gpu_fallback", True) else []
        command += ["--noCudaGraph"] if release.since(11) else []
    return command + _system_options(release, request)


def _builder_settings(request: BuildRequest) -> dict[str, Any]:
    """Add what the request asks for by other means to the user's settings, since an option may be given only once."""
    settings = {
        key: value for key, value in request["builder"].items() if key not in ("calibration_cache", "strongly_typed")
    }
    if pinned := dict.fromkeys(request["keep_fp32"], "fp32"):
        # For DLA, trtexec sets "prefer" in any case.
        settings.setdefault("precision_constraints", "obey" if request["dla_core"] is None else "prefer")
        settings.update(
            {key: {**settings.get(key, {}), **pinned} for key in ("layer_precisions", "layer_output_types")}
        )
    if request["calibration_cache"]:
        settings["calibration_cache"] = request["calibration_cache"]
    if request["times_layers"]:
        settings["profiling_verbosity"] = "detailed"
    return settings


def _engine_name(name: str, request: BuildRequest) -> str:
    """The parser puts two underscores before an input that is also an output."""
    return f"__{name}" if name in request["output_types"] else name


def run_command(
    release: TrtexecVersion,
    request: BuildRequest,
    engine: str,
    shapes: Mapping[str, Sequence[int]],
    files: Mapping[str, str],
    *,
    timed: bool,
    raw: bool,
    profile: int = 0,
) -> list[str]:
    shapes, files = (
        {_engine_name(n, request): each for n, each in shapes.items()},
        {_engine_name(n, request): each for n, each in files.items()},
    )
    command = [release.path, f"--loadEngine={engine}", *_shapes("--shapes", shapes), *_by_name("--loadInputs", files)]
    command += _TIMED_RUNS if timed else _ONE_RUN
    command.append("--dumpRawBindingsToFile" if raw else f"--exportOutput={OUTPUTS_FILE}")
    command += [f"--useProfile={profile}"] if profile else []
    if request["builder"].get("version_compatible") and release.since(8, 6):
        command.append("--versionCompatible")
    if request["builder"].get("strip_weights") and release.since(10):  # with the model, trtexec refits the engine
        command += ["--stripWeights", f"--onnx={request['model']}"]
    if timed and request["times_layers"]:
        command += ["--separateProfileRun", f"--exportProfile={PROFILE_FILE}", f"--exportLayerInfo={LAYERS_FILE}"]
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
    return [f"{option}={by_name(values)}"] if values else []
