# Failures of the programs around TensorRT: exporters, Triton, ONNX Runtime, Torch-TensorRT and sparse convolutions.
- id: export-failed
  category: invalid-model
  confidence: high
  rank: root
  match:
    - 'Exporting to ONNX failed\.? ?(?P<reason>.{1,200})?'
    - 'ONNX: export failure\W{1,8}(?:[\d.]+s: )?(?P<reason>.{1,200})?'
    - 'torch\.onnx\.(?:errors|symbolic_registry|_internal[\w.]{0,40})\.\w+Error: (?P<reason>.{1,200})'
    - '(?=(?P<reason>.{1,200}))Exporting the operator \S+ to ONNX opset version \d+ is not supported'
  explains: [invalid-model, usage, engine-incompatible]
  summary: "The export to ONNX failed before TensorRT had a model: {reason|see the first error}"
  explanation: This is the exporter's error. What TensorRT says afterwards about a missing or broken file follows from it.
  fixes:
    - when: {log: 'Support for this operator was added in version (?P<needed>\d+)'}
      summary: Export again with `opset_version={needed}` or later.
    - when: {log: 'at least two devices'}
      summary: Put the model and its example inputs on one device, and export again.
    - Mend the export first, and check that it writes the `.onnx` file. Then build again.
  source: https://docs.pytorch.org/docs/stable/onnx.html
  examples:
    - |
      ERROR:root:Exporting to ONNX failed. The tracer met a string.
      Could not open file net.onnx

- id: triton-backend-missing
  category: installation
  match: 'unable to find .{0,30}libtriton_tensorrt\w*\.so|unable to find backend library for backend .tensorrt'
  summary: Triton cannot find its TensorRT backend.
  explanation: "`tensorrt_plan` is the name of a platform. As a backend's name, it makes Triton look for a library that does not exist."
  fixes:
    - 'In `config.pbtxt`, write `platform: "tensorrt_plan"` or `backend: "tensorrt"`.'
    - Use the full `-py3` image of Triton, which has the TensorRT backend.
  source: https://github.com/triton-inference-server/server/issues/5206
  examples: "UNAVAILABLE: Invalid argument: unable to find 'libtriton_tensorrt_plan.so' for model 'net'"

- id: triton-config-differs-from-engine
  category: shape-profile
  match:
    - 'configuration specified max-batch \d+ but TensorRT engine only supports'
    - 'the model expects \d+ dimensions \(shape .{1,80}\) but the model configuration specifies'
    - 'model configuration specified invalid shape for input'
    - 'failed to set the execution context''s binding dimension|model expected the shape of dimension \d+ to be between'
  summary: The shapes in Triton's `config.pbtxt`, or in a request, do not fit the engine's profile.
  explanation: With `max_batch_size` above 0, Triton adds a batch dimension to `dims`, and the engine must take that range.
  fixes:
    - >-
      Make `max_batch_size` and `dims` agree with the engine. For an engine with a fixed batch, set `max_batch_size: 0`
      and write the whole shape.
    - Or export with a dynamic batch, and build with `--minShapes`, `--optShapes` and `--maxShapes` that cover them.
  source: https://github.com/triton-inference-server/tensorrt_backend
  examples: "E0102 03:04:05.678901 1 model_lifecycle.cc:1] failed to load 'net' version 1: Internal: autofill failed for model 'net': configuration specified max-batch 8 but TensorRT engine only supports max-batch 1"

- id: provider-needs-profiles
  category: shape-profile
  match:
    - 'needs to provide all the dynamic shape inputs with associated profiles'
  summary: ONNX Runtime hands TensorRT a part of the graph whose inputs have no known shape.
  explanation: The provider splits the graph, so tensors inside the model become inputs, and each needs a shape or a profile.
  fixes:
    - summary: Run symbolic shape inference on the model first.
      command: python -m onnxruntime.tools.symbolic_shape_infer --input {model|model.onnx} --output shaped.onnx --auto_merge
    - Add the tensors that the message lists to the provider's `trt_profile_min_shapes`, `opt` and `max` options.
  source: https://github.com/microsoft/onnxruntime/issues/17434
  examples: "what(): User needs to provide all the dynamic shape inputs with associated profiles"

- id: torch-tensorrt-wide-type
  category: unsupported-form
  match: 'enable truncate_long_and_double|Unable to (?:process subgraph input type|freeze tensor) of (?:type )?(?:at::k)?(?:Long|Int64)'
  summary: Torch-TensorRT met an int64 or float64 tensor, which it does not narrow by itself.
  explanation: Narrowing may lose range, so it has to be asked for.
  fixes:
    - Compile with `truncate_long_and_double=True` (`truncate_double=True` with dynamo), or cast the tensor to int32 or float32.
  source: https://docs.pytorch.org/TensorRT/
  examples: "RuntimeError: [Error thrown at core/partitioning/shape_analysis.cpp:1] Unable to process subgraph input type of at::kLong/at::kDouble, try to compile model with truncate_long_and_double enabled"

