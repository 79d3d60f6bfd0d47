"""Parses a model and builds its engine."""

from __future__ import annotations

import glob
import re
from pathlib import Path
from typing import Any, Iterator, Mapping, NamedTuple, Sequence

import numpy as np
from polygraphy.backend import trt as polygraphy_trt

from ...channel import Channel
from ...protocol import EMPTY_ENGINE, BuildRequest, FeedFiles, StageFailed, no_dla_core
from ..profiles import calibration_feeds, shapes_of, value_range
from . import compat
from .plugins import load_plugins, refuse_plugin_nodes
from .settings import Draft, apply_settings

_NODE_IN_METADATA = re.compile(r"\[ONNX Layer: (.*?)(?: \| .*?)?\](?=$|[\x1e\x1f\[])")


class Parsed(NamedTuple):
    builder: Any
    network: Any
    parser: Any  # owns the weights, so it must outlive the build


def register_plugins(request: BuildRequest) -> None:
    trt = compat.tensorrt()
    trt.init_libnvinfer_plugins(polygraphy_trt.get_trt_logger(), "")
    if compat.has_plugin_layers():
        load_plugins(request["plugins"], trt.get_plugin_registry())


def parse_network(request: BuildRequest, channel: Channel) -> Parsed:
    trt, logger = compat.tensorrt(), polygraphy_trt.get_trt_logger()
    builder, network = polygraphy_trt.create_network(**compat.network_options(request["strongly_typed"]))
    # Polygraphy would only warn, and build all of the model for the GPU.
    if request["dla_core"] is not None and request["dla_core"] >= getattr(builder, "num_DLA_cores", 0):
        raise no_dla_core(request)
    # Polygraphy's own loader drops the parser's error records, which name the nodes.
    parser = trt.OnnxParser(network, logger)
    if not parser.parse_from_file(request["model"]) or parser.num_errors:
        errors = [compat.parser_error(parser.get_error(index)) for index in range(parser.num_errors)]
        channel.send(parser_errors=errors)
        if not compat.has_plugin_layers():
            refuse_plugin_nodes(request["plugins"], errors)
        raise StageFailed("Failed to parse onnx file")
    return Parsed(builder, network, parser)


def build_engine(parsed: Parsed, request: BuildRequest, channel: Channel) -> Any:
    for layer in float_layers_of(parsed.network, request["keep_fp32"]):
        _pin_to_fp32(layer)
    samples = calibration_feeds(request["feeds"], request["calibration"])
    config = _create_config(parsed, request, _calibrator(parsed.network, samples) if samples else None)
    channel.send(ignored_settings=apply_settings(Draft(parsed.network, config, request)))
    if request["dla_core"] is not None:
        config.DLA_core = request["dla_core"]
    if samples:
        print(f"[I] Calibrating INT8 on {len(samples)} of {len(request['calibration'])} samples.")
        shapes = {name: [shape] * 3 for name, shape in shapes_of(samples[0]).items()}
        profile = _profile(parsed.network, shapes, samples[:1])
        config.set_calibration_profile(profile.to_trt(parsed.builder, parsed.network))
    engine = polygraphy_trt.engine_bytes_from_network(parsed, config, save_timing_cache=request["timing_cache"])
    if not engine.nbytes:
        raise StageFailed(EMPTY_ENGINE)
    return engine


def float_layers_of(network: Any, node_names: Sequence[str]) -> Iterator[Any]:
    """Yield the FP32 layers that these nodes became. One has its node's name, and from 8.6 all have it as metadata."""
    names, float32 = set(node_names), compat.tensorrt().float32
    for layer in network if names else ():
        is_named = not names.isdisjoint([layer.name, *_NODE_IN_METADATA.findall(getattr(layer, "metadata", ""))])
        if is_named and all(layer.get_output(index).dtype == float32 for index in range(layer.num_outputs)):
            yield layer


def _pin_to_fp32(layer: Any) -> None:
    layer.precision = float32 = compat.tensorrt().float32
    for index in range(layer.num_outputs):
        layer.set_output_type(index, float32)


def _create_config(parsed: Parsed, request: BuildRequest, calibrator: Any) -> Any:
    timing_cache, uses_dla = request["timing_cache"], request["dla_core"] is not None
    return polygraphy_trt.create_config(
        parsed.builder,
        parsed.network,
        tf32=True,  # TensorRT's own default, which Polygraphy would turn off
        profiles=[_profile(parsed.network, request["profile"], request["feeds"])],
        # For DLA, Polygraphy sets "prefer", as trtexec does.
        precision_constraints="obey" if request["keep_fp32"] and not uses_dla else None,
        load_timing_cache=timing_cache if timing_cache and Path(timing_cache).exists() else None,
        use_dla=uses_dla,
        allow_gpu_fallback=uses_dla,
        calibrator=calibrator,
        **{flag.lower(): True for flag in request["flags"]},
    )


def _profile(network: Any, shapes: Mapping[str, Sequence[Any]], feeds: Sequence[FeedFiles]) -> Any:
    profile = polygraphy_trt.Profile()
    for tensor in map(network.get_input, range(network.num_inputs)):
        pattern = glob.escape(tensor.name)  # to Polygraphy, `x[0]` is a pattern that matches `x0`
        if tensor.is_shape_tensor:
            if feeds:
                profile.add(pattern, *value_range(feeds, tensor.name))
        elif tensor.name in shapes:
            profile.add(pattern, *shapes[tensor.name])
        elif all(size >= 0 for size in tensor.shape):
            profile.add(pattern, *[tuple(tensor.shape)] * 3)
    return profile


def _calibrator(network: Any, samples: Sequence[FeedFiles]) -> Any:
    # TensorRT calibrates in FP32, so only indices and booleans keep their own types.
    own_types = {"INT32": np.int32, "INT64": np.int64, "BOOL": np.bool_}
    tensors = map(network.get_input, range(network.num_inputs))
    types = {tensor.name: own_types.get(tensor.dtype.name, np.float32) for tensor in tensors}
    return polygraphy_trt.Calibrator(
        {name: np.load(sample["files"][name]).astype(dtype, order="C") for name, dtype in types.items()}
        for sample in samples
    )
