# Wrong calls and flags. Those that belong to another release are in usage-versions.yaml.
- id: precision-flag-with-strong-types
  category: usage
  confidence: high
  match:
    - 'condition: !config\.getFlag\(BuilderFlag::(?P<flag>k(?:FP16|BF16|INT8|FP8|INT4|FP4|\w{4,6}_PRECISION_CONSTRAINTS))\)'
    - 'BuilderFlag::(?P<flag>k\w{3,30}).{0,80} (?:not be|cannot be) .{0,40}strongly.typed'
  summary: "The builder flag {flag} is not allowed, because the network is strongly typed."
  explanation: A strongly typed network, which is the only kind in TensorRT-RTX, takes every type from the model.
  fixes:
    - use: convert-to-fp16
    - when: {rtx: false, tensorrt: "<11"}
      summary: Or, on TensorRT 10, create the network without STRONGLY_TYPED.
  source: https://github.com/NVIDIA/TensorRT-RTX/issues/2
  examples:
    - "[TRT] [E] IBuilder::buildSerializedNetwork: Error Code 3: API Usage Error (Parameter check failed, condition: !config.getFlag(BuilderFlag::kBF16). )"

- id: precisions-with-explicit-typing
  category: usage
  confidence: high
  match:
    - 'enabled_precisions should not be used when use_explicit_typing'
    - 'When use_explicit_typing is enabled, .{0,60}enabled_precisions'
  summary: Torch-TensorRT was given `enabled_precisions`, which explicit typing forbids.
  explanation: Explicit typing is the default from Torch-TensorRT 2.10, and takes every type from the model.
  fixes:
    - Remove `enabled_precisions`, and convert the model and its inputs to FP16 with `.half()`.
    - Or pass `use_explicit_typing=False` to keep the earlier behaviour, which is deprecated.
  source: https://github.com/HolyWu/vs-rife/issues/78
  examples:
    - "AssertionError: enabled_precisions should not be used when use_explicit_typing=True"

- id: layer-type-with-strong-types
  category: usage
  confidence: high
  match:
    - 'condition: !\S{0,20}usingStronglyTyped\(\)'
    - 'cannot be called for a strongly typed network'
  summary: The code sets a layer's precision or output type, which a strongly typed network forbids.
  explanation: In such a network each type follows from the inputs, and only a layer can change it.
  fixes:
    - Remove the `set_output_type`, `precision` or `dtype` setting, and convert the tensor with a Cast layer (`add_cast`).
  source: https://github.com/NVIDIA/TensorRT/blob/v10.7.0/include/NvInfer.h
  examples:
    - "[TRT] [E] ILayer::setPrecision: Error Code 3: API Usage Error (Parameter check failed, condition: !mNetwork->usingStronglyTyped(). )"

- id: precision-not-enabled
  category: usage
  confidence: high
  match: '(?P<type>fp16|bf16|int8|fp8) precision has been set for a layer or layer output, but \w{3,4} is not configured'
  summary: "A layer uses {type}, and the builder was not allowed to."
  explanation: A weakly typed build uses only the precisions whose flags are set, even if the model holds others.
  fixes:
    - when: {log: 'TensorRT EP |tensorrt_execution_provider'}
      summary: Set the provider option `trt_{type}_enable`.
    - Enable the precision, with `--{type}` for trtexec or the matching `BuilderFlag` in `config.set_flag`.
  source: https://github.com/NVIDIA/TensorRT/issues/1823
  examples:
    - "[TRT] [E] 4: Error Code 4: Internal Error (fp16 precision has been set for a layer or layer output, but fp16 is not configured in the builder)"

- id: precision-set-on-index-layer
  category: usage
  match:
    - 'cannot use precision (?P<type>Float|Half|BFloat16|Int8) (?:with weights of type (?:Int32|Int64|Bool)|for .{1,80}(?:indices|boolean))'
    - 'A shape layer can only run in INT(?:32|64) precision'
  summary: "{type|A floating-point} precision was forced on a layer that computes integers or booleans."
  explanation: This comes of setting the precision of every layer, in a loop or with a wildcard.
  fixes:
    - Set the precision only on floating-point layers, and skip shape, cast, index and integer constant layers.
  source: https://github.com/NVIDIA/TensorRT/issues/2076
  examples:
    - "[TRT] [E] 3: /Constant_4: cannot use precision Half with weights of type Int32"

