"""Runs each job that `zoo.py` failed again with Polygraphy alone, to show whether the failure is real. Needs a GPU.

Usage: python benchmarks/zoo_confirm.py FOLDER REPORT.json
FP16 comes from ONNX Runtime's converter, so nothing of trtbot's takes part.
"""

import json
import multiprocessing
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnxruntime.transformers.float16 import convert_float_to_float16

RUNS = 100


def made_up_input(port, shapes, point):
    shape, chance = shapes[port.name][point] if port.name in shapes else port.shape, np.random.default_rng(0)
    if "float" in port.type:
        return chance.standard_normal(shape).astype(np.float32)
    return np.ones(shape, np.int64) if "mask" in port.name else chance.integers(5, 100, shape)


def confirm(path, result):
    from polygraphy.backend import trt

    model, profile = onnx.load(path), trt.Profile()
    if result["precision"] == "fp16" and result["stage"] == "compare":
        model = convert_float_to_float16(model, keep_io_types=True)
    for name, shapes in result["shapes"].items():
        profile.add(name, *shapes)
    network = trt.NetworkFromOnnxBytes(model.SerializeToString(), strongly_typed=True)
    with trt.TrtRunner(trt.EngineFromNetwork(network, trt.CreateConfig(profiles=[profile]))) as runner:
        reference = onnxruntime.InferenceSession(path)
        for point, label in enumerate(("min", "opt", "max")):
            inputs = {port.name: made_up_input(port, result["shapes"], point) for port in reference.get_inputs()}
            name = reference.get_outputs()[0].name
            [right] = reference.run([name], inputs)
            errors = [np.linalg.norm(runner.infer(inputs)[name] - right) / np.linalg.norm(right) for _ in range(RUNS)]
            print(f"At {label}, {RUNS} runs are off by {min(errors):.3g} to {max(errors):.3g}", flush=True)


def main(folder, report):
    for result in json.loads(Path(report).read_text())["results"]:
        if result["status"] != "passed":
            print(f"== {result['model']} in {result['precision']}: {result['status']} at {result['stage']}", flush=True)
            process = multiprocessing.Process(target=confirm, args=(Path(folder, result["model"]), result))
            process.start()
            process.join()
            print(f"== exit status {process.exitcode}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
