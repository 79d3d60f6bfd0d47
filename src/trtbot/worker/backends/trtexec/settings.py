"""How trtexec spells each builder setting, to write a command and to read one. It needs only the standard library."""

from __future__ import annotations

import math
import re
from typing import Any, Callable, Mapping, NamedTuple

from ...protocol import MachineError

_POOLS = {
    "dla_sram": "dlaSRAM",
    "dla_local_dram": "dlaLocalDRAM",
    "dla_global_dram": "dlaGlobalDRAM",
    "tactic_shared_memory": "tacticSharedMem",
}
_UNITS = {"B": 1, "K": 2**10, "M": 2**20, "G": 2**30}


class Spelling(NamedTuple):
    write: Callable[[Any], str]
    read: Callable[[str], Any]


class Option(NamedTuple):
    names: str  # the first is written, and all are read; none if another part of the command has the setting
    value: Spelling | None = None  # a switch has none
    since: tuple[int, ...] = (8, 5)
    until: tuple[int, ...] = (99,)  # the first release without it
    means: bool = True  # the value that a switch gives its setting


def by_name(values: Mapping[str, str]) -> str:
    # trtexec splits each pair at its last colon, so only these two have no spelling.
    for name in values:
        if "," in name or "'" in name:
            raise MachineError(
                f"trtexec cannot be given the name {name!r}, as it has a comma or a quote. "
                "Rename it, or use TensorRT's Python bindings on this target."
            )
    return ",".join(f"{name}:{value}" for name, value in values.items())


def _read_pairs(text: str) -> dict[str, str]:
    pairs = [pair.rpartition(":") for pair in text.split(",") if pair]
    if not all(name for name, _, _ in pairs):
        raise ValueError(f"{text!r} is not a list of name:value")
    return {name.strip("'"): value for name, _, value in pairs}


def _words(**spellings: str) -> Spelling:
    """A choice. Words that are not listed are the same on both sides."""
    meanings = {word.lower(): meaning for meaning, words in spellings.items() for word in words.split()}
    return Spelling(lambda value: spellings.get(value, value).split()[0], lambda text: meanings.get(text.lower(), text))


def _mebibytes(size: int) -> str:
    """A bare number of MiB is the only form that every release reads alike."""
    return f"{size / 2**20:.20f}".rstrip("0").rstrip(".")


def _read_size(text: str) -> str:
    """From 10.1 the unit is the last letter alone, so that `1024MiB` is 1,024 bytes."""
    match = re.fullmatch(r"(\d+\.?\d*(?:e\+?\d+)?|\.\d+)([a-z]*)", text, re.IGNORECASE | re.ASCII)
    unit = match and _UNITS.get(match[2][-1:].upper() or "M")
    if not match or not unit or not math.isfinite(size := float(match[1]) * unit):
        raise ValueError(f"{text!r} is not a size")
    return f"{int(size)}B"


def _read_pools(text: str) -> dict[str, Any]:
    sizes = {name: _read_size(size) for name, size in _read_pairs(text).items()}
    if unknown := sizes.keys() - {"workspace", *_POOLS.values()}:
        raise ValueError(f"there is no memory pool {min(unknown)}")
    pools = {pool: sizes[name] for pool, name in _POOLS.items() if name in sizes}
    return {name: value for name, value in (("workspace", sizes.get("workspace")), ("memory_pools", pools)) if value}


_TEXT = Spelling(str, str)
_LIST = Spelling(",".join, lambda text: [item for item in text.split(",") if item])
_PAIRS = Spelling(by_name, _read_pairs)
_WORKSPACE = Spelling(lambda size: f"workspace:{_mebibytes(size)}", _read_pools)
_OTHER_POOLS = Spelling(lambda sizes: by_name({_POOLS[p]: _mebibytes(size) for p, size in sizes.items()}), _read_pools)

