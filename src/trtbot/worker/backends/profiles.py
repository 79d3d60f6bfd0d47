"""What both backends work out from the feeds before a build."""

from __future__ import annotations

from typing import Sequence

import numpy as np

from ..protocol import FeedFiles


def value_range(feeds: Sequence[FeedFiles], name: str) -> list[list[int]]:
    """Return the min, opt and max of an input that holds a shape: its profile bounds its values."""
    timed_first = sorted(feeds, key=lambda feed: not feed["is_opt"])
    values = np.stack([np.load(feed["files"][name]).reshape(-1) for feed in timed_first])
    return [values.min(axis=0).tolist(), values[0].tolist(), values.max(axis=0).tolist()]


def shapes_of(feed: FeedFiles) -> dict[str, tuple[int, ...]]:
    return {name: np.load(file, mmap_mode="r").shape for name, file in feed["files"].items()}


def calibration_feeds(feeds: Sequence[FeedFiles], labels: Sequence[str]) -> list[FeedFiles]:
    """Return the samples that have the commonest shapes, since TensorRT calibrates at one shape."""
    alike: dict[tuple[tuple[int, ...], ...], list[FeedFiles]] = {}
    for feed in feeds:
        if feed["label"] in labels:
            alike.setdefault(tuple(shapes_of(feed).values()), []).append(feed)
    return max(alike.values(), key=len, default=[])
