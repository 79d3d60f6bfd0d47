"""The patterns of `keep_fp32`: what one matches, and how to name a set of nodes with few of them."""

import fnmatch
import glob
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from trtbot.config.patterns import is_glob

HEAVY_OPERATORS = frozenset(
    {"Attention", "Conv", "ConvTranspose", "DeformConv", "Einsum", "GRU", "Gemm", "LSTM", "MatMul", "RNN"}
)
_MOST_NAMED_ONE_BY_ONE = 6
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class NamedNode:
    name: str
    op_type: str
    module: str | None = None  # PyTorch's, such as "encoder.block.0.norm"

    @property
    def path(self) -> str:
        """Its place in the model. PyTorch's newer exporter numbers its nodes, so the path is made from the module."""
        if "/" in self.name or not self.module:
            return self.name
        scopes = re.sub(r"\.(?!\d+(?:\.|$))", "/", self.module)
        return f"/{scopes}/{self.op_type}"


def matching(pattern: str, nodes: Sequence[NamedNode]) -> list[NamedNode]:
    """Return the nodes with this name or operator. If there are none, read it as a glob, whose `*` crosses slashes."""
    exact = [node for node in nodes if pattern in (node.name, node.op_type, node.path)]
    if exact or not is_glob(pattern):
        return exact
    fits = re.compile(fnmatch.translate(pattern)).match
    return [node for node in nodes if fits(node.name) or fits(node.path)]


def few_patterns(wanted: Collection[NamedNode], nodes: Sequence[NamedNode]) -> list[str]:
    """Return patterns that match the wanted nodes, their twins in repeated blocks, and few cheap nodes besides."""
    left = [node for node in nodes if node in wanted]
    if len(left) <= _MOST_NAMED_ONE_BY_ONE and all("/" not in node.path for node in left):
        return [node.name for node in left]
    twins = {_without_numbers(node.path) for node in left if "/" in node.path}
    free = {node for node in nodes if node in wanted or _without_numbers(node.path) in twins}
    options = {}
    for pattern in dict.fromkeys(pattern for node in left for pattern in _patterns_for(node)):
        matched = set(matching(pattern, nodes))
        extra = matched - free
        if len(extra) <= len(matched) // 3 and HEAVY_OPERATORS.isdisjoint(node.op_type for node in extra):
            options[pattern] = matched
    chosen = []
    while options and (best := max(options, key=lambda pattern: len(options[pattern].intersection(left)))):
        if options[best].isdisjoint(left):
            break
        chosen.append(best)
        left = [node for node in left if node not in options[best]]
    return [*chosen, *(node.name for node in left)]


def _patterns_for(node: NamedNode) -> Iterator[str]:
    """Yield the shortest first, since of two that match alike the first is taken."""
    parts = [_without_numbers(part) for part in node.path.split("/")]
    if len(parts) > 1:
        yield from _endings([*parts[:-1], "*"], shortest=2)
        yield from _endings([*parts[:-1], glob.escape(node.path.rpartition("/")[2])], shortest=2)
        yield from _endings(parts, shortest=2)
    yield node.op_type


def _endings(parts: Sequence[str], shortest: int) -> Iterable[str]:
    for count in range(shortest, len(parts) + 1):
        yield "/".join(parts if count == len(parts) else ["*", *parts[-count:]])


def _without_numbers(name: str) -> str:
    return _NUMBER.sub("*", glob.escape(name))
