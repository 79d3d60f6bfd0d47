"""Parses a model and builds its engine."""

from __future__ import annotations

import glob
import shutil
from pathlib import Path
from typing import Any, Iterator, Mapping, NamedTuple, Sequence

import numpy as np
from polygraphy.backend import trt as polygraphy_trt

from ...channel import Channel
from ...protocol import EMPTY_ENGINE, BuildRequest, FeedFiles, StageFailed, no_dla_core
from ..profiles import calibration_feeds, shapes_of, value_range
from . import compat
from .network import float_layers_of, tensors_of
from .phases import report_phases
from .plugins import load_plugins, refuse_plugin_nodes
from .settings import Draft, apply_settings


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
    calibrator = _calibrator(parsed.network, samples, request) if samples or request["calibration_cache"] else None
    config = _create_config(parsed, request, calibrator)
    if request["times_layers"] and hasattr(config, "profiling_verbosity"):  # or its layers do not name their nodes
        config.profiling_verbosity = compat.tensorrt().ProfilingVerbosity.DETAILED
    channel.send(ignored_settings=apply_settings(Draft(parsed.network, config, request)))
    if request["dla_core"] is not None:
        config.DLA_core = request["dla_core"]
    if samples:
        print(f"[I] Calibrating INT8 on {len(samples)} of {len(request['calibration'])} samples.")
        shapes = {name: [shape] * 3 for name, shape in shapes_of(samples[0]).items()}
        profile = _profile(parsed.network, shapes, samples[:1], request)
        config.set_calibration_profile(profile.to_trt(parsed.builder, parsed.network))
    _monitor = report_phases(config, channel)
    engine = polygraphy_trt.engine_bytes_from_network(parsed, config, save_timing_cache=request["timing_cache"])
    if not engine.nbytes:
        raise StageFailed(EMPTY_ENGINE)
    return engine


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
        profiles=[
            _profile(parsed.network, shapes, [feed for feed in request["feeds"] if feed["profile"] == number], request)
            for number, shapes in enumerate([request["profile"], *request["more_profiles"]])
        ],
        # For DLA, Polygraphy sets "prefer", as trtexec does.
        precision_constraints="obey" if request["keep_fp32"] and not uses_dla else None,
        load_timing_cache=timing_cache if timing_cache and Path(timing_cache).exists() else None,
        use_dla=uses_dla,
        allow_gpu_fallback=uses_dla,
        calibrator=calibrator,
        **{flag.lower(): True for flag in request["flags"]},
    )


def _profile(
    network: Any, shapes: Mapping[str, Sequence[Any]], feeds: Sequence[FeedFiles], request: BuildRequest
) -> Any:
    profile = polygraphy_trt.Profile()
    for tensor in tensors_of(network, "input"):
        name = compat.model_name_of(tensor.name, request)
        pattern = glob.escape(tensor.name)  # to Polygraphy, `x[0]` is a pattern that matches `x0`
        if tensor.is_shape_tensor:
            if feeds:
                profile.add(pattern, *value_range(feeds, name))
        elif name in shapes:
            profile.add(pattern, *shapes[name])
        elif all(size >= 0 for size in tensor.shape):
            profile.add(pattern, *[tuple(tensor.shape)] * 3)
    return profile


def _calibrator(network: Any, samples: Sequence[FeedFiles], request: BuildRequest) -> Any:
    # TensorRT calibrates in FP32, so only indices and booleans keep their own types.
    own_types = {"INT32": np.int32, "INT64": np.int64, "BOOL": np.bool_}

    def batches() -> Iterator[dict[str, Any]]:
        for sample in samples:
            tensors = tensors_of(network, "input")
            files = [sample["files"][compat.model_name_of(tensor.name, request)] for tensor in tensors]
            arrays = [
                np.load(f).astype(own_types.get(t.dtype.name, np.float32), order="C") for f, t in zip(files, tensors)
            ]
            # Polygraphy mistakes a shape input's values for its shape, and checks nothing of a pointer.
            yield {t.name: array.ctypes.data if t.is_shape_tensor else array for t, array in zip(tensors, arrays)}

    cache = request["calibration_cache"]  # Polygraphy writes it back, so it gets a copy
    copy = cache and shutil.copyfile(cache, str(Path(request["folder"], "calibration.copy")))
    return polygraphy_trt.Calibrator(batches(), cache=copy)
