"""Writes a piece of a model, with the values that really reach it."""

from pathlib import Path

import numpy as np

from trtbot.graph.cut.extract import Cutter, save_piece, save_sample
from trtbot.graph.load import load_graph
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.model.inputs.feeds import Feed
from trtbot.model.inputs.samples import Array


def write_piece(
    source: Path,
    destination: Path,
    kept: list[int],
    watched: list[str],
    feeds: list[Feed],
    libraries: list[Path],
    needs_values: bool,
) -> list[Path]:
    """Write the piece, and beside it a sample for each feed. Return those: none if no values were wanted or found."""
    cutter = Cutter(load_graph(source))
    edge = cutter.edge(kept)
    is_worth_running = needs_values or not all(map(cutter.is_described, edge))
    values = _true_values(cutter, source, edge, feeds, libraries) if is_worth_running else []
    piece = cutter.cut(kept, watched, values)
    names = [value.name for value in piece.graph.input]
    save_piece(piece, source, destination)
    samples = [destination.with_name(f"inputs-{number}.npz") for number in range(len(values) if names else 0)]
    for sample, run in zip(samples, values, strict=False):
        save_sample({name: run[name] for name in names}, sample)
    return samples


def _true_values(
    cutter: Cutter, source: Path, edge: list[str], feeds: list[Feed], libraries: list[Path]
) -> list[dict[str, Array]]:
    runs = [load_feed(feed) for feed in feeds]
    computed = [name for name in edge if name in cutter.outline.producers]
    if computed and runs:
        upstream = cutter.upstream(computed)
        try:
            runtime = Runtime(source, libraries, upstream)
            runs = [run | runtime.run({value.name: run[value.name] for value in upstream.graph.input}) for run in runs]
        except Exception:  # ONNX Runtime's errors share no base class; the declared types will have to do
            return []
    is_plain = all(
        isinstance(run.get(name), np.ndarray) and run[name].dtype.kind in "biuf" for run in runs for name in edge
    )
    return runs if is_plain else []
