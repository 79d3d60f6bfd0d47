"""Turns a sound file into a waveform input."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile

from trtbot.config.preprocess import Preprocess
from trtbot.model.facts import Input
from trtbot.model.inputs.samples import Array
from trtbot.model.shapes.plan import ShapePlan


def read_sound(path: Path, inputs: Sequence[Input], plan: ShapePlan, settings: Preprocess) -> dict[str, Array]:
    shapes = plan.at("opt")
    ports = [
        port for port in inputs if "float" in port.dtype and shapes[port.name] and set(shapes[port.name][1:-1]) <= {1}
    ]
    if not ports:
        raise ValueError("the model has no input that looks like a waveform. Save its features as .npz")
    channels, rate = soundfile.read(path, dtype="float32", always_2d=True)
    if settings.sample_rate not in (None, rate):
        raise ValueError(f"it has {rate} samples a second, and the model takes {settings.sample_rate}. Resample it")
    if not (wave := channels.mean(axis=1)).size:
        raise ValueError("it holds no sound")
    if settings.normalize:
        wave = (wave - wave.mean()) / np.sqrt(wave.var() + 1e-7)
    shortest, longest = plan.required_span(ports[0].name, -1)
    wave = np.pad(wave[:longest], (0, max(shortest - len(wave), 0)))
    return {ports[0].name: wave.reshape(*[1] * max(len(shapes[ports[0].name]) - 1, 1), -1).astype(ports[0].dtype)}
