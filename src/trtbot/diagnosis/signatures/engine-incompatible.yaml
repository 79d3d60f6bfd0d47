- id: engine-other-version
  category: engine-incompatible
  confidence: high
  match:
    - 'targets a different Torch-TensorRT ABI Version'
    - 'not compatible with this version of TensorRT, expecting library version (?P<runtime>[\d.]*\d) got (?P<built>[\d.]*\d)'
    - 'engine has been created with TensorRT-RTX version (?P<built>[\d.]*\d), but the current runtime is TensorRT-RTX version (?P<runtime>[\d.]*\d)'
    - 'plan file is not compatible with this version of TensorRT'
    - 'Version tag does not match'
    - 'Serialization assertion \w{0,10}VersionRead =='
    - 'plan major version does not match runtime major version'
    - 'old deserialization call on a newer plan file'
  when: &not-a-cache
    not_log: 'The timing cache will not be used'
  explains: &follow-on [engine-damaged, engine-not-loaded]
  summary: "The engine was built with TensorRT {built|of another version}, and {runtime|this one} cannot load it."
  explanation: >-
    An engine loads only in the exact release that built it. One machine often has two, such as trtexec's from a
    package and Python's from pip.
  fixes:
    - use: rebuild-engine
    - Or install the TensorRT version that built it, and check that trtexec, Python and any container all match.
    - when: {tensorrt: ">=8.6", rtx: false, jetson: false}
      summary: From TensorRT 8.6, `--versionCompatible` builds an engine that later releases can load.
  source: https://github.com/NVIDIA/TensorRT/issues/2195
  examples:
    - "[TRT] [E] 1: Error Code 1: Serialization (Serialization assertion stdVersionRead == serializationVersion failed.Version tag does not match. Note: Current Version: 232, Serialized Engine Version: 213)"
    - "[TRT] [E] 6: The engine plan file is not compatible with this version of TensorRT, expecting library version 8.6.1.6 got 8.6.0.12, please rebuild."

- id: engine-other-gpu
  category: engine-incompatible
  confidence: high
  match:
    - 'generated on an incompatible device, expecting compute (?P<here>\d+\.\d+) ?got compute (?P<built>\d+\.\d+)'
    - 'generated on an incompatible device'
    - 'The engine cannot run on this GPU, which has compute capability (?P<here>\d+\.?\d*)'
    - 'not compatible with this hardware-compatible engine'
    - 'No compatible device was found for instantiating TensorRT engine'
  explains: *follow-on
  summary: "The engine was built for another GPU (compute capability {built|unknown}, and this one has {here|another})."
  explanation: An engine holds compiled kernels for the GPU that built it.
  fixes:
    - use: rebuild-engine
    - when: {tensorrt: ">=8.6", rtx: false, jetson: false}
      summary: >-
        To share one engine among Ampere and newer GPUs, build it with `--hardwareCompatibilityLevel=ampere+` (from
        TensorRT 8.6).
    - With several GPUs, pick the same one for building and running, with `CUDA_VISIBLE_DEVICES`.
  source: https://github.com/NVIDIA/TensorRT/issues/2176
  examples:
    - "[TRT] [E] 6: The engine plan file is generated on an incompatible device, expecting compute 8.7 got compute 7.5, please rebuild."

- id: engine-other-platform
  category: engine-incompatible
  confidence: high
  match:
    - 'Platform specific tag mismatch'
    - '== expectedPlatformTag failed'
  explains: *follow-on
  summary: The engine was built on another operating system or CPU architecture.
  explanation: Engines do not move between Linux and Windows, or between a PC and a Jetson.
  fixes:
    - use: rebuild-engine
    - when: {tensorrt: ">=10.3", jetson: false}
      summary: To build on x86 Linux for Windows, pass `--runtimePlatform=WindowsAMD64`.
  source: https://github.com/pytorch/TensorRT/pull/3090
  examples:
    - "[TRT] [E] Error Code 1: Serialization (Serialization assertion plan->header.pad == expectedPlatformTag failed.Platform specific tag mismatch detected.)"

