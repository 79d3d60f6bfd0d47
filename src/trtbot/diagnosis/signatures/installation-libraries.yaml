# Shared libraries that are missing, or of the wrong version.
- id: tensorrt-library-missing
  category: installation
  confidence: high
  match:
    - 'Error loading .{0,200}?(?P<library>nv(?:infer|onnxparser)\w{0,24}\.dll). or one of its dependencies'
    - '(?P<library>libnv(?:infer|onnxparser)\w{0,20}\.so[.\d]*): file too short'
    # After `dlerror:` it is TensorFlow that looks for optional libraries as it is imported.
    - '(?<!dlerror: )(?P<library>lib(?:nvinfer|nvonnxparser|nvparsers|nvcaffe_parser|myelin|tensorrt_)\w{0,20}\.so[.\d]*): cannot open shared object'
    - 'Could not find:? (?:module )?.{0,120}?(?P<library>nv(?:infer|onnxparser|parsers)\w{0,20}\.dll)'
    - 'depends on "(?P<library>nv(?:infer|onnxparser)\w{0,20}\.dll)" which is missing'
    - 'Unable to (?:load|open) library: (?P<library>(?:lib)?nv(?:infer(?!_builder)|onnxparser)[\w.]{1,30}+)(?! due to lib(?!nv))'
    - 'DLL load failed while importing tensorrt'
  explains: &loaders [provider-not-loaded, builder-not-created]
  summary: "{library|A TensorRT library} cannot be found."
  explanation: The number in the name is the major version that the program was linked with. No other will do.
  fixes:
    - when: {jetson: false}
      summary: >-
        Install the TensorRT version that provides {library|it}, and add its `lib` folder (`tensorrt_libs` for pip) to
        LD_LIBRARY_PATH, or to PATH on Windows.
    - use: platform-versions
    - when: {jetson: true}
      summary: Install JetPack's TensorRT, and use wheels and containers built for this JetPack version.
      command: sudo apt install nvidia-jetpack
    - If another major version is installed, rebuild the program against it, or use a release of the program that matches.
  source: https://github.com/microsoft/onnxruntime/issues/18597
  reproduced: true
  examples:
    - "ImportError: libnvinfer.so.8: cannot open shared object file: No such file or directory"
    - "FileNotFoundError: Could not find: nvinfer_10.dll. Is it on your PATH?"

- id: executable-stack-refused
  category: installation
  confidence: high
  rank: root
  match: 'cannot enable executable stack as shared object requires'
  explains: [installation]
  summary: The system's loader refuses a library that asks for an executable stack.
  explanation: glibc 2.41 stopped granting one to libraries loaded at run time, and some TensorRT releases ask for it.
  fixes:
    - Clear the flag on the library that the message names, with `patchelf --clear-execstack` or `execstack -c`.
    - use: upgrade
  source: https://github.com/TNTwise/REAL-Video-Enhancer/issues/85
  examples:
    - "[TRT] [E] Unable to load library: libnvinfer_builder_resource.so.10.6.0: cannot enable executable stack as shared object requires: Invalid argument"

- id: builder-resource-missing
  category: installation
  confidence: high
  match:
    - 'Unable to load library:? (?P<library>(?:lib)?nvinfer_builder_resource[\w.]{0,30})'
    - '(?P<library>libnvinfer_builder_resource[\w.]{0,30}): cannot open shared object'
  explains: [tensorrt-library-missing, builder-not-created]
  summary: "TensorRT cannot load {library}, which holds the builder's kernels."
  explanation: It is opened by name when a builder is created, so a program can link and start without it.
  fixes:
    - >-
      Add TensorRT's whole `lib` folder to LD_LIBRARY_PATH (PATH on Windows), or copy {library} beside the other
      libraries. `sudo` drops LD_LIBRARY_PATH.
    - when: {log: 'builder_resource_win\.so\.10\.2\.0'}
      summary: Upgrade to TensorRT 10.2.0.post1 or newer, because the 10.2.0 wheel lacks this file.
    - use: one-tensorrt
  source: https://github.com/wang-xinyu/tensorrtx/issues/1205
  examples:
    - "[E] [TRT] 6: [libLoader.h::DynamicLibrary::50] Error Code 6: Internal Error (Unable to load library: libnvinfer_builder_resource.so.8.6.1)"

