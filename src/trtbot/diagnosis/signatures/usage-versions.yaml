# Code written for another TensorRT release.
- id: precision-flag-removed
  category: usage
  confidence: high
  match:
    - 'BuilderFlag. has no attribute .(?P<name>FP16|INT8|BF16|FP8|INT4|FP4|(?:OBEY|PREFER)_PRECISION_CONSTRAINTS)\b'
    - 'tensorrt[\w.]{0,80}. (?:object )?has no attribute .(?P<name>platform_has_fast_\w{4}|IInt8\w{1,30}|CalibrationAlgoType|precision|set_output_type|set_dynamic_range)\b'
    - 'Unknown option: (?P<name>--(?:fp16|int8|bf16|fp8|int4|best|calib|layerPrecisions|layerOutputTypes|precisionConstraints))\b'
    - '(?P<name>kFP16|kINT8|kBF16). is not a member of .nvinfer1::BuilderFlag'
    - 'Precision flags \(.{1,40}\) are not supported with USE_TENSORRT_RTX'
    - '(?P<name>fp16|int8|bf16|fp8)\b.{0,40} is not available on TensorRT version 1[1-9]'
  when:
    tensorrt: ">=11"
  summary: "{name|The precision flag} is gone: in TensorRT 11 and TensorRT-RTX every network is strongly typed."
  explanation: The builder no longer chooses precisions or calibrates. The types in the ONNX model decide.
  fixes:
    - use: convert-to-fp16
    - use: pin-tensorrt-10
  source: https://github.com/roboflow/rf-detr/issues/1214
  reproduced: true
  examples:
    - "AttributeError: type object 'tensorrt.tensorrt.BuilderFlag' has no attribute 'INT8'"
    - |
      &&&& RUNNING TensorRT.trtexec [TensorRT v110000] [b114] # trtexec --onnx=a.onnx --fp16
      [E] Unknown option: --fp16

- id: workspace-setting-removed
  category: usage
  confidence: high
  match:
    - 'unexpected keyword argument .max_workspace_size'
    - 'Unrecognized Options: .{0,200}--workspace'
    - 'has no attribute .max_workspace_size'
    - 'has no member named .setMaxWorkspaceSize'
    - 'Unknown option: --workspace\b'
  summary: The old workspace setting does not exist in this TensorRT.
  explanation: It left the builder in TensorRT 8, and the builder config and trtexec in 10.
  fixes:
    - >-
      Use `config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, size)` (`setMemoryPoolLimit`), or
      `--memPoolSize=workspace:N` in MiB for trtexec. Polygraphy has `memory_pool_limits` and `--pool-limit`. On 8.0
      to 8.2, use `config.max_workspace_size`.
    - &older Or downgrade to the TensorRT version that the code was written for.
  source: &migration https://github.com/NVIDIA/TensorRT/blob/v10.0.1/python/src/infer/pyCore.cpp
  reproduced: true
  examples:
    - "AttributeError: 'tensorrt.tensorrt.Builder' object has no attribute 'max_workspace_size'"
    - "[E] Unknown option: --workspace 4096"

- id: build-call-removed
  category: usage
  confidence: high
  match:
    - 'Builder. object has no attribute .(?P<name>build_cuda_engine|build_engine|fp16_mode|int8_mode|int8_calibrator|strict_type_constraints|max_batch_size)\b'
    - 'IBuilder. has no member named .(?P<name>buildCudaEngine|buildEngineWithConfig|setMaxBatchSize|setFp16Mode|setInt8Mode|createNetwork)\b'
  summary: "The builder has no `{name}` in this TensorRT."
  explanation: Settings moved to the builder config in TensorRT 8, and implicit batches and `build_engine` went in 10.
  fixes:
    - >-
      Put the settings on `builder.create_builder_config()` (`set_flag`), drop `max_batch_size`, and call
      `builder.build_serialized_network(network, config)`. Load its result with `deserialize_cuda_engine`.
    - *older
  source: *migration
  reproduced: true
  examples:
    - "AttributeError: 'tensorrt.tensorrt.Builder' object has no attribute 'build_cuda_engine'"

- id: binding-api-removed
  category: usage
  confidence: high
  match:
    - '(?P<name>getNbBindings|[gs]etBinding\w{1,20}|bindingIsInput|enqueueV2).:? is not a member of .nvinfer1'
    - '(?:ICudaEngine|IExecutionContext). (?:object )?has no attribute .(?P<name>num_bindings|[gs]et_binding_\w{1,20}|binding_is_input|execute_async(?:_v2)?|all_binding_shapes_specified|get_profile_shape)\b'
    - 'ICudaEngine. object has no attribute .(?P<name>max_batch_size|has_implicit_batch_dimension)'
    - 'has no member(?: named)? .(?P<name>getNbBindings|[gs]etBinding\w{1,20}|bindingIsInput|enqueue(?:V2)?|getMaxBatchSize)\b'
  summary: "`{name}` was removed in TensorRT 10, with the rest of the binding-index API."
  explanation: Tensors are now addressed by name. The new calls exist from TensorRT 8.5.
  fixes:
    - >-
      Use `num_io_tensors`, `get_tensor_name`, `get_tensor_shape`, `get_tensor_dtype` and `get_tensor_mode`, then
      `set_input_shape`, `set_tensor_address` and `execute_async_v3` (`getNbIOTensors`, `setTensorAddress` and
      `enqueueV3` in C++).
    - Or downgrade to TensorRT 8.6, which has both APIs.
  source: https://github.com/NVIDIA/TensorRT/issues/3948
  reproduced: true
  examples:
    - "AttributeError: 'tensorrt.tensorrt.ICudaEngine' object has no attribute 'get_binding_dtype'"
    - "infer.cpp:40:20: error: 'class nvinfer1::ICudaEngine' has no member named 'getBindingIndex'"