- id: rtx-target-not-declared
  category: usage
  match:
    - 'Compatible cubin or ptx module for device target .(?P<target>\d+). not found'
    - 'Index of compute capability is not in a valid range'
  explains: [myelin-check-failed]
  summary: "The TensorRT-RTX build does not declare the compute capability that it is for ({target|none is set})."
  explanation: By default it builds for Ampere and later. Turing has to be named.
  fixes:
    - Set `config.num_compute_capabilities`, and then call `config.set_compute_capability` for each target GPU.
  source: https://github.com/pytorch/TensorRT/pull/4643
  reproduced: true
  examples:
    - "[TRT] [E] Error Code 1: Myelin (Compatible cubin or ptx module for device target '75' not found)"

- id: explicit-batch-needed
  category: usage
  confidence: high
  rank: root
  match:
    - 'only supports (?:networks|TensorRT INetworkDefinitions) with an explicit batch dimension'
    - 'Assertion failed: !\S{0,40}hasImplicitBatchDimension'
  summary: The network was created with an implicit batch, which the ONNX parser does not accept.
  explanation: Before TensorRT 10, a network has an implicit batch unless a flag says otherwise.
  fixes:
    - Create it with `builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.EXPLICIT_BATCH))`.
  source: https://github.com/onnx/onnx-tensorrt/issues/266
  examples:
    - "In node -1 (importModel): INVALID_VALUE: Assertion failed: !_importer_ctx.network()->hasImplicitBatchDimension()"

- id: batch-call-mismatch
  category: usage
  match:
    - 'condition: batchSize > 0 && batchSize <= '
    - 'condition: !\S{0,20}hasImplicitBatchDimension'
  summary: The call that runs the engine does not suit the way its batch was defined.
  explanation: >-
    `execute` and `enqueue` take a batch size, up to the builder's `max_batch_size`, for implicit-batch engines. An engine
    from ONNX has its batch in the input shape.
  fixes:
    - For an engine from ONNX, call `execute_v2` or `enqueueV2`, and set the batch through the input's dynamic shape.
    - For an implicit-batch engine, call `execute` or `enqueue`, and rebuild with a `max_batch_size` that is large enough.
  source: https://github.com/NVIDIA/TensorRT/issues/1929
  examples:
    - "[TensorRT] ERROR: Parameter check failed at: engine.cpp::enqueue::445, condition: batchSize > 0 && batchSize <= mEngine.getMaxBatchSize()"

- id: network-has-no-output
  follows_errors: true
  category: usage
  rank: fallback
  match: 'Network must have at least one output'
  summary: The network has no output, most likely because parsing failed and the code built it anyway.
  explanation: The parser returns false and keeps its errors until it is asked for them. The real cause is among them.
  fixes:
    - >-
      Check the result of `parser.parse`, and print `parser.get_error(i)` for each of `parser.num_errors`. trtexec prints
      them too. Before TensorRT 10, create the network with the EXPLICIT_BATCH flag.
    - If you define the network layer by layer, call `network.mark_output` on its results.
  source: https://github.com/NVIDIA/TensorRT/issues/319
  reproduced: true
  examples:
    - "[TensorRT] ERROR: Network must have at least one output"

- id: buffer-sized-from-dynamic-shape
  category: usage
  match: 'cuMemHostAlloc failed: out of memory'
  summary: PyCUDA could not allocate a host buffer, most likely because its size is negative.
  explanation: The engine reports a dynamic dimension as -1, and a negative size is read as a huge one.
  fixes:
    - >-
      Set the input shapes on the context first, and size each buffer from the context's shapes (`get_tensor_shape`,
      `get_binding_shape`) or the profile's max, and not from the engine's.
    - If the sizes are right, allocate the buffers once and reuse them, so that they do not fill host memory.
  source: https://github.com/NVIDIA/TensorRT/issues/1564
  examples:
    - "pycuda._driver.MemoryError: cuMemHostAlloc failed: out of memory"

