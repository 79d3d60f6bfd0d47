"""The same error has different causes, and the same cause different fixes, depending on the rest of the log."""

import io

import pytest

from trtbot.diagnosis.context import FailureContext
from trtbot.diagnosis.diagnose import diagnose
from trtbot.diagnosis.signatures.database import built_in_signatures

NO_KERNEL = "[E] Error[10]: Error Code 10: Internal Error (Could not find any implementation for node /body/Conv.)"
NO_WORKSPACE = "[E] Error[4]: Could not find any implementation for node /body/Conv due to insufficient workspace."
EMPTY_ENGINE = """[I] Created engine with size: 0 MiB
[I] Engine built in 9.1 sec.
[E] Assertion failure: false && "Attempting to access an empty engine!\""""


def banner(version, flags=""):
    return f"&&&& RUNNING TensorRT.trtexec [TensorRT v{version}] # trtexec --onnx=m.onnx {flags}"


def diagnoses(*lines):
    return diagnose(io.BytesIO("\n".join(lines).encode()), FailureContext(), built_in_signatures()).diagnoses


def advice(*lines):
    return " ".join(f"{fix.summary} {fix.command}" for fix in diagnoses(*lines)[0].fixes)


@pytest.mark.parametrize(
    ("other_line", "category"),
    [
        ("[I] Finished parsing network model.", "no-kernel"),
        (
            "[E] Error Code 1: Cuda Runtime (no kernel image is available for execution on the device)",
            "gpu-unsupported",
        ),
        ("[W] [TRT] Requested amount of GPU memory (8000000000 bytes) could not be allocated.", "out-of-memory"),
        ("[W] [TRT] Skipping tactic 0 due to insufficient memory on requested size of 4096 detected.", "workspace"),
        ("[E] Skipping tactic 0x0 due to exception MyelinCheckException: a.cpp:1: CHECK(x) failed.", "compiler-bug"),
        (
            "[E] Skipping tactic 0x0 due to exception the provided PTX was compiled with an unsupported toolchain.",
            "installation",
        ),
    ],
)
@pytest.mark.parametrize("cause_comes_first", [True, False])
def test_a_missing_implementation_is_blamed_on_its_cause(other_line, category, cause_comes_first):
    lines = (other_line, NO_KERNEL) if cause_comes_first else (NO_KERNEL, other_line)
    assert [diagnosis.category for diagnosis in diagnoses(*lines)] == [category]


@pytest.mark.parametrize(
    ("version", "size", "expected"),
    [
        ("100300", "8192MiB", "workspace-suffix-read-as-bytes"),
        ("110100", "512MB", "workspace-suffix-read-as-bytes"),
        ("100300", "8GiB", "workspace-gigabyte-suffix-read-as-bytes"),
        ("8602", "8G", "workspace-suffix-ignored"),
        ("8602", "8192MiB", "workspace-too-small"),
        ("100300", "8192M", "workspace-too-small"),
        ("100300", "8G", "workspace-too-small"),
    ],
)
def test_a_size_suffix_is_blamed_only_where_trtexec_misreads_it(version, size, expected):
    assert diagnoses(banner(version, f"--memPoolSize=workspace:{size}"), NO_WORKSPACE)[0].signature == expected


def test_a_misread_suffix_gets_the_corrected_flag_and_not_a_larger_size():
    text = advice(banner("100300", "--memPoolSize=workspace:6000MiB"), NO_WORKSPACE)
    assert "`--memPoolSize=workspace:6000`" in text
    assert "ncrease" not in text


@pytest.mark.parametrize(
    ("line", "setting"),
    [
        (banner("8201"), "--workspace=4096"),
        (banner("100700"), "--memPoolSize=workspace:4096"),
        ("TensorRT EP failed to create engine from network.", "trt_max_workspace_size"),
        ("NvDsInferContext[UID 1]: build engine file failed", "`workspace-size`"),
    ],
)
def test_the_workspace_is_raised_with_the_setting_of_the_tool_in_use(line, setting):
    assert setting in advice(line, NO_WORKSPACE)


@pytest.mark.parametrize(("sm", "release"), [("52", "8.5"), ("61", "8.6"), ("70", "10.4"), ("120", "10.8")])
def test_an_unsupported_gpu_gets_the_release_that_supports_it(sm, release):
    (diagnosis,) = diagnoses(f"[E] Target GPU SM {sm} is not supported by this TensorRT release.")
    assert f"TensorRT {release} or" in diagnosis.fixes[0].summary