- id: api-not-yet-added
  category: usage
  confidence: high
  match:
    - 'has no member(?: named)? .(?P<name>buildSerializedNetwork|setMemoryPoolLimit|getNbIOTensors|getIOTensorName|setTensorAddress|setInputShape|enqueueV3)\b'
    - 'tensorrt[\w.]{0,80}. (?:object )?has no attribute .(?P<name>num_io_tensors|get_tensor_(?:name|shape|mode|dtype)|set_input_shape|set_tensor_address|execute_async_v3|set_memory_pool_limit|MemoryPoolType|TensorIOMode|build_serialized_network|builder_optimization_level|STRONGLY_TYPED)\b'
  summary: "`{name}` needs a newer TensorRT than the one installed."
  explanation: Memory pools came in 8.4, tensors by name in 8.5, optimization levels in 8.6 and strong typing in 10.
  fixes:
    - use: upgrade
    - Or use the older calls, such as `num_bindings`, `get_binding_shape`, `execute_async_v2` and `max_workspace_size`.
  source: https://github.com/NVIDIA/trt-samples-for-hackathon-cn/issues/63
  examples:
    - "AttributeError: 'tensorrt.tensorrt.ICudaEngine' object has no attribute 'get_tensor_name'"

- id: explicit-batch-removed
  category: usage
  confidence: high
  match:
    - 'has no attribute .EXPLICIT_BATCH'
    - 'Unknown option: --(?:explicitBatch|maxBatch|batch)\b'
    - 'The --batch and --maxBatch flags should not be used'
  summary: The batch flag no longer applies, because the batch is always a dimension of the model's inputs.
  explanation: TensorRT 10 removed implicit batches, and models from ONNX never had them.
  fixes:
    - Remove the flag (`--explicitBatch`, `--batch`, `--maxBatch` or EXPLICIT_BATCH), and call `create_network(0)`.
    - For a dynamic batch, give `--minShapes`, `--optShapes` and `--maxShapes`, or an optimization profile.
  source: https://github.com/NVIDIA/TensorRT/blob/v8.6.1/samples/common/sampleOptions.cpp
  reproduced: true
  examples:
    - "[E] Unknown option: --explicitBatch"

- id: api-of-another-release
  category: usage
  rank: symptom
  match:
    - '.tensorrt(?:_\w{1,20})?(?:\.\w{1,40}){0,3}. (?:object )?has no attribute .(?P<name>\w+)'
    - 'nv(?:infer1|onnxparser)::\w{1,40}.{1,3} has no member(?: named)? .(?P<name>\w+)'
    - '(?P<name>\w{1,40}).:? is not a member of .nv(?:infer1|onnxparser)'
    - '(?P<name>\w{1,40}) is not available on TensorRT version'
  summary: "This TensorRT has no `{name}`. The code was written for another release."
  explanation: >-
    Each major release removes what the last deprecated. TensorRT 10 dropped `destroy()`, the UFF and Caffe parsers,
    fully connected layers, and the 2-D calls such as `add_convolution`, whose successors end in `_nd`.
  fixes:
    - Replace `{name}` as NVIDIA's migration guide says, or update the project that calls it.
    - Or install the TensorRT version that the code was written for, which usually means a downgrade.
  source: https://github.com/NVIDIA/TensorRT/issues/4133
  reproduced: true
  examples:
    - "AttributeError: 'tensorrt.tensorrt.INetworkDefinition' object has no attribute 'add_fully_connected'"

- id: override-needs-noexcept
  category: usage
  confidence: high
  match: 'looser (?:throw specifier|exception specification) .{0,200}nvinfer1::'
  summary: A logger or plugin method lacks `noexcept`, which TensorRT requires from release 8.
  explanation: The code was written for TensorRT 7, whose interfaces could throw.
  fixes:
    - Add `noexcept` to every method that overrides one of TensorRT's, or use the project's branch for TensorRT 8 or later.
  source: https://github.com/NVIDIA/TensorRT/blob/v8.6.1/include/NvInferRuntimeBase.h
  examples:
    - "logger.h:20:10: error: looser throw specifier for 'virtual void Logger::log(nvinfer1::ILogger::Severity, const char*)'"

- id: unknown-option
  category: usage
  confidence: high
  rank: symptom
  match: 'Unknown option: (?P<option>\S+)'
  summary: "This trtexec has no option `{option}`."
  explanation: Options come and go between releases. A value must follow `=`, with no space.
  fixes:
    - Remove `{option}`, or find its replacement in `trtexec --help`. For example, `--buildOnly` became `--skipInference`.
    - If the option is newer than this release, upgrade TensorRT (on a Jetson, JetPack).
  source: https://github.com/NVIDIA/trt-samples-for-hackathon-cn/issues/18
  examples:
    - "[E] Unknown option: --minTiming 2"