- id: engine-header-unknown
  category: engine-incompatible
  confidence: high
  match:
    - 'Magic tag does not match'
    - 'Serialization assertion \S{0,20}magicTag\w{0,4} ?=='
    - 'engine created with incompatible serialization version'
    - 'engine header does not conform to the expected format'
  when: *not-a-cache
  explains: *follow-on
  summary: The file does not start like an engine of this TensorRT version.
  explanation: >-
    It was built by another release, or is not a bare engine: Ultralytics puts JSON metadata before it, torch2trt wraps
    it in a checkpoint, and an ONNX file or a Git LFS pointer may have been passed by mistake.
  fixes:
    - use: rebuild-engine
    - >-
      If Ultralytics exported it, strip the metadata header (a 4-byte length, then that much JSON), or export ONNX and
      build with trtexec. Check too that the path is the engine's, and that it is read in binary mode.
  source: https://github.com/ultralytics/ultralytics/issues/22910
  reproduced: true
  examples:
    - "[TensorRT] ERROR: coreReadArchive.cpp (31) - Serialization Error in verifyHeader: 0 (Magic tag does not match)"

- id: engine-lacks-ultralytics-header
  category: engine-incompatible
  match: 'UnicodeDecodeError: .utf-8. codec can.t decode byte'
  when:
    log: ['autobackend\.py', 'for TensorRT inference|\[TRT\]|\[TensorRT\]']
  summary: Ultralytics expects its own metadata header before the engine, and this file has none.
  explanation: Its exporter puts JSON before the engine's bytes. trtexec writes the bare engine.
  fixes:
    - Export the engine with Ultralytics itself (`yolo export format=engine`).
    - Or upgrade Ultralytics, which has loaded engines without metadata since April 2024.
  source: https://github.com/ultralytics/ultralytics/pull/10152
  examples:
    - |
      Loading detector.engine for TensorRT inference...
      Traceback (most recent call last):
        File "/venv/ultralytics/nn/autobackend.py", line 200, in __init__
          metadata = json.loads(f.read(meta_len).decode("utf-8"))
      UnicodeDecodeError: 'utf-8' codec can't decode byte 0xe8 in position 4: invalid continuation byte

- id: engine-empty
  follows_errors: true
  category: engine-incompatible
  confidence: high
  rank: symptom
  match:
    - 'Cannot deserialize with an empty memory buffer'
    - 'deserializeCudaEngine.{0,160}condition: \(?blob\)? != nullptr'
  explains: *follow-on
  summary: The engine that was given to TensorRT is empty.
  explanation: The path is wrong, or a failed build left a file of zero bytes behind.
  fixes:
    - Check the engine's path and size. If the file is empty, delete it and rebuild, and read that build's log.
  source: https://github.com/NVIDIA/TensorRT/issues/302
  reproduced: true
  examples:
    - "[TensorRT] ERROR: INVALID_ARGUMENT: Cannot deserialize with an empty memory buffer."

- id: engine-truncated
  category: engine-incompatible
  confidence: high
  match:
    - 'header\.size == blobSize failed'
    - 'Size specified in header does not match archive size'
    - 'Mismatch between allocated memory size and expected size of serialized engine'
    - 'Engine plan blob size mismatches'
    - 'Failed to read (?:engine|plan|header) from (?:the )?stream'
    - 'CRC-32 checksum does not match'
    - 'Serialization Error in verifyHeader: 0 \(Length in header'
  explains: *follow-on
  summary: The engine file is truncated or corrupt.
  explanation: A copy or a build was interrupted, the disk was full, or the file was written or read in text mode.
  fixes:
    - Rebuild the engine or copy it again, and compare its size and checksum with the original's.
    - Open the file in binary mode (`"rb"`, `std::ios::binary`) for writing and reading, and pass its whole length.
  source: https://github.com/NVIDIA/TensorRT/issues/3848
  reproduced: true
  examples:
    - "[TRT] [E] Error Code 1: Serialization (Serialization assertion plan->header.size == blobSize failed.)"

