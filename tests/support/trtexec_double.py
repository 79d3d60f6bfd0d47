"""Stands in for trtexec, as its source reads at each release. ONNX Runtime does the computing.

Usage: trtexec_double.py VERSION FAULT [trtexec's options]. An input named `shape` counts as a shape tensor.
OPTIONS agrees with NVIDIA's own option parser at the releases that docs/measurements.md lists.
"""

import json
import os
import re
import signal
import sys
import time
from pathlib import Path

_ALWAYS = """onnx saveEngine loadEngine minShapes optShapes maxShapes shapes loadInputs noTF32 memPoolSize plugins
timingCacheFile useDLACore allowGPUFallback warmUp iterations duration exportTimes exportOutput useCudaGraph
profilingVerbosity separateProfileRun exportProfile exportLayerInfo"""
_NEVER = (99,)
# The first release that takes each option, and the first that no longer does.
OPTIONS = {
    option: span
    for options, span in [
        (_ALWAYS, ((8, 5), _NEVER)),
        ("buildOnly workspace explicitBatch", ((8, 5), (10, 0))),
        ("fp16 int8 precisionConstraints layerPrecisions layerOutputTypes", ((8, 5), (11, 0))),
        ("skipInference builderOptimizationLevel dumpRawBindingsToFile staticPlugins dynamicPlugins", ((8, 6), _NEVER)),
        ("bf16", ((10, 0), (11, 0))),
        ("stronglyTyped profile useProfile", ((10, 0), _NEVER)),
        ("decomposableAttentions", ((10, 14), _NEVER)),
        ("includeDataTransfers noCudaGraph", ((11, 0), _NEVER)),
    ]
    for option in options.split()
}


def accepts(version, option):
    first, end = OPTIONS.get(option, (_NEVER, _NEVER))
    return first <= version < end


class Failure(Exception):  # noqa: N818
    pass


def log(severity, text):
    stream = sys.stdout if severity == "I" else sys.stderr
    print(f"[01/02/2025-03:04:05] [{severity}] {text}", file=stream, flush=True)


