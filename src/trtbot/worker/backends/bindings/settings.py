"""How the bindings apply each builder setting. They follow what trtexec does with its option."""

from __future__ import annotations

import functools
import re
from typing import Any, Callable, Mapping, NamedTuple, Sequence

from ...protocol import BuildRequest, CannotApply
from . import compat, network

_POOLS = {
    "dla_sram": "DLA_MANAGED_SRAM",
    "dla_local_dram": "DLA_LOCAL_DRAM",
    "dla_global_dram": "DLA_GLOBAL_DRAM",
    "tactic_shared_memory": "TACTIC_SHARED_MEMORY",
}


class Draft(NamedTuple):
    """An engine that is about to be built."""

    network: Any
    config: Any
    request: BuildRequest


class Setting(NamedTuple):
    needs: str  # an attribute of TensorRT's module, which only the releases with this setting have
    apply: Callable[[Draft, Any], None] = lambda draft, value: None  # by default, another step does it


def _flag(name: str) -> Setting:
    def apply(draft: Draft, is_on: Any) -> None:
        (draft.config.set_flag if is_on else draft.config.clear_flag)(_member("BuilderFlag", name))

    return Setting(f"BuilderFlag.{name}", apply)


def _attribute(name: str, convert: Callable[[Any], Any] = lambda value: value) -> Setting:
    def apply(draft: Draft, value: Any) -> None:
        setattr(draft.config, name, convert(value))
        if getattr(draft.config, name) != convert(value):
            raise CannotApply(f"this TensorRT release refuses the value {value}")

    return Setting(f"IBuilderConfig.{name}", apply)


def _member(enum: str, name: str) -> Any:
    """Find a member by trtexec's name for it, which has no underscores and may leave out a release number."""
    for key, member in getattr(compat.tensorrt(), enum).__members__.items():
        if re.fullmatch(rf"{name.replace('_', '')}(\d{{4}})?", key.replace("_", ""), re.IGNORECASE):
            return member
    raise CannotApply(f"this TensorRT release has no {name}")


def _each(values: Sequence[Any], apply: Callable[[Any], None]) -> None:
    """Apply all that can be applied, and then name the rest."""
    reasons = []
    for value in values:
        try:
            apply(value)
        except CannotApply as error:
            reasons.append(str(error))
    if reasons:
        raise CannotApply("; ".join(reasons))


def _limit_workspace(draft: Draft, size: int) -> None:
    draft.config.set_memory_pool_limit(compat.tensorrt().MemoryPoolType.WORKSPACE, size)


def _limit_pools(draft: Draft, sizes: Mapping[str, int]) -> None:
    def limit(pool: str) -> None:
        if pool.startswith("dla"):
            _require_dla(draft)
        size = sizes[pool]
        if pool == "dla_sram" and size:  # it must be a power of two
            size = 1 << (size.bit_length() - 1)
        draft.config.set_memory_pool_limit(_member("MemoryPoolType", _POOLS[pool]), size)

    _each(list(sizes), limit)


def _switch_tactic_sources(draft: Draft, switches: Sequence[str]) -> None:
    def switch(text: str) -> None:
        bit, sources = 1 << int(_member("TacticSource", text[1:])), draft.config.get_tactic_sources()
        draft.config.set_tactic_sources(sources | bit if text[0] == "+" else sources & ~bit)

    _each(switches, switch)


def _switch_preview_features(draft: Draft, switches: Sequence[str]) -> None:
    _each(switches, lambda text: draft.config.set_preview_feature(_member("PreviewFeature", text[1:]), text[0] == "+"))


def _use_sparsity(draft: Draft, mode: str) -> None:
    _flag("SPARSE_WEIGHTS").apply(draft, True)
    if mode == "force":
        raise CannotApply(
            "only trtexec can force it, by setting half of the weights to zero. This engine has the model's own "
            "weights, so its outputs say nothing about the forced one"
        )


def _check_precision_flags(draft: Draft, flags: Sequence[str]) -> None:
    if missing := [flag for flag in flags if flag.upper() not in draft.request["flags"]]:
        raise CannotApply(f"this build has no flag for {', '.join(missing)}")


def _constrain_precisions(draft: Draft, mode: str) -> None:
    _require_weak_typing(draft)
    for name in ("obey", "prefer"):
        _flag(f"{name.upper()}_PRECISION_CONSTRAINTS").apply(draft, name == mode)


def _on_layers(change: Callable[[Any, str], None]) -> Setting:
    def apply(draft: Draft, values: Mapping[str, str]) -> None:
        _require_weak_typing(draft)
        if "precision_constraints" not in draft.request["builder"]:
            raise CannotApply("it has no effect without `precision_constraints`")
        network.change_layers(draft.network, values, change, floats_only=True)

    return Setting("BuilderFlag.OBEY_PRECISION_CONSTRAINTS", apply)


