"""Parses and builds in this process, since a worker for each of thousands of tiny models is slow.

It needs only NumPy and either TensorRT product, and runs on Python 3.8, as TensorRT 8.5 does.
"""

import functools
import importlib
import importlib.util
import os
import re
import signal

import numpy as np

trt = importlib.import_module("tensorrt" if importlib.util.find_spec("tensorrt") else "tensorrt_rtx")


class _Recorder(trt.ILogger):
    def __init__(self):
        trt.ILogger.__init__(self)
        self.lines, self.on_node = [], lambda name: None

    def log(self, severity, message):
        if severity != trt.ILogger.VERBOSE:
            self.lines.append(f"[{'FEWI'[int(severity)]}] {message}")
        elif node := re.search(r"[Pp]arsing node: (.*) \[\w+\]", message):
            self.on_node(node[1])


@functools.lru_cache(maxsize=None)
def _builder():
    """TensorRT keeps one logger for the whole process."""
    recorder = _Recorder()
    trt.init_libnvinfer_plugins(recorder, "")
    return trt.Builder(recorder), recorder


def raw_build(path, feed=None, shapes=None, workspace=None, parse_only=False):
    """Build with a profile that fits `feed` exactly, or with the min, opt and max in `shapes`, or with none."""
    builder, recorder = _builder()
    recorder.lines = []
    explicit_batch = getattr(trt.NetworkDefinitionCreationFlag, "EXPLICIT_BATCH", None)
    network = builder.create_network(0 if explicit_batch is None else 1 << int(explicit_batch))
    parser, failed_stage = trt.OnnxParser(network, recorder), None
    if not parser.parse_from_file(str(path)):
        failed_stage = "parse"
    elif not parse_only:
        config = builder.create_builder_config()
        if workspace is not None:
            config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, workspace)
        if feed is not None or shapes is not None:
            config.add_optimization_profile(_profile(builder, network, feed or {}, shapes or {}))
        if builder.build_serialized_network(network, config) is None:
            failed_stage = "build"
    errors = [_parser_error(parser.get_error(number)) for number in range(parser.num_errors)]
    return {"failed_stage": failed_stage, "log": "\n".join(recorder.lines), "parser_errors": errors}


def parser_crashes(paths):
    """Return the signal and the last node of each model that kills the parser. Forks spare the builder's slow start."""
    crashes, (_, recorder), paths = {}, _builder(), list(paths)
    while paths:
        reading, writing = os.pipe()
        if not (child := os.fork()):
            recorder.on_node = lambda name, pipe=writing: os.write(pipe, f" {name}\n".encode())
            for number, path in enumerate(paths):
                os.write(writing, f"{number}\n".encode())
                raw_build(path, parse_only=True)
            os._exit(0)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            lines = pipe.read().splitlines()
        if not (status := os.waitpid(child, 0)[1]):
            break
        number = int(next(line for line in reversed(lines) if line[0] != " "))
        node = lines[-1][1:] if lines[-1][0] == " " else None
        crashes[paths[number]] = {"signal": signal.Signals(os.WTERMSIG(status)).name, "node": node}
        paths = paths[number + 1 :]
    return crashes


def _profile(builder, network, feed, shapes):
    profile = builder.create_optimization_profile()
    for tensor in map(network.get_input, range(network.num_inputs)):
        if tensor.name in shapes:
            profile.set_shape(tensor.name, *shapes[tensor.name])
        elif tensor.name in feed and tensor.is_shape_tensor:
            profile.set_shape_input(tensor.name, *[np.ravel(feed[tensor.name]).astype(int).tolist()] * 3)
        elif tensor.name in feed and -1 in tensor.shape:
            profile.set_shape(tensor.name, *[np.shape(feed[tensor.name])] * 3)
    return profile


def _parser_error(error):
    return {
        "code": str(error.code()).rpartition(".")[2],
        "description": error.desc(),
        "node_index": error.node() if error.node() >= 0 else None,
        "function": error.func(),
        **{name: getattr(error, name)() for name in ("node_name", "node_operator") if hasattr(error, name)},
    }
