"""Shows that TensorRT-RTX's FP32 ResNet-50 is unstable by itself: no trtbot worker, no Polygraphy, an idle GPU.

Usage: python benchmarks/kernel_race.py
Needs a GPU, PyTorch and timm. Run it again with CUDA_LAUNCH_BLOCKING=1, which keeps kernels from overlapping.
"""

import ctypes
import tempfile

import numpy as np
import onnxruntime
import tensorrt_rtx as trt
from exported_models import export_healthy

from trtbot.worker.system.cuda_driver import call, fetch

RUNS = 1000
image = np.random.default_rng(0).standard_normal((1, 3, 224, 224), np.float32)
logger = trt.Logger(trt.Logger.ERROR)

with tempfile.TemporaryDirectory() as folder:
    path = str(export_healthy("resnet50", folder))
    (expected,) = onnxruntime.InferenceSession(path).run(None, {"input": image})
    builder = trt.Builder(logger)
    network = builder.create_network(0)
    parser = trt.OnnxParser(network, logger)
    assert parser.parse_from_file(path)
    serialized = builder.build_serialized_network(network, builder.create_builder_config())

runtime = trt.Runtime(logger)
engine = runtime.deserialize_cuda_engine(serialized)
context = engine.create_execution_context()
stream = fetch("cuStreamCreate", ctypes.c_void_p, 0)
on_device = {}
for name, array in (("input", image), ("output", expected)):
    on_device[name] = fetch("cuMemAlloc_v2", ctypes.c_uint64, ctypes.c_size_t(array.nbytes))
    context.set_tensor_address(name, on_device[name].value)
call("cuMemcpyHtoD_v2", on_device["input"], ctypes.c_void_p(image.ctypes.data), ctypes.c_size_t(image.nbytes))
call("cuCtxSynchronize")


def error_of_one_run():
    output = np.empty_like(expected)
    assert context.execute_async_v3(stream.value)
    call("cuCtxSynchronize")
    call("cuMemcpyDtoH_v2", ctypes.c_void_p(output.ctypes.data), on_device["output"], ctypes.c_size_t(output.nbytes))
    return np.linalg.norm(output.astype(np.float64) - expected) / np.linalg.norm(expected)


first, *later = (error_of_one_run() for _ in range(1 + RUNS))
print(f"TensorRT-RTX {trt.__version__}: the first run's error against ONNX Runtime is {first:.2g}.")
print(
    f"{sum(error != first for error in later)} of the next {RUNS} differ; their median error is {np.median(later):.2g}."
)