- id: engine-needs-full-runtime
  category: engine-incompatible
  match: 'Internal Error \(Unexpected call to stub'
  explains: *follow-on
  summary: The engine was loaded by TensorRT's lean runtime, which lacks some of its kernels.
  explanation: >-
    The lean runtime runs only version-compatible engines. Linking every library in TensorRT's folder can select it by
    accident.
  fixes:
    - Link the full library, `nvinfer`, and remove `nvinfer_lean` and `nvinfer_dispatch` from the link line.
    - Or rebuild the engine with `--versionCompatible` (`BuilderFlag.VERSION_COMPATIBLE`).
  source: https://github.com/NVIDIA/TensorRT/issues/3307
  examples:
    - "[E] IRuntime::deserializeCudaEngine: Error Code 1: Internal Error (Unexpected call to stub loadRunner for ShuffleRunner.)"

- id: engine-damaged
  category: engine-incompatible
  rank: symptom
  match:
    - 'Serialization assertion (?!creator|.{0,80}plugin)'
    - 'Serialization Error in (?!load: 0 \(Cannot deserialize plugin)'
  when: *not-a-cache
  explains: [engine-not-loaded]
  summary: TensorRT could not read the engine file.
  explanation: It is damaged, or comes from another TensorRT release.
  fixes:
    - use: rebuild-engine
  source: https://github.com/NVIDIA/TensorRT/issues/1596
  reproduced: true
  examples:
    - "[TRT] [E] Error Code 1: Serialization (Serialization assertion cursor < blobSize failed.)"

- id: engine-not-loaded
  follows_errors: true
  category: engine-incompatible
  confidence: low
  rank: fallback
  match:
    - 'Failed to deserialize (?:the )?cuda engine'
    - 'deserializeCudaEngine(?:::\d+\]|:) Error Code [14]: Internal Error'
    - 'Engine deserialization failed'
    - 'Deserialize the cuda engine failed'
    - 'Deserialize engine failed from file'
    - 'Could not deserialize engine'
    - 'Internal: unable to (?:create TensorRT engine|load plan file to auto complete config)'
    - 'Unable to deserialize the TensorRT engine'
    - '.NoneType. object has no attribute .create_execution_context'
  when:
    not_log: 'Internal Error \(Assertion (?!engine)|Assertion Error in |Error Code \d+: Myelin|must have at least one output'
  summary: The engine could not be loaded, and the log does not say why.
  explanation: Most often it was built with another TensorRT version or GPU, or needs a plugin that is not loaded.
  fixes:
    - use: rebuild-engine
    - Call `trt.init_libnvinfer_plugins` and load your own plugin libraries before deserializing.
  source: https://github.com/microsoft/onnxruntime/issues/22139
  examples:
    - "[E:onnxruntime:, inference_session.cc:2045 operator()] TensorRT EP could not deserialize engine from cache: model.engine"

- id: timing-cache-incompatible
  category: engine-incompatible
  match:
    - 'Timing cache header mismatch'
    - 'The timing cache will not be used'
    - 'Failed to deserialize timing cache'
    - 'Failed to set timing cache'
    - 'TensorRT EP could not create timing cache'
  rank: symptom
  summary: The timing cache comes from another TensorRT version or GPU, or is damaged.
  explanation: It holds kernel timings for one device and one release.
  fixes:
    - Delete the timing cache file so that it is rebuilt, and keep one for each GPU model and TensorRT version.
  remedies: [fresh-timing-cache]
  source: https://github.com/NVIDIA/TensorRT/issues/3566
  examples:
    - |
      [TRT] [E] 1: Error Code 1: Serialization (Serialization assertion magicTagRead == kMAGIC_TAG failed.Magic tag does not match)
      [TRT] [E] 4: The timing cache will not be used!
