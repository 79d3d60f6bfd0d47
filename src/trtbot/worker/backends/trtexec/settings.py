"""How trtexec spells each builder setting."""

from __future__ import annotations

from typing import Any, Callable, Mapping, NamedTuple


class Option(NamedTuple):
    name: str
    write: Callable[[Any], str] | None = None  # spells the value; a switch has none
    since: tuple[int, int] = (8, 5)


def _mebibytes(size: int) -> str:
    """A bare number of MiB is the only form that every release reads alike."""
    return f"{size / 2**20:.20f}".rstrip("0").rstrip(".")


OPTIONS = {
    "workspace": Option("memPoolSize", lambda size: f"workspace:{_mebibytes(size)}"),
    "optimization_level": Option("builderOptimizationLevel", str, since=(8, 6)),
    "tf32": Option("noTF32"),
    "decomposable_attention": Option("decomposableAttentions", lambda _: "*", since=(10, 14)),
}


def available_settings(version: tuple[int, ...]) -> list[str]:
    return [setting for setting, option in OPTIONS.items() if version >= option.since]


def ignored_settings(settings: Mapping[str, Any], version: tuple[int, ...]) -> dict[str, str]:
    available = available_settings(version)
    return {name: "this release of trtexec has no option for it" for name in settings if name not in available}


def write_options(settings: Mapping[str, Any], version: tuple[int, ...]) -> list[str]:
    chosen = [(OPTIONS[name], settings[name]) for name in available_settings(version) if name in settings]
    return [
        f"--{option.name}={option.write(value)}" if option.write else f"--{option.name}" for option, value in chosen
    ]