def _place_layers(draft: Draft, devices: Mapping[str, str]) -> None:
    _require_dla(draft)
    network.change_layers(
        draft.network, devices, lambda layer, name: draft.config.set_device_type(layer, _member("DeviceType", name))
    )


def _forbid_gpu_fallback(draft: Draft, _: bool) -> None:
    if draft.request["dla_core"] is not None:
        _flag("GPU_FALLBACK").apply(draft, False)
        _flag("DIRECT_IO").apply(draft, True)  # reformatting would run on the GPU


def _exclude_lean_runtime(draft: Draft, _: bool) -> None:
    if "version_compatible" not in draft.request["builder"]:
        raise CannotApply("it has no effect without `version_compatible`")
    _flag("EXCLUDE_LEAN_RUNTIME").apply(draft, True)


def _formats(side: str) -> Setting:
    def apply(draft: Draft, texts: Sequence[str]) -> None:
        network.set_formats(draft.network, side, texts, may_change_types=not compat.is_strongly_typed(draft.request))

    return Setting("ITensor.allowed_formats", apply)


def _require_weak_typing(draft: Draft) -> None:
    if compat.is_strongly_typed(draft.request):
        raise CannotApply("a strongly typed network takes its precisions from the graph")


def _require_dla(draft: Draft) -> None:
    if draft.request["dla_core"] is None:
        raise CannotApply("this build is not for DLA")


SETTINGS = {
    "workspace": Setting("MemoryPoolType.WORKSPACE", _limit_workspace),
    "memory_pools": Setting("MemoryPoolType", _limit_pools),
    "optimization_level": _attribute("builder_optimization_level"),
    "tiling_optimization_level": _attribute(
        "tiling_optimization_level", lambda level: compat.tensorrt().TilingOptimizationLevel(level)
    ),
    "avg_timing": _attribute("avg_timing_iterations"),
    "max_tactics": _attribute("max_num_tactics"),
    "max_aux_streams": _attribute("max_aux_streams"),
    "tactic_sources": Setting("TacticSource", _switch_tactic_sources),
    "preview_features": Setting("PreviewFeature", _switch_preview_features),
    "sparsity": Setting("BuilderFlag.SPARSE_WEIGHTS", _use_sparsity),
    "decomposable_attention": Setting(
        "LayerType.ATTENTION_INPUT", lambda draft, _: network.decompose_attention(draft.network)
    ),
    "generic_kernels": Setting("DynamicShapesKernelSpecializationStrategy"),
    "tf32": _flag("TF32"),
    "strongly_typed": Setting("NetworkDefinitionCreationFlag.STRONGLY_TYPED"),
    "precision_flags": Setting("BuilderFlag.FP16", _check_precision_flags),
    "precision_constraints": Setting("BuilderFlag.OBEY_PRECISION_CONSTRAINTS", _constrain_precisions),
    "layer_precisions": _on_layers(network.set_precision),
    "layer_output_types": _on_layers(network.set_output_types),
    "calibration_cache": Setting("IBuilderConfig.int8_calibrator"),
    "input_formats": _formats("input"),
    "output_formats": _formats("output"),
    "direct_io": _flag("DIRECT_IO"),
    "version_compatible": _flag("VERSION_COMPATIBLE"),
    "exclude_lean_runtime": Setting("BuilderFlag.EXCLUDE_LEAN_RUNTIME", _exclude_lean_runtime),
    "hardware_compatibility": _attribute(
        "hardware_compatibility_level", lambda name: _member("HardwareCompatibilityLevel", name.replace("+", "_plus"))
    ),
    "refit": _flag("REFIT"),
    "strip_weights": _flag("STRIP_PLAN"),
    "weight_streaming": _flag("WEIGHT_STREAMING"),
    "profiling_verbosity": _attribute("profiling_verbosity", lambda name: _member("ProfilingVerbosity", name)),
    "gpu_fallback": Setting("BuilderFlag.GPU_FALLBACK", _forbid_gpu_fallback),
    "layer_devices": Setting("IBuilderConfig.set_device_type", _place_layers),
}


def available_settings() -> list[str]:
    return [name for name, setting in SETTINGS.items() if _has(setting.needs)]


def apply_settings(draft: Draft) -> dict[str, str]:
    """Apply the request's settings, and return why each of those that could not be applied was not."""
    ignored, available = {}, available_settings()
    for name, value in draft.request["builder"].items():
        try:
            if name not in available:
                raise CannotApply("this TensorRT release does not have it")
            SETTINGS[name].apply(draft, value)
        except CannotApply as error:
            ignored[name] = str(error)
    return ignored


def _has(dotted_name: str) -> bool:
    found = functools.reduce(lambda owner, name: getattr(owner, name, None), dotted_name.split("."), compat.tensorrt())
    return found is not None
