"""Imitates FP16's range and rounding in ONNX Runtime, which computes in FP32."""

import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from trtbot.compare.outputs import Expected, compare_output
from trtbot.compare.tolerance import Policy
from trtbot.config import ModelEntry
from trtbot.graph import walk
from trtbot.graph.cut.connections import outline_of
from trtbot.graph.load import load_graph, load_model, save_model
from trtbot.graph.precision.convert import convert_model, widen
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.model.facts import ModelFacts
from trtbot.model.inputs.feeds import Feed
from trtbot.model.inputs.samples import Array
from trtbot.model.outline import Outline, spread
from trtbot.model.overflow import Overflow, Simulation
from trtbot.results import OutputComparison

_BECOMES_INFINITE = 65520.0  # half a step beyond FP16's largest number
_MOST_CHAINS = 64
_OWN = "trtbot/"  # the prefix of the tensors that are added here
_Values = Mapping[str, Array]


def simulate_overflow(
    path: Path, facts: ModelFacts, entry: ModelEntry, feeds: list[Feed], libraries: list[Path]
) -> Simulation:
    """Return an overflow only if it changes the outputs. Most models never leave the range, and take one pass."""
    is_likely_healthy = facts.float_types == ["float32"] and not entry.keep_fp32
    if is_likely_healthy and not _leaves_the_range(path, feeds, libraries):
        return Simulation()
    with tempfile.TemporaryDirectory() as scratch:
        half = HalfModel.of(path, facts, entry, libraries, Path(scratch))
        meter = _Meter(half.path, half.tensors, libraries)
        for feed in feeds:
            inputs = _widened(load_feed(feed))
            outputs, peaks = meter.run(inputs)
            if peaks and (overflow := _harmful_overflow(half, feed.label, inputs, outputs, peaks)):
                return Simulation(overflow=overflow)
    return Simulation()


def rounding_errors(
    path: Path, facts: ModelFacts, entry: ModelEntry, feeds: list[Feed], libraries: list[Path]
) -> dict[str, float]:
    """Return how wrong each output of a faultless FP16 engine is, just by rounding each tensor."""
    errors: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as scratch:
        half = HalfModel.of(path, facts, entry, libraries, Path(scratch))
        model = load_graph(half.path)
        _intercept(model, {name: _rounding(name) for name in half.tensors})
        exact, rounded = Runtime(path, libraries), Runtime(half.path, libraries, model)
        for run in map(load_feed, feeds):
            for each in half.compare(exact.run(run), rounded.run(_widened(run))):
                errors[each.output] = max(errors.get(each.output, 0), each.error or float(each.failed))
    return errors


@dataclass(frozen=True)
class HalfModel:
    """The graph that an FP16 engine is built from, with FP32 in place of FP16 again."""

    path: Path
    tensors: list[str]  # those that the engine holds in FP16
    outline: Outline
    original: Outline
    policy: Policy
    libraries: list[Path]

    @classmethod
    def of(cls, path: Path, facts: ModelFacts, entry: ModelEntry, libraries: list[Path], folder: Path) -> "HalfModel":
        source, widened = path, folder / "widened.onnx"
        if facts.float_types[0] != "float16" or entry.keep_fp32:
            convert_model(path, source := folder / "converted.onnx", "fp16", entry.keep_fp32)
        model = load_model(source)
        tensors, outline = _computed(model, TensorProto.FLOAT16), outline_of(model)
        widen(model)
        save_model(model, widened)
        policy = Policy("fp16", entry.tolerance.get("fp16"))
        return cls(widened, tensors, outline, outline_of(load_graph(path)), policy, libraries)

    def compare(self, before: _Values, after: _Values) -> Iterator[OutputComparison]:
        return (compare_output(name, "", Expected(before[name]), [after[name]], self.policy) for name in before)

    def effect(self, before: _Values, after: _Values) -> OutputComparison | None:
        return next((each for each in self.compare(before, after) if each.failed), None)

    def touching(self, tensors: Collection[str]) -> list[int]:
        readers = (position for name in tensors for position in self.outline.consumers.get(name, ()))
        return sorted({*self.outline.makers(tensors), *readers})

    def original_name(self, tensor: str) -> str:
        """The conversion renames the outputs of the nodes that it lowers, and adds casts of other tensors."""
        node = self.outline.nodes[self.outline.producers[tensor]]
        for position in self.original.named([node.name]):
            return self.original.nodes[position].outputs[node.outputs.index(tensor)]
        return node.inputs[0]


class _Meter:
    """Runs a model, and measures tensors inside the graph, so that none of them has to be kept."""

    def __init__(self, path: Path, tensors: Sequence[str] | None, libraries: Sequence[Path]) -> None:
        model = load_graph(path)
        self._outputs = [value.name for value in model.graph.output]
        self._tensors = _computed(model, TensorProto.FLOAT) if tensors is None else tensors
        _intercept(model, {name: _measuring(name) for name in self._tensors}, renames=False)
        model.graph.output.extend(onnx.ValueInfoProto(name=f"{_OWN}peak/{name}") for name in self._tensors)
        self._runtime = Runtime(path, libraries, model)

    def run(self, inputs: _Values) -> tuple[dict[str, Array], dict[str, float]]:
        """Return the outputs, and the peak of each tensor that leaves FP16's range."""
        values = self._runtime.run(inputs)
        peaks = {name: float(values[f"{_OWN}peak/{name}"]) for name in self._tensors}
        too_large = {name: peak for name, peak in peaks.items() if _BECOMES_INFINITE <= peak < np.inf}
        return {name: values[name] for name in self._outputs}, too_large