- id: tensorrt-versions-mixed
  category: installation
  confidence: high
  match:
    - 'Assertion validateCaskKLib(?:Size|Digest)'
    - 'lib(?:nvinfer|nvonnxparser)\w{0,20}\.so[.\d]*: undefined symbol: (?!\w*nvdla)'
    - 'tensorrt\.so: undefined symbol: (?!\w*nvdla)'
    - 'undefined symbol: (?:\w{0,8}nvinfer1|createInfer|getInferLib|getPluginRegistry|getBuilderPluginRegistry|initLibNvInfer)'
  explains: [builder-not-created]
  summary: Libraries from different TensorRT releases were loaded together.
  explanation: The core library, its builder resource, the parser, the plugins and the bindings must be of one release.
  fixes:
    - use: one-tensorrt
    - Rebuild your program and plugins against the headers of that version.
  source: https://github.com/NVIDIA/TensorRT/issues/2496
  examples:
    - "[E] [TRT] 2: [builder.cpp::createCaskKernelLibraryImpl::137] Error Code 2: Internal Error (Assertion validateCaskKLibSize(buffer.size) failed. )"

- id: setting-from-another-release
  category: installation
  rank: symptom
  match: 'condition: int\(\w{1,30}\) >= 0 && int\(\w{1,30}\) < EnumMax<(?P<kind>\w{1,40})>'
  when:
    not_log: 'Could not find any implementation'
  summary: "The TensorRT library that was loaded does not know a {kind} that the caller uses."
  explanation: The headers or Python bindings are most likely of a newer release than the library.
  fixes:
    - use: one-tensorrt
  source: https://github.com/NVIDIA/TensorRT-LLM/issues/621
  examples:
    - "[E] IBuilderConfig::getFlag: Error Code 3: API Usage Error (Parameter check failed, condition: int(builderFlag) >= 0 && int(builderFlag) < EnumMax<BuilderFlag>(). )"

- id: jetson-driver-library-missing
  category: installation
  confidence: high
  match:
    - '(?P<library>lib(?:nvdla|cudla|nvmedia|nvrm|nvos|nvsci)\w{0,20}\.so[.\d]*): cannot open shared object'
    - '(?P<library>lib(?:nvdla|cudla|nvmedia|nvrm|nvos|nvsci)\w{0,20}\.so[.\d]*): file too short'
    - '(?P<library>libnvdla\w{0,20}\.so), needed by .{1,200} not found'
    - 'undefined symbol: \w{0,12}nvdla'
    - 'undefined reference to .{0,12}nvdla'
  explains: *loaders
  summary: "A Jetson driver library that TensorRT links to ({library|libnvdla_compiler.so}) is missing or of another release."
  explanation: >-
    TensorRT needs the DLA libraries even when no DLA is used. They belong to the board's L4T release, and containers get
    them from the host.
  fixes:
    - >-
      Install the host's `nvidia-l4t-dla-compiler` package (libnvdla_compiler.so) for its JetPack version, run `ldconfig`,
      and check that /usr/lib/aarch64-linux-gnu/nvidia is on LD_LIBRARY_PATH.
    - >-
      Run containers with `--runtime nvidia`, from an image that matches the host's JetPack (L4T) version. JetPack
      7.2 has no DLA compiler, so images for JetPack 6 cannot start on it.
  source: https://github.com/roboflow/inference/pull/2306
  examples:
    - "ImportError: libnvdla_compiler.so: cannot open shared object file: No such file or directory"

