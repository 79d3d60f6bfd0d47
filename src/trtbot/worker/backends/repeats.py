"""Repeats a run and saves the outputs, so that trtbot can check them against each other."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any, Callable

import numpy as np

_FEWEST_RUNS, _MOST_RUNS = 3, 10
_REPEAT_SECONDS = 0.05


def repeat(infer: Callable[[], dict[str, Any]]) -> list[dict[str, Any]]:
    """Run several times in a row. The first runs are launched slowly, which can hide a race between kernels."""
    runs = [infer()]
    deadline = time.monotonic() + _REPEAT_SECONDS
    while len(runs) < _FEWEST_RUNS or (len(runs) < _MOST_RUNS and time.monotonic() < deadline):
        runs.append(infer())
    return runs


def save_runs(runs: list[dict[str, Any]], folder: Path, feed_index: int) -> dict[str, list[str]]:
    """Return the files of each output: the first run's, then one for each other value that a later run gave."""
    files: dict[str, list[str]] = {}
    for position, name in enumerate(runs[0]):
        distinct = {(run[name].shape, run[name].tobytes()): run[name] for run in runs}
        files[name] = [f"output-{feed_index}-{position}-{number}.npy" for number in range(len(distinct))]
        for file, array in zip(files[name], distinct.values()):
            np.save(folder / file, array, allow_pickle=False)
    return files
