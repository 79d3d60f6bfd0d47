"""How the nodes of a main graph connect. A node is known by its position, since names may be missing or repeated."""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from trtbot.results import Record


class OutlineNode(Record):
    name: str
    op_type: str
    inputs: list[str]  # with what its bodies read from outside them
    outputs: list[str]
    inner_names: list[str] = []  # of the nodes in its bodies, or in the function that it calls


class Outline(Record):
    nodes: list[OutlineNode]

    @functools.cached_property
    def producers(self) -> dict[str, int]:
        return {name: position for position, node in enumerate(self.nodes) for name in node.outputs}

    @functools.cached_property
    def consumers(self) -> dict[str, list[int]]:
        readers = defaultdict(list)
        for position, node in enumerate(self.nodes):
            for name in node.inputs:
                readers[name].append(position)
        return dict(readers)

    def named(self, names: Iterable[str]) -> list[int]:
        """Return the nodes that have these names or hold nodes that do, in the order of the names."""
        holders = {name: position for position, node in enumerate(self.nodes) for name in node.inner_names}
        holders |= {node.name: position for position, node in enumerate(self.nodes)}
        return list(dict.fromkeys(holders[name] for name in names if name in holders))

    def makers(self, tensors: Iterable[str]) -> list[int]:
        return [self.producers[name] for name in tensors if name in self.producers]

    def ancestors(self, tensors: Iterable[str], known: Collection[str] = ()) -> list[int]:
        """Return the nodes that these tensors come from, nearest first, without going through the known ones."""
        return spread(self.makers(tensors), lambda at: self.makers(n for n in self.nodes[at].inputs if n not in known))

    def neighbours(self, position: int) -> list[int]:
        node = self.nodes[position]
        return [*self.makers(node.inputs), *(at for name in node.outputs for at in self.consumers.get(name, ()))]


def spread(start: Iterable[int], step: Callable[[int], Iterable[int]]) -> list[int]:
    """Return these nodes and all that steps from them reach, nearest first."""
    reached = list(dict.fromkeys(start))
    seen = set(reached)
    for position in reached:
        fresh = [other for other in dict.fromkeys(step(position)) if other not in seen]
        seen.update(fresh)
        reached += fresh
    return reached
