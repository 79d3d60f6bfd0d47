"""Confirms that the two halves of a cut model compute what the whole does."""

from pathlib import Path

import numpy as np

from trtbot.graph.load import load_graph
from trtbot.graph.reference.onnx_runtime import Runtime, load_feed
from trtbot.model.inputs.feeds import Feed
from trtbot.model.rewritten import POSTPROCESSING_NAME


def halves_differ(whole: Path, first: Path, feeds: list[Feed], libraries: list[Path]) -> str | None:
    """Return the name of an output that differs, or None."""
    second = first.with_name(POSTPROCESSING_NAME)
    original, head, tail = (Runtime(path, libraries) for path in (whole, first, second))
    passed = [value.name for value in load_graph(second).graph.input]
    for inputs in map(load_feed, feeds):
        values = inputs | head.run(inputs)
        values |= tail.run({name: values[name] for name in passed})
        for name, expected in original.run(inputs).items():
            if expected.shape != values[name].shape or not np.allclose(values[name], expected, 1e-4, 1e-5, True):
                return name
    return None