- id: tensor-name-unknown
  category: usage
  rank: symptom
  match:
    - 'Cannot find binding of given name:? (?P<tensor>[^\s)]+)'
    - 'invalid tensor name:? (?P<tensor>[^\s)]+?)\.?(?:[\s)]|$)'
    - 'with invalid bindingIndex -1'
    - 'Could not find output layer .(?P<tensor>\S+). in engine'
  summary: "The engine has no input or output named {tensor|as the code expects}."
  explanation: The names come from the ONNX model, and change with the way it was exported.
  fixes:
    - >-
      Use the engine's own tensor names, which `polygraphy inspect model` lists, in the code or in DeepStream's
      `output-blob-names`.
    - Or export the model again with the `input_names` and `output_names` that the code expects.
  source: https://github.com/NVIDIA-AI-IOT/deepstream_lpr_app/issues/7
  examples:
    - "[E] [TRT] INVALID_ARGUMENT: Cannot find binding of given name: prob"

- id: destroyed-too-early
  category: usage
  rank: symptom
  match: 'Destroying an? (?P<owner>runtime|builder|engine)(?: object)? before destroying'
  summary: "The {owner} was destroyed while objects that it created were still alive."
  explanation: They use its allocator and logger, so the program may crash later on.
  fixes:
    - >-
      Keep the {owner} alive for longer, and destroy in reverse order of creation: contexts, then engines, then the
      runtime; the parser, network and config, then the builder.
  source: https://github.com/NVIDIA/TensorRT/issues/4436
  examples:
    - "[E] [TRT] 3: Error Code 3: API Usage Error (Destroying a runtime before destroying deserialized engines created by the runtime leads to undefined behavior.)"

- id: host-code-not-allowed
  category: usage
  confidence: high
  match: 'getEngineHostCodeAllowed\(\) is false'
  explains: [engine-incompatible]
  summary: The engine is version-compatible and carries its own runtime, which must be allowed to load.
  explanation: That runtime is native code, so TensorRT does not run it without being told to.
  fixes:
    - If you trust the file, set `runtime.engine_host_code_allowed = True` (`setEngineHostCodeAllowed`) before loading it.
    - Or rebuild without `--versionCompatible`.
  source: https://github.com/NVIDIA/TensorRT/blob/v11.1/include/NvInferRuntime.h
  examples:
    - "[TRT] [E] Error Code 4: API Usage Error (Cannot deserialize engine with lean runtime since IRuntime::getEngineHostCodeAllowed() is false.)"

- id: refit-misused
  category: usage
  match:
    - 'condition: \S{0,30}isRefittable\(\)'
    - 'newWeights\.count == original\.count'
    - 'Missing \(.{1,200}\) for refitting'
    - '(?:requires building the engine with BuilderFlag::|engine built without )kREFIT'
  summary: The engine cannot be refitted with these weights.
  explanation: Refitting must be asked for when building, and needs every weight of a fused group, at its original size.
  fixes:
    - Build with `--refit` (`BuilderFlag.REFIT`), and supply all that `get_missing_weights` lists, with unchanged shapes.
  source: https://github.com/NVIDIA/TensorRT/issues/639
  examples:
    - "[F] [TRT] Assertion failed: newWeights.count == original.count"

- id: no-model-given
  category: usage
  confidence: high
  rank: symptom
  match: 'Model missing or format not recognized'
  summary: trtexec was given no model.
  explanation: It takes no bare file names, and a space after `=` or a typographic dash hides the option.
  fixes:
    - Pass the model as `--onnx=model.onnx`, or an engine as `--loadEngine=model.engine`.
  source: https://github.com/NVIDIA/trt-samples-for-hackathon-cn/issues/99
  examples:
    - "[E] Model missing or format not recognized"

