# The driver and the GPU. Libraries and packages have files of their own.
- id: driver-too-old
  category: installation
  confidence: high
  match:
    - 'CUDA initialization failure with error:? 35\b'
    # With no driver, TensorRT-RTX still builds, and logs this from catchCudaError after any unrelated error.
    - '^(?!.*catchCudaError).*CUDA driver version is insufficient for CUDA runtime version'
    - 'cudaErrorInsufficientDriver'
    - 'CUDA Error: 35\. To figure out'
    - 'API call is not supported in the installed CUDA driver'
  explains: &start-up [cuda-not-started, builder-not-created]
  warning_is_enough: true
  summary: CUDA cannot start, because the NVIDIA driver is missing or older than this TensorRT's CUDA version.
  explanation: >-
    CUDA 12 needs driver 525 or later, and CUDA 13 needs 580. A plain `pip install tensorrt` takes the build for the
    newest CUDA. A container that was given no GPU has no driver, and reports the same error.
  fixes:
    - when: {jetson: true}
      summary: >-
        Use JetPack's own TensorRT and CUDA in place of pip's, and start containers with `--runtime nvidia` from an image
        that matches the host's L4T version.
    - when: {jetson: false}
      summary: >-
        Upgrade the NVIDIA driver, or install the TensorRT build for the CUDA version that `nvidia-smi` shows, such as
        `tensorrt-cu12` or `tensorrt-cu11`.
    - &container In a container, install the NVIDIA Container Toolkit and run with `--gpus all` (`--runtime nvidia` on a Jetson).
  source: https://github.com/NVIDIA/TensorRT/issues/2913
  reproduced: true
  examples:
    - |
      [TRT] [W] CUDA initialization failure with error: 35. Please check your CUDA installation
      TypeError: pybind11::init(): factory function returned nullptr
    - "Cuda failure: CUDA driver version is insufficient for CUDA runtime version"

- id: no-gpu-visible
  category: installation
  confidence: high
  match:
    - 'CUDA initialization failure with error:? 10[01]\b'
    - '^(?!.*catchCudaError).*no CUDA-capable device is detected'
    - 'CUDA_ERROR_NO_DEVICE'
    - 'cudaErrorNoDevice'
    - 'CUDA Error: 100\. To figure out'
    - 'No CUDA GPUs are available'
    - 'Found no NVIDIA driver on your system'
    - 'could not select device driver .{0,20} with capabilities'
  explains: *start-up
  warning_is_enough: true
  summary: CUDA sees no GPU.
  explanation: Classic TensorRT needs a GPU even to build, because it times its kernels.
  fixes:
    - Check that `nvidia-smi` lists a GPU, that the driver is loaded, and that `CUDA_VISIBLE_DEVICES` does not hide it.
    - *container
    - Build engines when the container runs, because `docker build` has no GPU.
  source: &errors https://docs.nvidia.com/deeplearning/tensorrt/latest/reference/troubleshooting-error-messages.html
  examples:
    - "[TRT] [E] createInferBuilder: Error Code 6: API Usage Error (CUDA initialization failure with error: 100.)"

- id: driver-library-missing
  category: installation
  confidence: high
  match:
    - 'libcuda\.so[.\d]{0,4}: (?:cannot open shared object|file too short)'
    - 'Cannot load CUDA driver library'
    - 'CUDA driver is a stub library'
    - 'CUDA initialization failure with error:? 34\b'
  when:
    not_log: 'dlerror: libcuda'
  explains: *start-up
  summary: The NVIDIA driver's library, libcuda, is missing or is only the toolkit's stub.
  explanation: libcuda comes with the driver and not with CUDA or TensorRT. The container runtime mounts it from the host.
  fixes:
    - *container
    - Install the NVIDIA driver, and take any `stubs` folder out of LD_LIBRARY_PATH.
  source: *errors
  examples:
    - "ImportError: libcuda.so.1: cannot open shared object file: No such file or directory"

- id: driver-mismatch
  category: installation
  confidence: high
  match:
    - 'CUDA initialization failure with error:? 80[34]\b'
    - 'forward compatibility was attempted on non supported HW'
    - 'unsupported display driver / cuda driver combination'
    - 'Driver/library version mismatch'
  explains: *start-up
  warning_is_enough: true
  summary: The driver's kernel module and its libraries are of different versions.
  explanation: >-
    This follows a driver update without a reboot, or a container whose `cuda-compat` libraries do not suit the host.
  fixes:
    - Reboot, so that the updated driver is loaded.
    - Upgrade the host's driver to what the container's CUDA needs, or remove `cuda-compat` from the image.
  source: *errors
  examples:
    - "[TRT] [E] 6: Error Code 6: Internal Error (CUDA initialization failure with error: 804.)"

