"""Times a cold check on classic TensorRT, and one of a retrained model, beside `polygraphy run`. Needs a GPU.

Usage: python benchmarks/classic_speed.py MODEL PYTHON [PRECISION]...
PYTHON has TensorRT, Polygraphy and ONNX Runtime. The model has no dynamic shapes. Nothing else should be running.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import onnx
from speed import check, show


def retrain(path):
    model, chance = onnx.load(path), np.random.default_rng(0)
    for weight in model.graph.initializer:
        if (values := onnx.numpy_helper.to_array(weight)).dtype == np.float32:
            values = (values * chance.normal(1, 0.02, values.shape)).astype(np.float32)
            weight.CopyFrom(onnx.numpy_helper.from_array(values, weight.name))
    onnx.save(model, path)


def by_hand(python, path, precision):
    """TF32 is on for both sides, as it is in trtexec."""
    program = "import sys; from polygraphy.tools._main import main; sys.exit(main())"
    options = ["--trt", "--onnxrt", "--tf32", *(["--fp16"] if precision == "fp16" else [])]
    environment, started = os.environ | {"PYTHONPATH": ""}, time.monotonic()
    command = [python, "-c", program, "run", path, *options]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert "Accuracy Comparison" in done.stdout, done.stdout + done.stderr
    return time.monotonic() - started


def main(model, python, *precisions):
    precisions = precisions or ("fp32", "fp16")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        onnx.save(onnx.load(model), path := folder / "model.onnx")
        (folder / "trtbot.yml").write_text(f"targets: {{classic: {{python: {python}}}}}")
        options = [word for precision in precisions for word in ("--precision", precision)]
        theirs = sum(by_hand(python, path, precision) for precision in precisions)
        show("Cold", check(folder, *options, stage="compare"), theirs)
        retrain(path)
        show("Retrained", check(folder, *options, stage="compare", keep_cache=True), theirs)


if __name__ == "__main__":
    main(*sys.argv[1:])
