"""Applies rules, each of which replaces one node, throughout a model."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import onnx_ir as ir

from trtbot.graph.rewrites.emitter import Emitter, NotReplaceableError
from trtbot.graph.rewrites.shape_inference import infer_node, opset_of
from trtbot.model.rewritten import Rewritten

# A rule returns a value for each of the node's outputs. It may leave off trailing ones that nothing uses.
Rule = Callable[[Emitter], ir.Value | Sequence[ir.Value]]
Rules = Mapping[str, Rule]


@dataclass
class Replaced:
    operators: Counter[str] = field(default_factory=Counter)
    fp32_nodes: list[str] = field(default_factory=list)

    def describe(self, template: str) -> Rewritten | None:
        if not self.operators:
            return None
        return Rewritten(summary=template.format(count_nodes(self.operators)), fp32_nodes=self.fp32_nodes)


def count_nodes(operators: Counter[str]) -> str:
    """Return words such as "2 Gelu and 1 Mish nodes"."""
    if len(operators) > 4:
        return f"{operators.total()} nodes"
    *others, last = (f"{count} {op_type}" for op_type, count in operators.most_common())
    listed = f"{', '.join(others)} and {last}" if others else last
    return f"{listed} node" if operators.total() == 1 else f"{listed} nodes"


class Names:
    """Hands out names that no node or value in the model has."""

    def __init__(self, model: ir.Model) -> None:
        self._taken = {node.name for node in model.graph.all_nodes()}
        self._taken.update(value.name for node in model.graph.all_nodes() for value in node.outputs)
        for graph in model.graphs():
            self._taken.update(graph.initializers, (value.name for value in graph.inputs))
        self._counts: Counter[str] = Counter()

    def unique(self, stem: str) -> str:
        name = stem
        while name in self._taken:
            self._counts[stem] += 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken.add(name)
        return name


def replace_nodes(model: ir.Model, rule_for: Callable[[ir.Node], Rule | None]) -> Replaced:
    replaced, names, opset = Replaced(), Names(model), opset_of(model)
    for node in list(model.graph.all_nodes()):
        if node.graph is None:
            continue
        infer_node(node, opset)
        rule, op = rule_for(node), Emitter(node, opset, names.unique)
        if rule and _apply(rule, op, model.graph):
            replaced.operators[node.op_type] += 1
            replaced.fp32_nodes += [made.name or "" for made in op.nodes if op.needs_fp32]
    return replaced


def _apply(rule: Rule, op: Emitter, main_graph: ir.Graph) -> bool:
    node, graph = op.node, op.node.graph
    assert graph is not None
    try:
        results = _results_of(rule, op)
    except NotReplaceableError:
        for draft in op.nodes:
            draft.resize_inputs(0)
        return False
    graph.insert_before(node, op.finish(main_graph))
    for old, new in results.items():
        new.type = new.type or old.type
        new.shape = old.shape if old.shape is not None else new.shape
        old.replace_all_uses_with(new, replace_graph_outputs=True)
        if new.producer() in op.nodes:
            new.name = old.name
    graph.remove(node, safe=True)
    return True


def _results_of(rule: Rule, op: Emitter) -> dict[ir.Value, ir.Value]:
    """Map each output that is used to its replacement."""
    returned = rule(op)
    values = [returned] if isinstance(returned, ir.Value) else returned
    results: dict[ir.Value, ir.Value] = {}
    for index, old in enumerate(op.node.outputs):
        if not op.is_used(index):
            continue
        if index >= len(values):
            raise NotReplaceableError
        can_take_the_name = values[index].producer() in op.nodes and values[index] not in results.values()
        results[old] = op.Identity(values[index]) if old.is_graph_output() and not can_take_the_name else values[index]
    return results
