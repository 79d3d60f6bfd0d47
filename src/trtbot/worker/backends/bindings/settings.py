"""How the bindings apply each builder setting."""

from __future__ import annotations

import functools
from typing import Any, Callable, NamedTuple

from ...protocol import BuildRequest, CannotApply
from . import compat


class Draft(NamedTuple):
    """An engine that is about to be built."""

    network: Any
    config: Any
    request: BuildRequest


class Setting(NamedTuple):
    needs: str  # an attribute of TensorRT's module, which only the releases with this setting have
    apply: Callable[[Draft, Any], None]


def _flag(name: str) -> Setting:
    def apply(draft: Draft, is_on: Any) -> None:
        (draft.config.set_flag if is_on else draft.config.clear_flag)(getattr(compat.tensorrt().BuilderFlag, name))

    return Setting(f"BuilderFlag.{name}", apply)


def _attribute(name: str) -> Setting:
    return Setting(f"IBuilderConfig.{name}", lambda draft, value: setattr(draft.config, name, value))


def _limit_workspace(draft: Draft, size: int) -> None:
    draft.config.set_memory_pool_limit(compat.tensorrt().MemoryPoolType.WORKSPACE, size)


def _decompose_attention(draft: Draft, _: bool) -> None:
    trt = compat.tensorrt()
    for layer in draft.network:
        if layer.type == trt.LayerType.ATTENTION_INPUT:
            layer.__class__ = trt.IAttentionInputLayer
            layer.attention.decomposable = True


SETTINGS = {
    "workspace": Setting("MemoryPoolType.WORKSPACE", _limit_workspace),
    "optimization_level": _attribute("builder_optimization_level"),
    "tf32": _flag("TF32"),
    "decomposable_attention": Setting("LayerType.ATTENTION_INPUT", _decompose_attention),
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
