"""The messages between trtbot and a worker.

trtbot may send `{"probe": Setup}`, answered by `{"trouble": why}` or by one `Probe` with the worker's `variables`, and
then `{"build": BuildRequest}`. The answer to that is a stream of fields of `WorkerReport`, each as soon as
it is known, so that a crash loses nothing.
`{"waiting": true}` and `false` bracket the wait for the GPU, which does not count against the timeout.
"""

from __future__ import annotations

from typing import Any, Protocol, TypedDict

from .channel import Channel

EMPTY_ENGINE = "Created engine with size: 0 MiB"  # in trtexec's words, which the diagnosis knows


class Setup(TypedDict):
    backend: str
    trtexec: str | None  # its path on the target, where the target names one


class Probe(TypedDict):
    environment: dict[str, Any]  # fields of `trtbot.results.Environment`
    capabilities: dict[str, Any]  # fields of `trtbot.runner.worker_report.Capabilities`


class FeedFiles(TypedDict):
    label: str
    files: dict[str, str]  # a .npy file for each input
    is_opt: bool
    profile: int


class BuildRequest(TypedDict):
    setup: Setup
    model: str
    folder: str  # outputs go here, and the outcome names them relative to it
    flags: list[str]  # precision flags: FP16, BF16, INT8
    strongly_typed: bool
    keep_fp32: list[str]  # node names; only with precision flags, since a typed graph already says so
    builder: dict[str, Any]  # the fields of `trtbot.config.BuilderSettings` that are not at their defaults
    dla_core: int | None
    profile: dict[str, list[list[int]]]  # min, opt and max of each dynamic input
    more_profiles: list[dict[str, list[list[int]]]]
    input_types: dict[str, str]  # NumPy's names, as `model` declares them; a feed's files may have other types
    output_types: dict[str, str]
    feeds: list[FeedFiles]
    calibration: list[str]  # labels of the feeds that INT8 is calibrated on
    calibration_cache: str | None  # used in place of them
    plugins: list[str]
    timing_cache: str | None  # read if it exists, and written after the build
    engine_file: str | None  # where to keep the engine, if anywhere
    traces_parser: bool  # say which node is being parsed, so that a crash can be placed
    run: bool
    times_layers: bool
    capture_graph: bool  # whether timing may use a CUDA graph
    gpu_uuid: str | None  # the GPU to hold while using it


class Backend(Protocol):
    """A way to drive TensorRT. Each is a module."""

    def probe(self, setup: Setup) -> Probe: ...

    def get_ready(self) -> None: ...

    def execute(self, request: BuildRequest, channel: Channel) -> None: ...


class StageFailed(Exception):  # noqa: N818
    """TensorRT refused, and has said why in the log."""


class CannotApply(Exception):  # noqa: N818
    """A builder setting cannot be applied as it was given. The message says why, and the build goes on."""


class MachineError(Exception):
    """The machine or its set-up is at fault, and not the model. The message is for the user."""


def no_dla_core(request: BuildRequest) -> MachineError:
    return MachineError(
        f"TensorRT finds no DLA core {request['dla_core']} here: the board has none, or this release does not "
        "support DLA. Change or remove the target's `dla_core`."
    )
