"""Parses and builds on TensorRT-RTX in this process, since a worker for each of thousands of tiny models is slow."""

import functools
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tensorrt_rtx as trt

from trtbot.config import BuilderSettings
from trtbot.diagnosis.context import FailureContext, ParserError
from trtbot.diagnosis.diagnose import diagnose
from trtbot.diagnosis.signatures.database import built_in_signatures
from trtbot.graph.inspection.describe import describe_graph
from trtbot.model.problems import ModelProblem
from trtbot.results import Diagnosis, Environment, Stage


@dataclass(frozen=True)
class Build:
    path: Path
    failed_stage: Stage | None
    log: str
    parser_errors: list[ParserError]
    workspace: int | None = None

    def diagnoses(self) -> list[Diagnosis]:
        """Diagnose a failure with all that `check` knows, and a success from its log alone."""
        context = FailureContext()
        if self.failed_stage:
            try:
                graph = describe_graph(self.path)
            except (ModelProblem, OSError):
                graph = None
            context = FailureContext(
                stage=self.failed_stage,
                succeeded=False,
                environment=Environment(tensorrt=trt.__version__, product="tensorrt-rtx"),
                builder=BuilderSettings(workspace=self.workspace),
                graph=graph,
                parser_errors=self.parser_errors,
            )
        return diagnose(io.BytesIO(self.log.encode()), context, built_in_signatures()).diagnoses


class _Recorder(trt.ILogger):
    def __init__(self) -> None:
        trt.ILogger.__init__(self)
        self.lines: list[str] = []

    def log(self, severity: Any, message: str) -> None:
        if severity != trt.ILogger.VERBOSE:
            self.lines.append(f"[{'FEWI'[int(severity)]}] {message}")


@functools.cache
def _builder() -> tuple[Any, _Recorder]:
    """TensorRT keeps one logger for the whole process."""
    recorder = _Recorder()
    return trt.Builder(recorder), recorder


def build(
    path: Path,
    feed: Mapping[str, Any] | None = None,
    shapes: Mapping[str, Sequence[Any]] | None = None,
    workspace: int | None = None,
) -> Build:
    """Build with a profile that fits `feed` exactly, or with the min, opt and max in `shapes`, or with none."""
    builder, recorder = _builder()
    recorder.lines = []
    network = builder.create_network(0)
    parser = trt.OnnxParser(network, recorder)
    if not parser.parse_from_file(str(path)):
        errors = [_parser_error(parser.get_error(number)) for number in range(parser.num_errors)]
        return Build(path, "parse", "\n".join(recorder.lines), errors)
    config = builder.create_builder_config()
    if workspace is not None:
        config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, workspace)
    if feed is not None or shapes is not None:
        config.add_optimization_profile(_profile(builder, network, feed or {}, shapes or {}))
    built = builder.build_serialized_network(network, config) is not None
    return Build(path, None if built else "build", "\n".join(recorder.lines), [], workspace)


def _profile(builder: Any, network: Any, feed: Mapping[str, Any], shapes: Mapping[str, Sequence[Any]]) -> Any:
    profile = builder.create_optimization_profile()
    for tensor in map(network.get_input, range(network.num_inputs)):
        if tensor.name in shapes:
            profile.set_shape(tensor.name, *shapes[tensor.name])
        elif tensor.name in feed and tensor.is_shape_tensor:
            profile.set_shape_input(tensor.name, *[np.ravel(feed[tensor.name]).astype(int).tolist()] * 3)
        elif tensor.name in feed and -1 in tensor.shape:
            profile.set_shape(tensor.name, *[np.shape(feed[tensor.name])] * 3)
    return profile


def _parser_error(error: Any) -> ParserError:
    return ParserError(
        code=error.code().name,
        description=error.desc(),
        node_index=error.node(),
        node_name=error.node_name(),
        node_operator=error.node_operator(),
        function=error.func(),
    )