- id: driver-cannot-compile-ptx
  category: installation
  confidence: high
  rank: root
  match:
    - 'PTX was compiled with an unsupported toolchain'
    - 'CUDA initialization failure with error:? 222\b'
    - 'CUDA error 222\b'
    - 'CUDA_ERROR_UNSUPPORTED_PTX_VERSION'
  explains: [cuda-not-started, no-kernel, compiler-bug, runtime]
  summary: The driver is older than the CUDA toolkit that produced the kernels.
  explanation: The driver compiles PTX when it is loaded, and refuses any from a newer toolkit than its own.
  fixes:
    - when: {jetson: false}
      summary: Upgrade the NVIDIA driver.
    - Use TensorRT, NVRTC and plugins built for a CUDA version no newer than the driver's.
  source: https://github.com/triton-inference-server/server/issues/2193
  examples:
    - "[E] [TRT] 1: Error Code 1: Cuda Runtime (the provided PTX was compiled with an unsupported toolchain.)"

- id: cuda-after-fork
  category: installation
  match:
    - 'CUDA initialization failure with error:? 3\b'
    - 'Cuda Runtime \(.{0,120}initialization error'
    - 'Cuda Error in \S{1,80}: 3 \(initialization error'
    - 'Cannot re-initialize CUDA in forked subprocess'
  explains: *start-up
  warning_is_enough: true
  summary: CUDA could not be initialized in this process.
  explanation: A forked child cannot use CUDA once its parent has. Otherwise, the driver and CUDA do not match.
  fixes:
    - Start worker processes with `spawn` in place of `fork`, and load the engine inside each worker.
    - Check the driver with `nvidia-smi`, and install the TensorRT build for its CUDA version.
  source: https://github.com/GeekAlexis/FastMOT/issues/45
  examples:
    - "[TensorRT] ERROR: CUDA initialization failure with error 3. Please check your CUDA installation"

- id: cuda-not-started
  category: installation
  rank: symptom
  match:
    - 'CUDA initialization failure(?: with error:? (?P<code>\d+))?'
    - 'cuInit failed'
    - '^Cuda failure.{0,120}: (?:unknown error|initialization error|invalid device ordinal)'
    - 'CUDA-capable devices?(?:\(s\) is/)? ?are busy or unavailable'
    - 'system not yet initialized'
  warning_is_enough: true
  summary: "CUDA could not start (error {code|unknown})."
  explanation: The driver or the GPU is at fault, and the model was never looked at.
  fixes:
    - >-
      Check the driver with `nvidia-smi`. Reboot or reload `nvidia_uvm` after a suspend or an update, and reinstall the
      driver if that does not help.
    - Install the TensorRT build that matches the driver's CUDA version, and give a container the GPU with `--gpus all`.
  source: *errors
  examples:
    - "[TRT] [E] createInferRuntime: Error Code 6: API Usage Error (CUDA initialization failure with error: 999)"

- id: builder-not-created
  category: installation
  confidence: low
  rank: fallback
  match:
    - 'factory function returned nullptr'
    - 'Builder creation failed'
  summary: TensorRT could not create its builder or runtime.
  explanation: This happens before any model is read, when CUDA cannot start or one of TensorRT's libraries cannot load.
  fixes:
    - Check `nvidia-smi`, and install the TensorRT build for the driver's CUDA version, or upgrade the driver.
    - use: one-tensorrt
  source: https://github.com/NVIDIA/TensorRT/issues/308
  examples:
    - "TypeError: pybind11::init(): factory function returned nullptr"

- id: refit-needs-gpu
  category: installation
  confidence: high
  rank: root
  match: 'graph_jit\.cpp:\d+: CHECK\(status == CUDA_SUCCESS\) failed'
  when:
    log: '\b(?:REFIT|STRIP_PLAN)\b'
  explains: [compiler-bug]
  summary: TensorRT-RTX needs a GPU to build an engine that can be refitted, and none is usable here.
  explanation: It builds other engines without one. The model may well be fine.
  fixes:
    - Build this model on a machine with an NVIDIA GPU and its driver, or without refitting and stripped weights.
  source: https://docs.nvidia.com/deeplearning/tensorrt-rtx/latest/inference-library/cpu-engines.html
  reproduced: true
  examples:
    - |
      [I] Building engine with configuration:
          Flags                  | [REFIT, TF32, STRONGLY_TYPED]
      [E] Error Code 1: Myelin (MyelinCheckException: graph_jit.cpp:278: CHECK(status == CUDA_SUCCESS) failed.)

- id: plugin-needs-gpu
  category: installation
  confidence: high
  rank: root
  match: 'Plugin\.cpp \(\d+\) - Cuda Error in (?P<plugin>\w+): (?:35|100) '
  explains: [installation, operator-needs-plugin-on-rtx, importer-plugin-not-registered]
  summary: The {plugin} plugin needs a GPU even to be parsed, and no driver or GPU is usable here.
  explanation: The parser then reports the plugin as not found. The model may well be fine.
  fixes:
    - Build this model on a machine with an NVIDIA GPU and its driver.
  source: https://github.com/NVIDIA/TensorRT/blob/main/plugin/roiAlignPlugin/roiAlignPlugin.cpp
  reproduced: true
  examples:
    - "[E] roiAlignPlugin.cpp (150) - Cuda Error in ROIAlignV3: 35 (CUDA driver version is insufficient for CUDA runtime version)"
