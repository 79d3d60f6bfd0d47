"""Chooses `keep_fp32` from the ranges that a model's tensors reach in ONNX Runtime."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np

from trtbot.graph.load import load_graph, load_model
from trtbot.graph.precision.keep import kept_names, named
from trtbot.graph.precision.lowering import FP16_MAX
from trtbot.graph.reference.onnx_runtime import load_feed
from trtbot.graph.reference.ranges import RangeMeter
from trtbot.model.facts import ModelFacts
from trtbot.model.inputs.feeds import Feed
from trtbot.model.inputs.samples import Array
from trtbot.model.node_patterns import NamedNode, few_patterns, matching
from trtbot.model.overflow import CONFIRMED_HEADROOM, KeptInFp32

# More than is confirmed, so that other inputs of the same kind pass the confirmation.
_CHOSEN_HEADROOM = 2 * CONFIRMED_HEADROOM
_SMALLEST_VOCABULARY = 100
_SPECIAL_TOKENS = 4  # at each end of a vocabulary


def plan_keep_fp32(
    path: Path, facts: ModelFacts, kept: list[str], feeds: list[Feed], unseen: list[Feed], libraries: list[Path]
) -> list[KeptInFp32]:
    """Return what to add to `kept`: first what the ranges ask for, then all normalizations and residual paths too."""
    model = load_graph(path) if facts.float_types == ["float32"] else load_model(path)
    already = kept_names(model, kept)
    meter = RangeMeter(path, model, libraries)
    structure = meter.structure
    floating = {
        position: named(proto)
        for position, (proto, node) in enumerate(zip(structure.protos, structure.nodes, strict=True))
        if node.op_type not in ("Cast", "Shape", "Size") and not meter.floats.isdisjoint([*node.inputs, *node.outputs])
    }
    nodes, normalizations = list(floating.values()), set().union(*structure.normalizations())

    def plan(positions: Collection[int]) -> tuple[KeptInFp32, set[str]]:
        patterns = few_patterns({floating[at] for at in positions if at in floating} - set(_named(already)), nodes)
        names = already.union(node.name for pattern in patterns for node in matching(pattern, nodes))
        return KeptInFp32(patterns=patterns, kept=len(_named(names)), total=len(nodes)), names

    def _named(names: Collection[str]) -> list[NamedNode]:
        return [node for node in nodes if node.name in names]

    def around(tensors: Collection[str]) -> set[int]:
        at_risk = structure.touching(tensors)
        # Real inputs grow a residual path far more than generated ones do, so no part of it is left to chance.
        at_risk |= set() if at_risk.isdisjoint(normalizations) else normalizations
        return at_risk | structure.residual_paths(at_risk)

    large = {name for feed in feeds for name in _large(meter, facts, feed, _CHOSEN_HEADROOM)}
    chosen, names = plan(around(large))
    for feed in unseen if chosen.patterns else ():
        with contextlib.suppress(_RefusedError):
            if not meter.in_half(missed := _large(meter, facts, feed, CONFIRMED_HEADROOM), names):
                chosen.is_confirmed = True
                break
            chosen, names = plan(around(large := large | missed))
    wider, _ = plan(around(large) | normalizations | structure.residual_paths(normalizations))
    return [each for each in (chosen, wider if wider.kept > chosen.kept else None) if each and each.patterns]


class _RefusedError(Exception):
    """ONNX Runtime cannot run these inputs."""


def _large(meter: RangeMeter, facts: ModelFacts, feed: Feed, headroom: float) -> set[str]:
    """Return the tensors that lack this headroom, or that overflow on harsher inputs."""
    inputs = load_feed(feed)
    try:
        large = set(meter.peaks(inputs, FP16_MAX / headroom))
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise _RefusedError from error
    for harsher, limit in _harsher(inputs, facts, headroom, seed=list(feed.digest.encode())):
        with contextlib.suppress(Exception):  # the model need not accept them
            large.update(meter.peaks(inputs | harsher, limit))
    return large


def _harsher(
    inputs: dict[str, Array], facts: ModelFacts, headroom: float, seed: Sequence[int]
) -> Iterator[tuple[dict[str, Array], float]]:
    """Yield changed inputs, each with the size that no tensor may reach on them."""
    free = [port.name for port in facts.inputs if not port.range and not port.value and "mask" not in port.name.lower()]
    if scaled := {n: inputs[n].astype(np.float32) * CONFIRMED_HEADROOM for n in free if inputs[n].dtype.kind == "f"}:
        yield scaled, FP16_MAX * CONFIRMED_HEADROOM / headroom
    # A language model's largest values sit on its special tokens, which random ids never hit.
    random, special = np.random.default_rng(seed), {}
    for port in facts.inputs:
        ids = inputs[port.name]
        if ids.dtype.kind in "iu" and ids.ndim and port.range and np.ptp(port.range) >= _SMALLEST_VOCABULARY:
            ends = np.arange(_SPECIAL_TOKENS)
            tokens = np.resize(np.concatenate([max(port.range[0], 0) + ends, port.range[1] - ends]), ids.shape)
            special[port.name] = np.where(random.random(ids.shape) < 1 / 3, tokens, ids).astype(ids.dtype)
    if special:
        yield special, FP16_MAX / headroom