OPTIONS = {
    "workspace": Option("memPoolSize", _WORKSPACE),
    "memory_pools": Option("memPoolSize", _OTHER_POOLS),
    "optimization_level": Option("builderOptimizationLevel", _TEXT, since=(8, 6)),
    "tiling_optimization_level": Option("tilingOptimizationLevel", _TEXT, since=(10, 8)),
    "avg_timing": Option("avgTiming", _TEXT),
    "max_tactics": Option("maxTactics", _TEXT, since=(10, 4)),
    "max_aux_streams": Option("maxAuxStreams", _TEXT, since=(8, 6)),
    "tactic_sources": Option("tacticSources", _LIST),
    "preview_features": Option("preview", _LIST),
    "sparsity": Option("sparsity", _TEXT),
    "decomposable_attention": Option("decomposableAttentions", Spelling(lambda _: "*", bool), since=(10, 14)),
    "generic_kernels": Option("", until=(0,)),  # only TensorRT-RTX has it
    "tf32": Option("noTF32", means=False),
    "strongly_typed": Option("stronglyTyped", since=(10,)),
    "precision_flags": Option("", until=(11,)),
    "precision_constraints": Option("precisionConstraints", _TEXT, until=(11,)),
    "layer_precisions": Option("layerPrecisions", _PAIRS, until=(11,)),
    "layer_output_types": Option("layerOutputTypes", _PAIRS, until=(11,)),
    "calibration_cache": Option("calib", _TEXT, until=(11,)),
    "input_formats": Option("inputIOFormats", _LIST),
    "output_formats": Option("outputIOFormats", _LIST),
    "direct_io": Option("directIO"),
    "version_compatible": Option("versionCompatible vc", since=(8, 6)),
    "exclude_lean_runtime": Option("excludeLeanRuntime", since=(8, 6)),
    "hardware_compatibility": Option(
        "hardwareCompatibilityLevel", _words(same_compute_capability="sameComputeCapability"), since=(8, 6)
    ),
    "refit": Option("refit"),
    "strip_weights": Option("stripWeights weightless", since=(10,)),
    "weight_streaming": Option("allowWeightStreaming", since=(10,)),
    "profiling_verbosity": Option(
        "profilingVerbosity nvtxMode", _words(layer_names_only="layer_names_only default", detailed="detailed verbose")
    ),
    "gpu_fallback": Option(""),
    "layer_devices": Option(
        "layerDeviceTypes",
        Spelling(lambda devices: by_name({name: device.upper() for name, device in devices.items()}), _read_pairs),
        since=(8, 6),
    ),
}


def available_settings(version: tuple[int, ...]) -> list[str]:
    return [setting for setting, option in OPTIONS.items() if option.since <= version < option.until]


def ignored_settings(settings: Mapping[str, Any], version: tuple[int, ...]) -> dict[str, str]:
    available = available_settings(version)
    return {name: "this release of trtexec has no option for it" for name in settings if name not in available}


def write_options(settings: Mapping[str, Any], version: tuple[int, ...] | None = None) -> list[str]:
    """Spell the settings that this release has, or all of them."""
    values: dict[str, list[str]] = {}
    for setting in OPTIONS if version is None else available_settings(version):
        option = OPTIONS[setting]
        if setting in settings and option.names:
            written = [option.value.write(settings[setting])] if option.value else []
            values.setdefault(option.names.split()[0], []).extend(written)
    return [f"--{name}={','.join(parts)}" if parts else f"--{name}" for name, parts in values.items()]


def read_option(name: str, value: str | None) -> dict[str, Any] | None:
    """Return the settings that an option gives, as trtbot.yml would have them; or None if it is no builder option."""
    if name == "stripAllWeights":
        return {"strip_weights": True, "refit": True}
    if name == "workspace":  # before 10
        return {"workspace": _read_size(value or "")}
    for setting, option in OPTIONS.items():
        if name in option.names.split():
            if option.value is None:
                return {setting: option.means}
            if not value:
                raise ValueError(f"--{name} needs a value")
            meaning = option.value.read(value)
            return meaning if option.value.read is _read_pools else {setting: meaning}
    return None