@pytest.mark.parametrize(
    "error",
    [
        "[TRT] [W] CUDA initialization failure with error: 35.\nTypeError: factory function returned nullptr",
        "ModuleNotFoundError: No module named 'tensorrt'",
        "ImportError: libnvinfer.so.8: cannot open shared object file",
    ],
)
def test_a_jetson_is_sent_to_jetpack_and_not_to_pip(error):
    text = advice("[I] Selected Device: Orin", error)
    assert "JetPack" in text
    assert "tensorrt-cu12" not in text


def test_a_failed_kernel_is_blamed_on_a_second_gpu_only_after_an_earlier_build():
    failure = "[E] Skipping tactic 0x1 due to exception Cask Pooling Runner Execute Failure"
    earlier = "[I] Engine generation completed in 2 seconds."
    assert diagnoses(earlier, failure, NO_KERNEL)[0].signature == "second-gpu-in-process"
    assert diagnoses(failure, NO_KERNEL)[0].signature == "no-kernel"
    assert diagnoses(banner("101303"), earlier, failure, NO_KERNEL)[0].signature == "no-kernel"


def test_an_empty_engine_yields_to_the_error_that_emptied_it():
    assert diagnoses(EMPTY_ENGINE)[0].signature == "empty-engine"
    assert [diagnosis.signature for diagnosis in diagnoses(NO_WORKSPACE, EMPTY_ENGINE)] == ["workspace-too-small"]


def test_memory_errors_that_the_build_survived_are_no_diagnosis():
    assert not diagnoses(
        "[E] Error[2]: [virtualMemoryBuffer.cpp::resizePhysical::140] Error Code 2: OutOfMemory",
        "[W] [TRT] Skipping tactic 3 due to insufficient memory on requested size of 9000000000 detected.",
        "[I] Engine built in 80 sec.",
    )


def test_tensorflow_looking_for_tensorrt_is_not_a_broken_installation():
    missing = "libnvinfer.so.7: cannot open shared object file: No such file or directory"
    lookup = f"W tensorflow/dso_loader.cc:64] Could not load dynamic library 'libnvinfer.so.7'; dlerror: {missing}"
    assert [diagnosis.category for diagnosis in diagnoses(lookup, NO_KERNEL)] == ["no-kernel"]
    assert diagnoses(lookup, f"ImportError: {missing}")[0].signature == "tensorrt-library-missing"


def test_kernels_skipped_for_memory_do_not_hide_a_stated_cause():
    skipped = "[W] [TRT] Tactic Device request: 4000MB Available: 2000MB. Device memory is insufficient to use tactic."
    stated = "[E] No low-precision conv kernel available for this strongly-typed Conv/ConvTranspose."
    assert diagnoses(skipped, NO_KERNEL)[0].category == "out-of-memory"
    assert diagnoses(skipped, stated, NO_KERNEL)[0].category == "no-kernel"


def test_a_fault_in_trtexec_is_not_blamed_on_buffers_that_it_sized_itself():
    fault = "[E] IExecutionContext::enqueueV3: Error Code 1: Cuda Runtime (an illegal memory access was encountered)"
    assert "Allocate a device buffer" in advice(fault)
    assert "--loadInputs" in diagnoses(banner("100700"), fault)[0].fixes[0].summary


def test_marking_every_output_is_the_first_thing_to_undo():
    failure = "[E] 2: [graph.h::at::16] Error Code 2: Internal Error (Assertion index < size failed. )"
    command = "[I] RUNNING | Command: polygraphy run m.onnx --trt --trt-outputs mark all"
    assert "mark all" in diagnoses(command, failure)[0].fixes[0].summary
    assert "mark all" not in advice(failure)


@pytest.mark.parametrize(("line", "expected"), [("段错误 (核心已转储)", "crash"), ("已杀死", "killed-for-memory")])
def test_a_shell_may_report_the_signal_in_chinese(line, expected):
    assert diagnoses("Building engine", line)[0].signature == expected


def test_a_layer_that_fell_back_from_the_dla_is_not_blamed_for_another_failure():
    fell_back = "[W] [TRT] Splitting DLA subgraph at: /a/Reshape because DLA validation failed for this layer."
    assert [diagnosis.category for diagnosis in diagnoses(fell_back, NO_WORKSPACE)] == ["workspace"]