- id: uff-operator-unsupported
  category: unsupported-operator
  match: 'UffParser: Validator error: (?P<node>\S+): Unsupported operation _?(?P<op>\w+)'
  explains: [invalid-model]
  summary: The UFF parser has neither a layer nor a plugin for {op}.
  explanation: UFF is the old route from TensorFlow. TensorRT 10 no longer has it.
  fixes:
    - when: {log: 'Unsupported operation \w+_TRT'}
      summary: Build libnvinfer_plugin from the TensorRT OSS source of your release, which has this plugin, and load it.
    - Convert the model to ONNX with tf2onnx instead, or map the operator to a plugin.
  source: https://github.com/NVIDIA-AI-IOT/deepstream_tao_apps/issues/3
  examples: "[TensorRT] ERROR: UffParser: Validator error: head/add: Unsupported operation _AddV2"

- id: library-lacks-gpu-architecture
  category: gpu-unsupported
  match: 'not implemented in c\+\+, must be overrided in python'
  when: {log: spconv}
  summary: The spconv library behind a plugin has no kernels for this GPU.
  explanation: This is not TensorRT's failure. spconv falls back on compiling kernels, which its C++ build cannot do.
  fixes:
    - Rebuild spconv and cumm with this GPU's architecture in `CUMM_CUDA_ARCH_LIST`, or install a newer build that has it.
  source: https://github.com/traveller59/spconv
  examples: |
    what():  /src/spconv/get_nvrtc_params.cc(18)
    not implemented in c++, must be overrided in python!!!

- id: library-not-loadable-on-windows
  category: installation
  match:
    - '\b322122578[15]\b|-107374151[15]\b|0xC000013[59]'
    - 'TensorRT: export failure.{0,20}\[WinError 12[67]\]'
  summary: Windows could not start the program, because a DLL is missing or of another version.
  explanation: Windows reports this only as an exit code, before the program can print anything.
  fixes:
    - Add TensorRT's `lib` folder and CUDA's `bin` folder to PATH, and remove other copies of cuBLAS and cuDNN from it.
    - use: one-tensorrt
  source: https://github.com/ultralytics/yolov5/issues/10706
  examples: "Command '['trtexec.exe', '--onnx=net.onnx']' returned non-zero exit status 3221225781."

- id: crash-while-loading-libraries
  category: installation
  confidence: low
  rank: fallback
  when:
    signal: [SIGSEGV, SIGILL]
    not_stage: [parse, build, run, compare]
    trtbot: false
    log: 'onnx ?runtime|Attempting to load|import (?:tensorrt|torch)'
  explains: [crash]
  summary: "The process crashed ({signal}) before TensorRT said anything."
  explanation: A crash this early usually comes from libraries that were built for other versions of each other.
  fixes:
    - use: platform-versions
    - Reinstall ONNX Runtime or PyTorch, TensorRT and CUDA in released versions that were built for each other.
  source: https://onnxruntime.ai/docs/execution-providers/TensorRT-ExecutionProvider.html
  examples: |
    Creating an onnxruntime session with TensorRT
    Process finished with exit code -1073741819 (0xC0000005)

- id: rtx-tactic-source-removed
  category: usage
  rank: symptom
  match: 'tensorrt_rtx.{0,2000}--tacticSources=\S{0,80}(?:CUDNN|CUBLAS).{0,2000}non-zero exit status'
  summary: "`tensorrt_rtx` was given a cuDNN or cuBLAS tactic source, and TensorRT-RTX has neither."
  explanation: The flags were written for trtexec. The log does not show the tool's own message.
  fixes:
    - Remove CUDNN and CUBLAS from `--tacticSources`, or update the wrapper that passes them.
  source: https://github.com/AmusementClub/vs-mlrt
  examples: "Error: Command '['tensorrt_rtx', '--tacticSources=-CUDNN']' returned non-zero exit status 1."

- id: torch2trt-converter-missing
  category: unsupported-operator
  match: '.Tensor. object has no attribute ._trt\b'
  summary: torch2trt met a tensor that came from an operation for which it has no converter.
  explanation: It warns of the unsupported method earlier, and fails only when a later layer reads the result.
  fixes:
    - Export the model to ONNX and build that, or replace the operation that the earlier warning names.
  source: https://github.com/NVIDIA-AI-IOT/torch2trt/issues/484
  examples: "AttributeError: 'Tensor' object has no attribute '_trt'"

- id: deepstream-has-no-model
  category: usage
  confidence: high
  match: 'failed to build network since there is no model file matched'
  summary: DeepStream could not use a saved engine, and its config names no model to build one from.
  explanation: With only `model-engine-file`, that file must exist and come from this very TensorRT and GPU.
  fixes:
    - Set `onnx-file` in the nvinfer config, or correct the path in `model-engine-file`.
  source: https://github.com/zhouyuchong/face-recognition-deepstream/issues/22
  examples:
    - "ERROR: failed to build network since there is no model file matched."