- id: option-value-invalid
  category: usage
  confidence: high
  match:
    - '^Invalid (?:DataType|TensorFormat|IOFormat|Device Type) (?P<value>\S+)$'
    - '^Unknown (?:memory pool|tactic source|preview feature|sparsity mode|precision constraints): (?P<value>\S+)'
    - '^Unknown (?:profilingVerbosity|hardwareCompatibilityLevel|useRuntime|allocationStrategy): (?P<value>\S+)'
    - 'Error parsing (?P<value>\S+): invalid unit specifier'
    - 'Incompatible load and save engine options'
    - 'must be prefixed with \+ or -'
    - 'The --output flag should not be used with ONNX models'
    - 'The number of (?:in|out)putIOFormats must match'
    - 'Invalid usage, .{1,80} enabled together'
  summary: "trtexec rejected {value|one of the options} on its command line."
  explanation: trtexec checks its options before it reads the model, and their values differ between releases.
  fixes:
    - Correct or remove that option. `trtexec --help` lists the values that this release takes.
  source: https://github.com/NVIDIA/TensorRT/blob/v8.6.1/samples/common/sampleOptions.cpp
  examples:
    - "[E] Unknown tactic source: CUDNN8"

- id: input-file-unusable
  category: usage
  confidence: high
  match:
    - 'Unexpected file size for input file: (?P<file>\S+?)\.? Note'
    - 'Invalid tensor names found in --loadInputs'
  summary: "The data in `--loadInputs` does not fit the engine's input ({file|see the names above})."
  explanation: trtexec reads bytes with no header, so a `.npy` file or an image will not do.
  fixes:
    - Write each input as raw bytes (`array.tofile`), in the engine's data type and shape, and name it as the engine does.
  source: https://github.com/NVIDIA/TensorRT/blob/v10.7.0/samples/common/sampleUtils.cpp
  examples:
    - "[E] Uncaught exception detected: Unexpected file size for input file: x.npy. Note: Input binding size is: 602112 bytes but the file size is 602240 bytes."

- id: engine-path-unusable
  follows_errors: true
  category: usage
  rank: symptom
  match:
    - '(?:Error opening|Cannot open) engine file:? (?P<file>\S+)'
    - 'Saving engine to file failed'
    - 'Serialize engine failed because of file path: (?P<file>\S+)'
  summary: "The engine file {file|that was named} cannot be opened."
  explanation: trtexec does not create folders, and a relative path starts from the working directory.
  fixes:
    - Check the path, that its folder exists, and that you have permission to write there and room on the disk.
  source: https://github.com/NVIDIA/TensorRT/blob/v11.1/samples/common/sampleEngines.cpp
  examples:
    - "[E] Cannot open engine file: out/model.engine"

- id: arguments-rejected
  category: usage
  rank: fallback
  match: 'TypeError: (?P<call>\w{1,60})\(\): incompatible (?:function|constructor) arguments'
  when:
    log: 'tensorrt'
  summary: "`{call}` was called with arguments of the wrong type."
  explanation: Either the call changed between releases, or an argument is None because an earlier step failed.
  fixes:
    - Compare the `Invoked with` line with the supported types, and check earlier results for None.
    - Or install the TensorRT version that the code was written for.
  source: https://github.com/NVIDIA/TensorRT/blob/v10.0.1/python/src/infer/pyCore.cpp
  reproduced: true
  examples:
    - |
      TypeError: deserialize_cuda_engine(): incompatible function arguments. The following argument types are supported:
          1. (self: tensorrt.tensorrt.Runtime, serialized_engine: buffer) -> tensorrt.tensorrt.ICudaEngine

- id: call-rejected
  category: usage
  confidence: low
  rank: fallback
  match:
    - '(?P<call>I(?:Builder|BuilderConfig|Runtime|CudaEngine|ExecutionContext|Refitter)::\w+): Error Code 3: API Usage Error \(Parameter check failed, condition: (?P<check>.{1,300}?)(?: In \S+ at |\)$|$)'
    - 'Parameter check failed at: \S{0,60}(?:builder|builderConfig|runtime|engine|executionContext|refit\w{0,3})\.cpp::(?P<call>[\w:~]+?)::\d+, condition: (?P<check>.{1,300})'
  summary: "TensorRT rejected the call to `{call}`, which requires: {check}"
  explanation: TensorRT checks the arguments of each call, and ignores a call that fails the check.
  fixes:
    - Change the arguments of `{call}`, or the order of the calls, so that the condition holds.
    - Check that the headers, the bindings and the library are of the same TensorRT version.
  source: https://github.com/NVIDIA/TensorRT/issues/536
  reproduced: true
  examples:
    - "[TensorRT] ERROR: Parameter check failed at: engine.cpp::setBindingDimensions::938, condition: mEngine.bindingIsInput(bindingIndex)"
