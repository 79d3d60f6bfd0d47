"""ONNX's own node test cases: some two thousand tiny models that cover every standard operator.

Usage: python -m benchmarks.node_cases FOLDER   (saves them for `release_outcomes`)
"""

import random
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
from onnx.backend.test.case.node import collect_testcases


def load_node_cases(sample=None, seed=0):
    """Return all cases, or a seeded sample. Each has a `name`, a `model` and `data_sets` of (inputs, outputs)."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the cases overflow and divide by zero on purpose
        cases = sorted(collect_testcases(None), key=lambda case: case.name)
    return cases if sample is None else random.Random(seed).sample(cases, min(sample, len(cases)))


def save_case(case, folder):
    """Return the model's path and its inputs."""
    onnx.save(case.model, path := folder / f"{case.name}.onnx")
    inputs, _ = case.data_sets[0]
    arrays = [onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value for value in inputs]
    return path, dict(zip((value.name for value in case.model.graph.input), arrays, strict=False))


if __name__ == "__main__":
    (home := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for each in load_node_cases():
        model, feed = save_case(each, home)
        plain = {name: value for name, value in feed.items() if isinstance(value, np.ndarray | np.generic)}
        np.savez(
            model.with_suffix(".npz"),
            **{name: value for name, value in plain.items() if value.dtype.isbuiltin == 1 and value.dtype != object},
        )