class Trtexec:
    def __init__(self, version, fault, arguments):
        self.version, self.fault, self.arguments = version, fault, arguments
        self.options = dict(argument[2:].partition("=")[::2] for argument in arguments)
        starts = [at for at, argument in enumerate(arguments) if argument.startswith("--profile=")]
        self.profiles = [arguments[at + 1 : at + 4] for at in starts]

    def main(self):
        self.banner("RUNNING")
        if "help" in self.options:
            return 0
        try:
            for option in self.options:
                if not accepts(self.version, option):
                    raise Failure(f"Unknown option: --{option} ")
            self.build() if "onnx" in self.options else self.run()
        except Failure as failure:
            log("E", failure)
            self.banner("FAILED")
            return 1
        self.banner("PASSED")
        return 0

    def banner(self, word):
        major, minor, patch = self.version
        tag = f"[TensorRT v{major * (1000 if major < 10 else 10000) + minor * 100 + patch}]"
        tag += " [b23]" if self.version >= (10, 4) else ""
        print(f"&&&& {word} TensorRT.trtexec {tag} # trtexec {' '.join(self.arguments)}", flush=True)

    def pairs(self, option):
        return dict(pair.rpartition(":")[::2] for pair in self.options.get(option, "").split(",") if pair)

    def shapes(self, option):
        return {name: [int(size) for size in text.split("x")] for name, text in self.pairs(option).items()}

    def engine_type(self, port):
        narrowed = {"float64": "float32", "int64": "int32" if self.version < (9,) else "int64"}
        return narrowed.get(declared_type(port), declared_type(port))

    def build(self):
        session = self.parse()
        profile = [self.shapes(f"{point}Shapes") for point in ("min", "opt", "max")]
        dynamic = [port.name for port in session.get_inputs() if is_dynamic(port) or port.name == "shape"]
        if profile[0] and not dynamic:
            raise Failure("Static model does not take explicit shapes")
        for name in set(dynamic) - set(profile[0]):
            log("W", f"Dynamic dimensions required for input: {name}, but no shapes were provided. Automatically")
        if int(self.options.get("useDLACore", 0)) > 1:
            raise Failure(f"Cannot create DLA engine, {self.options['useDLACore']} not available")
        if self.fault.startswith("SIG"):
            os.kill(os.getpid(), signal.Signals[self.fault])
        if self.fault == "hang":
            log("I", f"pid {os.getpid()}")
            time.sleep(600)
        profiles = [
            [Trtexec(self.version, "", each).shapes(f"{point}Shapes") for point in ("min", "opt", "max")]
            for each in self.profiles
        ]
        engine = Path(self.options["saveEngine"])
        is_empty = self.fault.startswith("empty")
        engine.write_text(
            "" if is_empty else json.dumps({"model": self.options["onnx"], "profiles": profiles or [profile]})
        )
        log("I", f"Created engine with size: {engine.stat().st_size / 2**20:g} MiB")
        log("I", "Engine built in 0.5 sec.")
        if self.fault == "empty":
            log("E", "Assertion failure: false && Attempting to access an empty engine!")
            sys.exit(1)
        if cache := self.options.get("timingCacheFile"):
            log("I", f"Loaded {Path(cache).stat().st_size if Path(cache).exists() else 0} bytes of timing cache")
            with Path(cache).open("a") as file:
                file.write("timings")

    def parse(self):
        log("I", "Start parsing network model")
        try:
            session = open_model(self.options["onnx"])
        except Exception:
            session = None
            log("E", "Failed to parse onnx file")
        log("I", f"{'Finished' if self.version >= (8, 6) else 'Finish'} parsing network model")
        if session is None:
            raise Failure("Parsing model failed")
        return session

    def run(self):
        if self.fault == "crashes-once" and not (mark := Path(os.environ["TMPDIR"], "crashed")).exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGSEGV)
        if self.fault == "unloadable":
            raise Failure("Engine deserialization failed")
        engine = json.loads(Path(self.options["loadEngine"]).read_text())
        session = open_model(engine["model"])
        if self.version >= (10,):
            log("I", "Created execution context with device memory size: 1.5 MiB")
        inputs = {
            port.name: self.load_input(port, engine["profiles"][int(self.options.get("useProfile", 0))])
            for port in session.get_inputs()
        }
        log("I", "Starting inference")
        ports = session.get_outputs()
        outputs = {p.name: v.astype(self.engine_type(p)) for p, v in zip(ports, session.run(None, inputs), strict=True)}
        if self.fault == "negates":
            outputs = {name: -values for name, values in outputs.items()}
        if self.fault == "silent":
            return
        if self.fault == "drifts" and int(self.options["iterations"]) > 1:
            outputs = {name: values + 100 for name, values in outputs.items()}
        if file := self.options.get("exportTimes"):
            run = {"startEnqMs": 50, "h2dMs": 1, "computeMs": 0.25, "d2hMs": 1, "latencyMs": 2.25}
            Path(file).write_text(json.dumps([run] * int(self.options["iterations"])))
        if file := self.options.get("exportProfile"):
            import onnx

            nodes = [node.name for node in onnx.load(engine["model"]).graph.node]
            layers = [{"Name": f"layer {n}", "Metadata": f"[ONNX Layer: {name}]"} for n, name in enumerate(nodes)]
            Path(self.options["exportLayerInfo"]).write_text(json.dumps({"Layers": layers}))
            times = [{"name": layer["Name"], "medianMs": 0.25 / len(layers)} for layer in layers]
            Path(file).write_text(json.dumps([{"count": 20}, *times]))
        if file := self.options.get("exportOutput"):
            Path(file).write_bytes(exported(outputs, self.version))
        if "dumpRawBindingsToFile" in self.options:
            for name, values in outputs.items():
                self.dump_raw(name, values)

    def load_input(self, port, profile):
        import numpy as np  # not at the top, so that --help is quick

        declared = declared_type(port)
        shape = self.shapes("shapes").get(port.name)
        if port.name == "shape":
            stored = np.array(shape, np.int64 if self.version >= (10, 12) else np.int32)
            shape = stored.view(self.engine_type(port)).tolist() if self.version < (10, 12) else stored.tolist()
        if shape and not np.all(np.clip(shape, profile[0][port.name], profile[2][port.name]) == shape):
            raise Failure("Inference set up failed")
        if port.name == "shape":
            return np.array(shape, declared)
        shape = shape or [size if isinstance(size, int) else 1 for size in port.shape]
        dtype, count = np.dtype(self.engine_type(port)), int(np.prod(shape))
        content, size = Path(self.pairs("loadInputs")[port.name]).read_bytes(), count * dtype.itemsize
        if len(content) < size or (self.version >= (10,) and len(content) not in (size, 2 * size)):
            raise Failure("Uncaught exception detected: Unexpected file size for input file")
        return np.frombuffer(content, dtype, count).reshape(shape).astype(declared)

    def dump_raw(self, name, values):
        dtype, dimensions = values.dtype.name.replace("float", "fp"), ".".join(map(str, values.shape))
        file = f"{re.sub(r'[^A-Za-z0-9._,-]', '_', name)}.output.{dimensions}.{dtype}.raw"
        described = f"{name} (with datatype {dtype} and dimensions {dimensions})"
        log("I", f"Writing file for output binding {described} to {file}")
        copying = {"includeDataTransfers", "exportOutput"}
        is_copied = self.version < (11,) or not copying.isdisjoint(self.options)
        content = values.tobytes() if is_copied else bytes(values.nbytes)
        Path(file).write_bytes(b"" if self.fault == "size-from-data" else content)


def exported(outputs, version=(8, 5)):
    """Return the file of --exportOutput, written as a C++ stream does."""

    def spell(value):
        if value.dtype.name == "uint8" and version < (10, 16):
            return bytes([value])
        return b"%g" % value if value.dtype.kind == "f" else b"%d" % value

    blocks = [
        b'{ "name" : "%s"\n  , "dimensions" : "%s"\n  , "values" : [ %s ]\n  }\n'
        % (name.encode(), "x".join(map(str, values.shape)).encode(), b", ".join(map(spell, values.flat)))
        for name, values in outputs.items()
    ]
    return b"[\n  " + b", ".join(blocks) + b"]\n"


def declared_type(port):
    name = port.type.removeprefix("tensor(").removesuffix(")")
    return {"float": "float32", "double": "float64"}.get(name, name)


def is_dynamic(port):
    return not all(isinstance(size, int) for size in port.shape)


def open_model(path):
    import onnxruntime

    return onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])


def install(folder, version, fault="none"):
    """Put a `trtexec` in the folder, and return its path."""
    program = folder / "trtexec"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -I "{__file__}" {version} {fault} "$@"\n')
    program.chmod(0o755)
    return program


if __name__ == "__main__":
    sys.exit(Trtexec(tuple(map(int, sys.argv[1].split("."))), sys.argv[2], sys.argv[3:]).main())