def _leaves_the_range(path: Path, feeds: Sequence[Feed], libraries: Sequence[Path]) -> bool:
    meter = _Meter(path, None, libraries)
    return any(
        meter.run(run)[1]
        or any(a.dtype.kind == "f" and np.abs(a).max(initial=0) >= _BECOMES_INFINITE for a in run.values())
        for run in map(load_feed, feeds)
    )


def _harmful_overflow(
    half: HalfModel, label: str, inputs: _Values, outputs: _Values, peaks: Mapping[str, float]
) -> Overflow | None:
    model = load_graph(half.path)
    _intercept(model, {name: _overflowing(name) for name in peaks})
    model.graph.initializer.append(numpy_helper.from_array(np.array(np.inf, np.float32), f"{_OWN}infinity"))
    model.graph.input.extend(helper.make_tensor_value_info(f"{_OWN}limit/{n}", TensorProto.FLOAT, []) for n in peaks)
    runtime = Runtime(half.path, half.libraries, model)

    def effect_of(tensors: Collection[str]) -> OutputComparison | None:
        limits = {
            f"{_OWN}limit/{n}": np.array(_BECOMES_INFINITE if n in tensors else np.inf, np.float32) for n in peaks
        }
        return half.effect(outputs, runtime.run({**inputs, **limits}))

    if not (effect := effect_of(peaks)):
        return None
    # A harmless overflow, such as a masked score's, must not take the blame for a later one.
    chains = _chains(half, peaks)
    harmful = [name for chain in chains[:_MOST_CHAINS] if len(chains) > 1 and effect_of(chain) for name in chain]
    first = (harmful := harmful or list(peaks))[0]
    names = {half.outline.nodes[position].name for position in half.touching(harmful)}
    nodes = [node.name for node in half.original.nodes if node.name in names]
    return Overflow(
        tensor=half.original_name(first),
        peak=peaks[first],
        inputs=label,
        nodes=nodes,
        error=effect.error,
        effect=f"'{effect.output}': {effect.detail}",
    )


def _chains(half: HalfModel, tensors: Collection[str]) -> list[list[str]]:
    """Group tensors that pass their size on to each other."""
    left, chains = list(tensors), []

    def linked(position: int) -> list[int]:
        node = half.outline.nodes[position]
        return half.touching([name for name in (*node.inputs, *node.outputs) if name in tensors])

    while left:
        group = set(spread(half.touching(left[:1]), linked))
        chains.append([name for name in left if half.outline.producers[name] in group])
        left = [name for name in left if half.outline.producers[name] not in group]
    return chains


def _computed(model: ModelProto, element_type: int) -> list[str]:
    types = walk.infer_types(model)
    names = (name for node in model.graph.node if node.op_type != "Constant" for name in node.output)
    return [name for name in names if name in types and types[name].tensor_type.elem_type == element_type]


def _widened(inputs: _Values) -> dict[str, Array]:
    return {name: array.astype(np.float32) if array.dtype == np.float16 else array for name, array in inputs.items()}


def _intercept(model: ModelProto, additions: Mapping[str, list[NodeProto]], renames: bool = True) -> None:
    """Put each tensor's nodes right after its producer. With `renames` they stand between it and its readers."""
    nodes = []
    for node in model.graph.node:
        nodes += [node, *(added for name in node.output for added in additions.get(name, ()))]
        if renames:
            node.output[:] = [f"{_OWN}raw/{name}" if name in additions else name for name in node.output]
    del model.graph.node[:]
    model.graph.node.extend(nodes)


def _measuring(name: str) -> list[NodeProto]:
    return [
        helper.make_node("Abs", [name], [f"{_OWN}size/{name}"]),
        helper.make_node("ReduceMax", [f"{_OWN}size/{name}"], [f"{_OWN}peak/{name}"], keepdims=0),
    ]


def _overflowing(name: str) -> list[NodeProto]:
    raw, size, limit, over, infinite = (f"{_OWN}{part}/{name}" for part in ("raw", "size", "limit", "over", "infinite"))
    return [
        helper.make_node("Abs", [raw], [size]),
        helper.make_node("Greater", [size, limit], [over]),
        helper.make_node("Mul", [raw, f"{_OWN}infinity"], [infinite]),
        helper.make_node("Where", [over, infinite, raw], [name]),
    ]


def _rounding(name: str) -> list[NodeProto]:
    return [
        helper.make_node("Cast", [f"{_OWN}raw/{name}"], [f"{_OWN}half/{name}"], to=TensorProto.FLOAT16),
        helper.make_node("Cast", [f"{_OWN}half/{name}"], [name], to=TensorProto.FLOAT),
    ]
