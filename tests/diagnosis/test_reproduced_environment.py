"""Misuses the real TensorRT-RTX, and checks that what it prints gets the right diagnosis."""

import io
import subprocess
import sys

import pytest

from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.diagnose import diagnose
from trtbot.diagnosis.signatures.database import built_in_signatures

PRELUDE = """
import tensorrt_rtx as trt

logger = trt.Logger(trt.Logger.WARNING)
builder = trt.Builder(logger)
config = builder.create_builder_config()
network = builder.create_network(0)

def define(dtype=trt.float32):
    x = network.add_input("x", dtype, (512, 512))
    plain = trt.MatrixOperation.NONE
    scores = network.add_matrix_multiply(x, plain, x, plain).get_output(0)
    weights = network.add_softmax(scores).get_output(0)
    network.mark_output(network.add_matrix_multiply(weights, plain, x, plain).get_output(0))

def build(dtype=trt.float32):
    define(dtype)
    plan = builder.build_serialized_network(network, config)
    return plan and bytes(plan)

def load(plan):
    trt.Runtime(logger).deserialize_cuda_engine(plan)

def target(capability):
    config.num_compute_capabilities = 1
    config.set_compute_capability(capability, 0)

def parse(graph):
    import onnx.parser
    model = onnx.parser.parse_model('<ir_version: 10, opset_import: ["": 21]> model ' + graph)
    return trt.OnnxParser(network, logger).parse(model.SerializeToString())
"""
SHAPE_FROM_DATA = "(float[4] x) => (float[?] y) { top = ReduceMax(x) size = Cast<to=7>(top) y = Reshape(x, size) }"

FAILURES = [
    ("workspace-too-small", "config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, 0); build()"),
    ("workspace-too-small", "config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, 1024); build()"),
    ("type-needs-newer-gpu", "target(trt.ComputeCapability.SM75); build(trt.bfloat16)"),
    ("tensorrt-library-missing", "config.set_flag(trt.BuilderFlag.VERSION_COMPATIBLE); build()"),
    ("shape-analyzer-assertion", f"parse({SHAPE_FROM_DATA!r})"),
    ("engine-empty", "load(b'')"),
    ("engine-header-unknown", "load(b'{\"names\": []}' * 10 + build())"),
    ("engine-truncated", "load(build()[:1000])"),
    ("engine-damaged", "plan = bytearray(build()); plan[12] ^= 1; load(plan)"),
    ("dla-core-unavailable", "config.set_memory_pool_limit(trt.MemoryPoolType.DLA_MANAGED_SRAM, 2**20)"),
    ("precision-flag-removed", "config.set_flag(trt.BuilderFlag.FP16)"),
    ("precision-flag-removed", "define(); network.get_layer(0).precision = trt.float16"),
    ("workspace-setting-removed", "config.max_workspace_size = 2**30"),
    ("build-call-removed", "builder.build_engine(network, config)"),
    ("binding-api-removed", "trt.ICudaEngine.get_binding_shape"),
    ("explicit-batch-removed", "trt.NetworkDefinitionCreationFlag.EXPLICIT_BATCH"),
    ("api-of-another-release", "network.add_fully_connected"),
    ("rtx-target-not-declared", "config.set_compute_capability(trt.ComputeCapability.SM75, 0)"),
    ("network-has-no-output", "builder.build_serialized_network(network, config)"),
    ("arguments-rejected", "builder.build_serialized_network(network)"),
    ("call-rejected", "config.set_flag(trt.BuilderFlag.EXCLUDE_LEAN_RUNTIME)"),
]
WARNINGS = [
    ("input-unused", "network.add_input('spare', trt.float32, (1,)); assert build()"),
    ("logger-ignored", "trt.Builder(trt.Logger()); assert build()"),
]
SIGNATURES = {signature.id: signature for signature in built_in_signatures()}


def diagnose_script(script):
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120
    )
    return diagnose(io.BytesIO(done.stdout), FailureContext(), list(SIGNATURES.values()))


@pytest.mark.parametrize(("expected", "script"), FAILURES, ids=[expected for expected, _ in FAILURES])
def test_a_real_failure_gets_its_cause_alone(expected, script):
    assert [diagnosis.signature for diagnosis in diagnose_script(script).diagnoses] == [expected]
    assert SIGNATURES[expected].reproduced


@pytest.mark.parametrize(("expected", "script"), WARNINGS, ids=[expected for expected, _ in WARNINGS])
def test_a_real_warning_is_only_a_note(expected, script):
    findings = diagnose_script(script)
    assert findings.diagnoses == []
    assert findings.notes == [SIGNATURES[expected].summary]
    assert SIGNATURES[expected].reproduced


def test_a_call_that_needs_the_gpu_blames_the_installation():
    # Which of the two depends on whether the machine has a driver; the tests hide its GPU.
    (diagnosis,) = diagnose_script("target(trt.ComputeCapability.CURRENT); build()").diagnoses
    assert diagnosis.signature in ("driver-too-old", "no-gpu-visible")


def test_the_missing_gpu_is_only_a_note_after_another_error():
    assert SIGNATURES["no-driver-for-rtx"].summary in diagnose_script("load(b'')").notes
