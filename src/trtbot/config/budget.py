"""An entry's `budget`: the most time and memory that its engine may take."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, PlainSerializer

from trtbot.config.values import AlsoWrittenAs, Section, Size, format_size

EVERY_TARGET = "*"
_Limit = TypeVar("_Limit")
_LATENCY = re.compile(r"(\d{0,20}\.?\d+(?:e-?\d{1,2})?)\s*(us|µs|μs|ms|s)?", re.IGNORECASE)
_MILLISECONDS = {"us": 0.001, "µs": 0.001, "μs": 0.001, "ms": 1.0, "s": 1000.0}


def _parse_latency(value: Any) -> Any:
    match = _LATENCY.fullmatch(str(value).strip())
    if not match:
        raise ValueError(f"{value!r} is not a latency; write one such as 30ms or 500us")
    if not match[2]:
        raise ValueError(f"{value} needs a unit: write {value}ms if you mean milliseconds")
    return float(match[1]) * _MILLISECONDS[match[2].lower()]


def _by_target(value: Any) -> Any:
    return value if isinstance(value, dict) else {EVERY_TARGET: value}


# Both are written back with their units, so that a dumped entry reads as the same entry.
_Latency = Annotated[
    float,
    Field(gt=0),
    BeforeValidator(_parse_latency),
    PlainSerializer(lambda milliseconds: f"{milliseconds!r}ms", return_type=str),
    AlsoWrittenAs("string"),
]
_Bytes = Annotated[Size, PlainSerializer(format_size, return_type=str)]
_ByTarget = Annotated[dict[str, _Limit], BeforeValidator(_by_target), AlsoWrittenAs("string", "integer")]


class Budget(Section):
    """Each key takes one value, or a value for each target."""

    latency: _ByTarget[_Latency] = Field({}, description="The longest median time of one inference, such as 30ms.")
    device_memory: _ByTarget[_Bytes] = Field({}, description="The most GPU memory for activations, such as 1GiB.")
    engine_size: _ByTarget[_Bytes] = Field({}, description="The largest engine file, such as 100MiB.")

    @property
    def named_targets(self) -> set[str]:
        return {target for _, limits in self for target in limits} - {EVERY_TARGET}

    def on(self, target: str) -> dict[str, float]:
        """Return the limits on a target, by key: milliseconds and bytes."""
        found = {key: limits.get(target, limits.get(EVERY_TARGET)) for key, limits in self}
        return {key: limit for key, limit in found.items() if limit is not None}
