"""Reads a trtexec command as trtexec does."""

import re
from collections.abc import Sequence
from typing import Any

from trtbot.model.deployment import DeployedPort, Deployment, Place
from trtbot.results import Precision
from trtbot.sources.importers.shell.script import Command
from trtbot.sources.importers.shell.unknown import UNKNOWN, is_unknown, spelled
from trtbot.sources.importers.unusable import UnusableError
from trtbot.worker.backends.trtexec.settings import read_option

_SHAPE_OPTIONS = {"minShapes": 0, "optShapes": 1, "maxShapes": 2, "shapes": 3}
_FLAGS = ("fp16", "bf16", "int8", "fp8")
_LOADS_CODE = re.compile("(?i)(static|dynamic)?plugins|setPluginsToSerialize|leanDLLPath")
_LEAVES_THE_ENGINE_ALONE = re.compile(
    r"onnx|saveEngine|verbose|explicitBatch|buildOnly|skipInference|timingCacheFile|no(Builder|Compilation)Cache|device"
    r"|(dump|export)\w+|separateProfileRun|warmUp|duration|iterations|avgRuns|percentile|sleepTime|idleTime|threads"
    r"|streams|infStreams|useCudaGraph|noCudaGraph|useSpinWait|noSpinWait|noDataTransfers|includeDataTransfers"
    r"|exposeDMA|useManagedMemory|loadInputs|useProfile|monitorMemory|tempdir|timeDeserialize|timeRefit|minTiming"
    r"|errorOnTimingCacheMiss|persistentCacheRatio|allocationStrategy|\w+ShapesCalib|calibProfile"
)
_Shapes = dict[str, list[list[int] | None]]  # min, opt, max and the plain `--shapes`


def model_of(command: Command) -> str | None:
    return next((word.text[7:] for word in command.arguments if word.text.startswith("--onnx=")), None)


def read_command(command: Command) -> Deployment:
    found = Deployment(source=str(command.place), unlisted_size=1)
    profiles: dict[int, _Shapes] = {}
    flags, number, falls_back = set(), 0, False
    for text, place in command.arguments:
        name, has_value, value = text[2:].partition("=")
        try:
            if not text.startswith("--") or is_unknown(name):
                found.remarks += _about_stray_word(text, place)
            elif _LEAVES_THE_ENGINE_ALONE.fullmatch(name):
                continue
            elif _LOADS_CODE.fullmatch(name):
                found.remarks.append(
                    f"{place}: `--{name}` is not honoured. Name the library in `plugins` of trtbot.yml."
                )
            elif is_unknown(value) and name != "calib":
                raise ValueError(f"`{spelled(UNKNOWN.findall(value)[0])}` has no value in the file")
            elif name in _SHAPE_OPTIONS:
                _add_shapes(profiles.setdefault(number, {}), _SHAPE_OPTIONS[name], value)
            elif name == "profile":
                number = int(value)
            elif name in (*_FLAGS, "best"):
                flags |= {"int8", "fp16"} if name == "best" else {name}
            elif name == "useDLACore":
                found.dla_core = int(value) if int(value) >= 0 else None
            elif name == "allowGPUFallback":
                falls_back = True
            elif (settings := read_option(name, value if has_value else None)) is None:
                found.remarks.append(f"{place}: `--{name}` is not honoured, so the engine that ships may differ.")
            else:
                _add_settings(found, settings, text, place)
        except ValueError as error:
            raise UnusableError(place, f"`--{name}` cannot be read: {error}") from error
    if command.stranded:
        words = " ".join(spelled(word.text) for word in command.stranded)
        found.remarks.append(f"{command.stranded[0].place}: `{words}` never reaches trtexec, for want of a backslash.")
    if found.dla_core is not None and not falls_back:
        found.builder["gpu_fallback"] = False
    found.profiles = [_ports(profiles[each]) for each in sorted(profiles)]
    _set_precision(found, flags)
    return found


def _about_stray_word(text: str, place: Place) -> list[str]:
    if is_unknown(text):
        return [f"{place}: `{spelled(text)}` has no value in the file, so any flags in it are not honoured."]
    return [] if text in ("-v", "") else [f"{place}: `{text}` is not an option, and trtexec refuses it."]


def _add_settings(found: Deployment, settings: dict[str, Any], text: str, place: Place) -> None:
    if is_unknown(str(settings.get("calibration_cache", ""))):
        found.remarks.append(f"{place}: `{spelled(text)}` has no value in the file, so it is not honoured.")
        return
    if trap := re.search(r"(?i)(\d[\d.]*)([kmg])i?b\b", text) if text.startswith("--memPoolSize") else None:
        found.remarks.append(
            f"{place}: trtexec takes `{trap[0]}` for {trap[1]} bytes, since only the last letter counts as the unit. "
            f"Write `{trap[1]}{trap[2].upper()}`."
        )
    for key, value in settings.items():
        found.builder[key] = found.builder.get(key, {}) | value if isinstance(value, dict) else value


def _add_shapes(shapes: _Shapes, point: int, text: str) -> None:
    for item in filter(None, text.split(",")):
        name, _, sizes = item.rpartition(":")
        if not name or not re.fullmatch(r"scalar|\d+(x\d+)*", sizes):
            raise ValueError(f"'{item}' is not of the form name:1x3x224x224")
        shape = [] if sizes == "scalar" else [int(size) for size in sizes.split("x")]
        shapes.setdefault(name.strip("'"), [None] * 4)[point] = shape


def _ports(shapes: _Shapes) -> list[DeployedPort]:
    ports = []
    for name, (low, opt, high, plain) in shapes.items():
        orders = ((low, opt, high), (opt, high, low), (high, opt, low))
        points = [next(shape for shape in (*order, plain) if shape is not None) for order in orders]
        if len(set(map(len, points))) > 1:
            raise UnusableError(None, f"the min, opt and max shapes of '{name}' have different ranks")
        ports.append(DeployedPort(name=name, sizes=list(zip(*points, strict=True))))
    return ports


def _set_precision(found: Deployment, flags: set[str]) -> None:
    """The flags add to FP32, and the coarsest names the job."""
    if found.builder.get("strongly_typed") and flags:
        found.remarks.append(f"{found.source}: with `--stronglyTyped`, trtexec ignores the precision flags.")
        flags = set()
    order: Sequence[Precision] = ("int8", "bf16", "fp16")
    found.precision = next((name for name in order if name in flags), "fp32")
    usual = {"int8": {"int8", "fp16"}, "fp32": set()}.get(found.precision, {found.precision})
    if flags != usual:
        found.builder["precision_flags"] = [name for name in _FLAGS if name in flags]