- id: cuda-library-missing
  category: installation
  confidence: high
  match:
    - 'Error loading .{0,200}?(?P<library>(?:cudnn|cublas|cudart)\w{0,24}\.dll). or one of its dependencies'
    - 'Could not (?:load|open) (?P<library>lib(?:cudnn|cublas|nvrtc)[\w.-]{1,30})'
    - '(?<!dlerror: )(?P<library>lib(?:cudnn|cublas|cudart|nvrtc|cufft|curand|cusparse|nvJitLink|nccl)[\w-]{0,24}\.so[.\d]*): cannot open shared object'
    - 'Could not (?:load library|locate|find:?) (?P<library>(?:lib)?(?:cudnn|cublas|cudart|nvrtc|zlibwapi)[\w.-]{1,30}(?:dll|\d))'
    - 'depends on "(?P<library>(?:cudnn|cublas|cudart|cufft)\w{0,20}\.dll)" which is missing'
    - 'Unable to (?:load|open) library:? (?P<library>(?:lib)?(?:cudnn|cublas|nvrtc)[\w.-]{1,30})'
    - 'failed to open (?P<library>(?:lib)?nvrtc-builtins[\w.]{1,20})'
    - 'Could not load the CUDA runtime library'
  explains: [provider-not-loaded, builder-not-created, tensorrt-library-missing]
  summary: "{library|The CUDA runtime library} cannot be found."
  explanation: >-
    Each TensorRT build needs one major version of CUDA, and before TensorRT 10 also of cuDNN and cuBLAS. The number in
    the file's name says which.
  fixes:
    - >-
      Install the CUDA or cuDNN version that provides {library|it}, and add its folder to LD_LIBRARY_PATH (PATH on
      Windows).
    - use: platform-versions
    - Or install the TensorRT build that matches the CUDA and cuDNN that you have.
  source: https://github.com/NTUYWANG103/APEX_AIMBOT/issues/25
  examples:
    - "ImportError: libcudnn.so.8: cannot open shared object file: No such file or directory"
    - "[E] Uncaught exception detected: Unable to open library: libnvinfer_plugin.so.8 due to libcublas.so.11: cannot open shared object file"

- id: cuda-library-version
  category: installation
  confidence: high
  match:
    - 'Compiled against (?P<library>cu\w{2,8}) (?P<wanted>[\d.]+\d) but running against cu\w{2,8} (?P<loaded>[\d.]+\d)'
    - 'due to mismatch of (?P<library>libnvrtc) version'
    - '(?P<library>libcu(?:dnn|blas)\w{0,20})\.so[.\d]*: undefined symbol'
    - 'CUDNN_STATUS_(?:SUBLIBRARY_)?VERSION_MISMATCH'
  explains: [engine-damaged, engine-not-loaded]
  summary: "The {library|cuDNN} that was loaded is {loaded|another version}, and TensorRT needs {wanted|its own}."
  explanation: PyTorch bundles its own CUDA libraries, and whichever copy is loaded first serves the whole process.
  fixes:
    - >-
      Install the CUDA, cuBLAS and cuDNN versions that this TensorRT was built for, put them first on LD_LIBRARY_PATH,
      and rebuild the engine with them.
    - Import `tensorrt` before `torch`, or upgrade PyTorch to a build for the same CUDA version.
  source: https://github.com/NVIDIA/TensorRT/issues/3236
  examples:
    - "[TRT] [E] 1: Error Code 1: Myelin (Compiled against cuBLASLt 11.8.1.0 but running against cuBLASLt 11.4.1.0.)"

- id: nvrtc-older-than-gpu
  category: installation
  match: 'nvrtc: error: invalid value for --gpu-architecture'
  explains: [no-kernel, generated-kernel-does-not-compile]
  summary: The NVRTC that was loaded does not know this GPU, so TensorRT could not compile its generated kernels.
  explanation: NVRTC comes with the CUDA toolkit, and knows only the GPUs that existed at its release.
  fixes:
    - Upgrade the CUDA toolkit to a version that supports this GPU, with the TensorRT build that matches it.
    - Check that no older `libnvrtc`, such as PyTorch's own, comes first on LD_LIBRARY_PATH.
  source: https://github.com/NVIDIA/TensorRT/issues/1398
  examples:
    - |
      [W] [TRT] Skipping tactic 4 due to kernel generation error.
      nvrtc: error: invalid value for --gpu-architecture (-arch)
      [E] Engine set up failed

- id: cublas-unpatched
  category: installation
  match:
    - 'Assertion (?:failed: )?cublasStatus == CUBLAS_STATUS_SUCCESS'
    - 'Assertion Error in \S{0,80}getCublasLtHeuristic'
  summary: cuBLASLt failed when TensorRT asked it for a kernel.
  explanation: The cuBLAS of CUDA 10.2 has this bug until it is patched. A cuBLAS of the wrong version fails alike.
  fixes:
    - Install both patches for CUDA 10.2, or upgrade to the CUDA version that this TensorRT was built for.
    - Or disable the cuBLASLt tactic source, with `--tacticSources=-CUBLAS_LT` or `config.set_tactic_sources`.
  source: https://github.com/onnx/onnx-tensorrt/issues/617
  examples:
    - "[E] [TRT] 2: [ltWrapper.cpp::setupHeuristic::327] Error Code 2: Internal Error (Assertion cublasStatus == CUBLAS_STATUS_SUCCESS failed. )"

