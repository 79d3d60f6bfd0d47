"""Tries shapes and switch values on a model in ONNX Runtime, to find the ones that it can run."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import onnx

from trtbot.config import ModelEntry
from trtbot.graph import walk
from trtbot.graph.load import load_graph
from trtbot.graph.reference.onnx_runtime import explain, load_feed, refusal_of, runtime_for
from trtbot.model.facts import ModelFacts
from trtbot.model.inputs.feeds import Feed
from trtbot.model.inputs.samples import Array
from trtbot.model.inputs.values import make_inputs
from trtbot.model.shapes.dimensions import Shape, shapes_at
from trtbot.model.shapes.plan import Branch, ShapePlan
from trtbot.model.shapes.solver import Refusal, solve

_MOST_NUMBERS = 6
_OTHER_SIDE = 160
_LARGEST_PROBE = 2**26  # elements of one input


def solve_shapes(
    path: Path, facts: ModelFacts, entry: ModelEntry, plan: ShapePlan, sample: Feed | None, libraries: list[Path]
) -> ShapePlan:
    """`sample` gives the values to try, where the user has one."""
    prober = _Prober(path, facts, entry, load_feed(sample) if sample else {}, libraries)
    solved = solve(plan, lambda sizes: prober.probe(shapes_at(plan.axes, sizes)))
    return prober.with_branches(solved)


class _Prober:
    def __init__(
        self, path: Path, facts: ModelFacts, entry: ModelEntry, sample: dict[str, Array], libraries: list[Path]
    ) -> None:
        self._facts, self._entry, self._sample = facts, entry, sample
        model = load_graph(path)
        self._positions = {node.name: position for position, node in enumerate(walk.all_nodes(model))}
        conditions = {switch.condition for switch in facts.switches} - {value.name for value in model.graph.output}
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in sorted(conditions))
        self._runtime = runtime_for(path, facts, libraries, model)

    def probe(self, shapes: Mapping[str, Shape]) -> Refusal | None:
        if any(np.prod(shape, dtype=float) > _LARGEST_PROBE for shape in shapes.values()):
            return Refusal(-1, "")
        try:
            self._run(shapes)
        except Exception as error:  # ONNX Runtime's errors share no base class
            reason = explain(error)  # a size for which memory does not suffice is refused too
            nodes = re.findall(r"Name:'([^']*)'", str(error))
            numbers = dict.fromkeys(map(int, re.findall(r"(?<![\w.])\d+\b", reason.rpartition("Status Message:")[2])))
            position = max((self._positions.get(node, -1) for node in nodes if node), default=-1)
            return Refusal(position, nodes[-1] if nodes else "", list(numbers)[:_MOST_NUMBERS])
        return None

    def with_branches(self, plan: ShapePlan) -> ShapePlan:
        """Add a run for each other way that an input can send an If, and a remark for each way that never ran."""
        if not self._facts.has_steering_inputs or self.probe(plan.at("opt")):
            return plan
        taken, errors = self._ways(plan.at("opt"), {}), dict[str, str]()
        branches = list(self._other_sizes(plan))
        for switch in self._facts.switches:
            given = self._entry.inputs.get(switch.input)
            for value in () if given and given.value is not None else switch.values:
                for point in ("opt", "min", "max"):
                    try:
                        ways = self._ways(plan.at(point), {switch.input: value})
                    except Exception as error:
                        errors.setdefault(switch.node, f"with {switch.input} = {value:g}: {refusal_of(error)}")
                        continue
                    branches += [Branch(input=switch.input, value=value, point=point)] if ways - taken else []
                    taken |= ways
                    break
        remarks = [
            f"The {'then' if way else 'else'} branch of '{switch.node}' never ran. "
            + (
                f"ONNX Runtime cannot run it at these shapes {errors[switch.node]}."
                if switch.node in errors
                else f"Another value of `{switch.input}` would take it."
            )
            for switch in self._facts.switches
            for way in (True, False)
            if (switch.condition, way) not in taken
        ]
        return plan.model_copy(update={"branches": branches, "remarks": list(dict.fromkeys(remarks))})

    def _other_sizes(self, plan: ShapePlan) -> Iterator[Branch]:
        """With only one value for an input that holds a size, TensorRT would build the engine for that one alone."""
        for port in self._facts.inputs:
            if port.is_size and port.name not in self._entry.inputs:
                with contextlib.suppress(Exception):  # the model need not take it
                    self._run(plan.at("opt"), {port.name: _OTHER_SIDE})
                    yield Branch(input=port.name, value=_OTHER_SIDE, point="opt")

    def _ways(self, shapes: Mapping[str, Shape], values: Mapping[str, float]) -> set[tuple[str, bool]]:
        outputs = self._run(shapes, values)
        return {(switch.condition, bool(outputs[switch.condition].all())) for switch in self._facts.switches}

    def _run(self, shapes: Mapping[str, Shape], values: Mapping[str, float] | None = None) -> dict[str, Array]:
        return self._runtime.run(make_inputs(self._facts.inputs, self._entry, shapes, self._sample, values or {}))
