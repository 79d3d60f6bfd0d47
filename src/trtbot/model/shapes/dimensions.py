"""A model's dynamic dimensions: what each seems to measure, and how they seem to relate. These are only hints."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from trtbot.model.facts import Input
from trtbot.results import Record

Sizes = tuple[int, int, int]
Shape = tuple[int, ...]
Axes = Mapping[str, Sequence[int | str]]  # of each input: fixed sizes, and names of dimensions
Role = Literal["batch", "channels", "image", "latent", "volume", "audio", "length", "past"]

DEFAULTS: dict[Role, Sizes] = {
    "batch": (1, 2, 4),
    "channels": (3, 3, 3),
    "image": (128, 224, 256),
    "latent": (16, 32, 64),
    "volume": (32, 32, 64),
    "audio": (8000, 16000, 32000),
    "length": (8, 32, 128),
    "past": (0, 16, 64),
}
_MADE_UP = re.compile(r"[su]\d+|unk__\d+|.*\[\d+\]|.*_dynamic_axes_\d+|.*_dim_\d+")
_TERM = re.compile(r"(?:(\d+) ?\* ?)?(.+)")


class Rule(Record):
    """A dimension that follows others, as in `2*a + b + 1`."""

    terms: dict[str, int]
    constant: int = 0


def resolve(sizes: Mapping[str, int], rules: Mapping[str, Rule]) -> dict[str, int] | None:
    """Return the size of every dimension, or None if the rules go in a circle."""
    known, waiting = {name: size for name, size in sizes.items() if name not in rules}, dict(rules)
    while ready := [name for name, rule in waiting.items() if rule.terms.keys() <= known.keys()]:
        for name in ready:
            rule = waiting.pop(name)
            known[name] = rule.constant + sum(factor * known[term] for term, factor in rule.terms.items())
    return None if waiting else known


def shapes_at(axes: Axes, sizes: Mapping[str, int]) -> dict[str, Shape]:
    return {name: tuple(each if isinstance(each, int) else sizes[each] for each in own) for name, own in axes.items()}


def named_axes(input_name: str, shape: Sequence[int | str | None]) -> list[int | str]:
    return [f"{input_name}[{axis}]" if size in (None, "?", "-1") else size for axis, size in enumerate(shape)]


def rule_in_name(dimension: str) -> Rule | None:
    """Read a name such as "past + sequence" or "2*s7"."""
    rule = Rule(terms={})
    for part in map(str.strip, dimension.split("+")):
        if part.isdecimal():
            rule.constant += int(part)
        elif match := _TERM.fullmatch(part):
            rule.terms[match[2]] = rule.terms.get(match[2], 0) + int(match[1] or 1)
    return rule if rule.terms and dimension not in rule.terms and not re.search(r"[()/]", dimension) else None


def roles_of(inputs: Sequence[Input], axes: Axes) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    for port in inputs:
        for axis, dimension in enumerate(axes[port.name]):
            if isinstance(dimension, str):
                rule = rule_in_name(dimension)
                for name in (dimension, *(rule.terms if rule else ())):
                    role = _role(name, port, axis, len(axes[port.name]))
                    roles[name] = role if role == "past" and not rule else roles.get(name, role)
    return roles


def likely_rules(inputs: Sequence[Input], axes: Axes, roles: Mapping[str, Role]) -> dict[str, Rule]:
    rules = {name: rule for name in roles if (rule := rule_in_name(name))}
    leaders: dict[object, str] = {}
    for port in inputs:
        own = axes[port.name]
        for axis, name in enumerate(own):
            if isinstance(name, str) and _MADE_UP.fullmatch(name):
                # An exporter may name the batch anew in each input, and the length anew in each layer's cache.
                layout = (axis, roles[name], *(size if isinstance(size, int) else None for size in own))
                leader = leaders.setdefault(
                    "batch" if roles[name] == "batch" else layout if len(own) > 2 else name, name
                )
                rules |= {name: Rule(terms={leader: 1})} if leader != name else {}
    return rules | _mask_rule(inputs, axes, [name for name in roles if roles[name] == "past" and name not in rules])


def _mask_rule(inputs: Sequence[Input], axes: Axes, pasts: Sequence[str]) -> dict[str, Rule]:
    """A decoder's mask covers its cache and its new tokens."""
    lengths = {port.name: axes[port.name][-1] for port in inputs if len(axes[port.name]) == 2}
    new = next((size for name, size in lengths.items() if "mask" not in name.lower() and isinstance(size, str)), None)
    in_others = {size for name, own in axes.items() if "mask" not in name.lower() for size in own}
    masks = [size for name, size in lengths.items() if isinstance(size, str) and size not in in_others]
    return {masks[-1]: Rule(terms={pasts[0]: 1, new: 1})} if pasts and new and masks else {}


def _role(dimension: str, port: Input, axis: int, rank: int) -> Role:
    name = "" if _MADE_UP.fullmatch(dimension) else dimension.lower()
    if "batch" in name:
        return "batch"
    if axis and axis == port.appended_axis:
        return "past"
    if axis == rank - 1 and (re.search("samples|audio|wav", name or port.name.lower()) or (axis and port.is_signal)):
        return "audio"
    if re.search("seq|len|time|token|frame", name):
        return "length"
    if re.search("chan|^c$", name):
        return "channels"
    # A map with many channels is a picture's features, and attention over a full-sized one would not fit in memory.
    channels = port.shape[1] if port.shape and rank == 4 else None
    picture: Role = "latent" if axis > 1 and isinstance(channels, int) and channels > 3 else "image"
    if re.search("height|width|^[hw]$", name) and rank < 5:
        return picture
    if axis == 0:
        return "batch"
    if rank >= 4 and not isinstance((port.shape or [None])[-1], int):
        return "channels" if axis == 1 else picture if rank == 4 else "volume"
    return "image" if rank == 4 and (port.shape or [0])[-1] in (1, 3, 4) else "length"