- id: cuda-library-not-initialized
  category: installation
  rank: symptom
  match:
    - 'Cuda Error in \S{0,60}initializeCommonContext: (?!2\b)'
    - 'Could not initialize (?P<library>cublas|cudnn)'
    - '(?P<library>CUBLAS|CUDNN)_STATUS_NOT_INITIALIZED'
    - 'CUDA error 3 allocating 0-byte buffer'
  explains: [no-kernel]
  summary: "TensorRT could not start {library|a CUDA library that it depends on}."
  explanation: Either its version does not suit this TensorRT and driver, or too little GPU memory is free to start it.
  fixes:
    - Install the cuDNN, cuBLAS and CUDA versions that match this TensorRT, and put its `lib` folder on LD_LIBRARY_PATH.
    - use: free-gpu-memory
  source: https://github.com/NVIDIA-AI-IOT/torch2trt/issues/552
  examples:
    - "[TensorRT] ERROR: safeContext.cpp (105) - Cudnn Error in initializeCommonContext: 1 (Could not initialize cudnn, please check cudnn installation.)"

- id: cudnn-fails-in-build
  category: installation
  rank: symptom
  match: '(?P<library>CUDNN|CUBLAS)_STATUS_(?:EXECUTION_FAILED|ARCH_MISMATCH|INTERNAL_ERROR)'
  when:
    log: 'was linked against cu.{1,40} but loaded'
    not_log: 'FAILED_EXECUTION|enqueue'
  summary: "{library} failed, and the version that was loaded is not the one that TensorRT was built with."
  explanation: An older library may lack kernels for this GPU, or calls that TensorRT relies on.
  fixes:
    - Install the cuDNN and cuBLAS versions that the warning names, built for the same CUDA as TensorRT.
    - use: upgrade
  source: https://github.com/NVIDIA/TensorRT/issues/1371
  examples:
    - |
      [W] [TRT] TensorRT was linked against cuDNN 8.2.0 but loaded cuDNN 8.0.4
      [E] [TRT] cudaConvolutionRunner.cpp (483) - Cudnn Error in executeConv: 8 (CUDNN_STATUS_EXECUTION_FAILED)

- id: library-call-fails-in-build
  category: installation
  confidence: low
  rank: fallback
  match:
    - 'Error Code 1: (?:Cask|Cudnn|Cublas|CuTensor) \('
    - '(?:Cask|Cudnn|cuBLAS) Error in \S'
  when:
    stage: build
  summary: One of TensorRT's kernel libraries failed during the build.
  explanation: If a small sample model fails too, the CUDA, cuDNN or TensorRT version does not suit this GPU or driver.
  fixes:
    - Install the CUDA and cuDNN versions that match this TensorRT, or upgrade all three for a recent GPU.
    - use: free-gpu-memory
  remedies: [smaller-shapes, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/1390
  examples:
    - {stage: build, log: "[E] [TRT] cudaConvolutionRunner.cpp (483) - Cudnn Error in executeConv: 8 (CUDNN_STATUS_EXECUTION_FAILED)"}

- id: provider-not-loaded
  category: installation
  confidence: high
  rank: symptom
  match:
    - 'Please install TensorRT libraries as mentioned'
    - 'LoadLibrary failed with error .{0,300}onnxruntime_providers_(?:nv_)?tensorrt'
    - 'Failed to load library \S{0,200}onnxruntime_providers_(?:nv_)?tensorrt'
    - 'Failed to create TensorrtExecutionProvider'
    - 'Specified provider .TensorrtExecutionProvider. is not in available provider'
  warning_is_enough: true
  summary: ONNX Runtime could not load its TensorRT provider.
  explanation: >-
    `onnxruntime-gpu` does not include TensorRT, and each release needs particular versions of it, CUDA and cuDNN. The
    session falls back on another provider, so the model may still run, more slowly.
  fixes:
    - >-
      Install the TensorRT, CUDA and cuDNN versions that match your `onnxruntime-gpu`, and add their library folders to
      PATH (LD_LIBRARY_PATH on Linux).
    - Uninstall any plain `onnxruntime` beside it. If you do not need TensorRT, ask only for `CUDAExecutionProvider`.
  source: https://github.com/microsoft/onnxruntime/issues/8325
  examples:
    - '[E:onnxruntime:Default, provider_bridge_ort.cc:1001 Get] LoadLibrary failed with error 126 "" when trying to load "C:\app\onnxruntime_providers_tensorrt.dll"'
