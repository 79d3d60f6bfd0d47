"""Disturbs a model by about one FP16 rounding step. How far its outputs move is its noise floor.

The disturbance is random rather than a truncation, which would leave weights that were once FP16 untouched.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from onnx import ModelProto, TensorProto, numpy_helper

from trtbot.graph.precision.lowering import FP16_MAX
from trtbot.graph.walk import all_tensors
from trtbot.model.facts import Input
from trtbot.model.inputs.samples import Array

RELATIVE_JITTER = 2.0**-10
# Smaller tensors are mostly exponents, scales and bounds, where a nudge changes the meaning or a shape.
_FEWEST_WEIGHTS = 11
# A GPU's errors lean one way (TF32 truncates), and some networks amplify such a drift ten times more than noise.
_JITTER_RANGE = (-1.0, 0.8)
_SEED_STEP = 10007  # more than a model has tensors, so that no two seeds disturb alike
# Repeating a pattern is far faster than drawing one per weight. A prime length never lines up with a tensor's rows.
_PATTERN = 1 + RELATIVE_JITTER * np.random.default_rng(0).uniform(*_JITTER_RANGE, 65521).astype(np.float32)


def jitter_weights(model: ModelProto, seed: int = 0) -> None:
    for number, tensor in enumerate(all_tensors(model)):
        if tensor.data_type in (TensorProto.FLOAT, TensorProto.FLOAT16) and math.prod(tensor.dims) >= _FEWEST_WEIGHTS:
            values = _jittered(numpy_helper.to_array(tensor), number + _SEED_STEP * seed)
            for field in ("float_data", "int32_data"):
                tensor.ClearField(field)
            tensor.raw_data = values.tobytes()


def jitter_inputs(arrays: Mapping[str, Array], ports: Sequence[Input], seed: int = 0) -> dict[str, Array]:
    data = {port.name for port in ports if port.dtype.startswith("float") and not port.value}
    return {
        name: _jittered(array, _SEED_STEP * seed - 1) if name in data and "mask" not in name.lower() else array
        for name, array in arrays.items()
    }


def _jittered(values: Array, number: int) -> Array:
    factors = np.resize(np.roll(_PATTERN, number * 7919), values.shape)
    if values.size and max(values.max(), -values.min()) >= FP16_MAX:
        # A mask's -3.4e38 stands for minus infinity, and must not become it.
        factors = np.where(np.abs(values) < FP16_MAX, factors, 1)
    return np.asarray(values * factors, values.dtype)
