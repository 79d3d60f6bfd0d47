# For an error that no other signature knows. Its source file, error code, phase and vocabulary still give a category.
# The first error of the log is tried against these in order, so the narrower clues come first.
- &guess
  id: some-framework-error
  category: unknown
  confidence: low
  rank: guess
  match:
    - '^(?:[\w.]{1,80})?(?:Error|Exception): .{0,40}(?:Expected all tensors|state_dict|Input type \(|weights_only|cuDNN error|Torch not compiled|unable to find an engine to execute)'
    - 'onnxruntime_pybind11_state\.(?:InvalidArgument|InvalidGraph|NotImplemented)\b(?!.*TensorRT)'
  summary: "This error is PyTorch's or ONNX Runtime's, not TensorRT's: {error}"
  explanation: No signature fits this error, so the cause is a guess from its form.
  fixes: ["Run the model without TensorRT, and mend this error there first."]
  source: https://docs.nvidia.com/deeplearning/tensorrt/latest/reference/troubleshooting.html
  examples: "[TRT] [I] Loading\nRuntimeError: Expected all tensors to be on the same device"

- <<: *guess
  id: some-memory-error
  category: out-of-memory
  match: 'OutOfMemory|out of memory|bad_alloc|ALLOC_FAILED|(?:fail\w* to|cannot|could not|unable to) allocate|allocation failed'
  summary: "Memory seems to have run out: {error}"
  fixes: [{use: use-less-memory}, {use: free-gpu-memory}]
  examples: "[E] [pool.cpp::grow::7] The arena failed to allocate a block"

- <<: *guess
  id: some-dla-error
  category: dla
  match: '\bDLA\b|dla\w*\.(?:cpp|h)|NvMediaDla|cudla'
  summary: "The DLA seems to be at fault: {error}"
  fixes: ["Build for the GPU, or allow fallback to it with `--allowGPUFallback`, to see whether the DLA is the cause.", {use: upgrade}]
  examples: "[E] [dlaPlanner.cpp::plan::7] No slot for this tensor"

- <<: *guess
  id: some-quantization-error
  category: quantization
  match: 'quantiz|calibrat|\bQ/DQ|\bqdq|dynamic range|zero.point|\bint8\b|\bfp8\b'
  summary: "Quantization seems to be at fault: {error}"
  fixes: ["Build the unquantized model in FP16. If that works, leave the failing layer out of quantization.", {use: quantize-symmetrically}, {use: upgrade}]
  examples: "[E] [weights.cpp::fold::7] The quantization of this layer is odd"

- <<: *guess
  id: some-engine-error
  category: engine-incompatible
  match: 'Error Code:? \d+: Serialization|deserializ|ArchiveReader|plan ?file|engine plan'
  summary: "A saved engine seems not to fit this TensorRT: {error}"
  fixes: [{use: rebuild-engine}]
  examples: "[E] Error Code 1: Serialization (a section is odd)"

- <<: *guess
  id: some-plugin-error
  category: missing-plugin
  match: 'plugin(?!\w*Runner)|STATUS_(?:BAD_PARAM|NOT_SUPPORTED|NOT_INITIALIZED)\b(?<!CU\w+)'
  summary: "A plugin seems to be at fault: {error}"
  fixes: ["Use a plugin library that was built for this TensorRT, and check the node's attributes, types and shapes against it.", {use: load-plugin}]
  examples: "[E] [TRT] tilePlugin.cpp:7 returned STATUS_BAD_PARAM"

- <<: *guess
  id: some-library-error
  category: installation
  match:
    - 'cannot open shared object|undefined (?:symbol|reference)|\.dll\b|DLL load|LoadLibrary|dlopen|symbol lookup|GLIBC'
    - '\b(?:ImportError|ModuleNotFoundError)\b|Driver error'
    - 'CUDA (?:initialization|driver)|Cuda ?Driver|Cudnn ?Error|Cublas ?Error|CU(?:DNN|BLAS)_STATUS'
  summary: "The installation seems to be at fault: {error}"
  fixes:
    - use: platform-versions
    - Install what the message names, in the CUDA, cuDNN and driver versions that this TensorRT was built for.
    - use: one-tensorrt
    - {summary: Check the installation., command: trtbot doctor}
  examples: "ImportError: libwidget.so: undefined reference in tensorrt"

- <<: *guess
  id: some-profile-error
  category: shape-profile
  match: 'optimization ?profile|\bprofile \d|\bk(?:MIN|OPT|MAX)\b|set(?:InputShape|BindingDimensions)|(?:min|opt|max)Shapes|dynamic (?:input|shape)'
  summary: "The optimization profile seems not to fit: {error}"
  fixes: [{use: set-profile}, "Check that each input's shape at run time lies between the profile's min and max."]
  examples: "[E] The optimization profile has an odd entry"

- <<: *guess
  id: some-type-error
  category: type-mismatch
  match: '(?:incompatible|mismatch\w*|different|same|identical) (?:input |data ?)?types?\b|\btypes? (?:mismatch|differ|must)|must (?:have|be of) type'
  summary: "Tensor types seem to conflict: {error}"
  fixes: ["Cast the node's inputs to one type in the model, and export again.", {use: upgrade}]
  examples: "[E] The layer got mismatched types"

- <<: *guess
  id: some-shape-error
  category: shape-mismatch
  match:
    - 'Shape ?Error|ShapeAnalyzer|shapeMachine|shapeContext|shapeCompiler|broadcast|reshape'
    - '(?:dimensions?|shapes?|volume|rank|channels?|weights)\b.{0,80}(?:mismatch|not match|differ|must|expected|invalid)'
    - '(?:mismatch\w*|invalid|expected|at least|inconsistent)\b.{0,40}\b(?:dim(?:ension)?s?|shapes?|volume|rank)\b'
  summary: "Shapes seem to conflict: {error}"
  fixes: ["Check that the input shapes are those that the model was exported for, and run it in ONNX Runtime at them.", {use: fold-constants}, {use: upgrade}]
  examples: "[E] The rank of this tile must be odd"

- <<: *guess
  id: some-run-error
  category: runtime
  match: 'enqueue|execute\w*\b|ExecutionContext|\w+Runner\.cpp|Cuda (?:Runtime|Error|failure)|CUDA error|cudaError|cu(?:da)?Memcpy'
  when: {not_stage: [parse, build]}
  summary: "The engine seems to fail while it runs: {error}"
  fixes: [{use: check-buffers}, {use: one-cuda-context}]
  examples: "[E] [softmaxRunner.cpp::launch::7] The stream is odd"

- <<: *guess
  id: some-form-error
  category: unsupported-form
  match: 'not (?:yet |currently )?(?:supported|implemented)|unsupported|(?:does not|doesn.t|only) supports?|UNSUPPORTED_|ModelImporter\.cpp|_importers\.cpp|onnx2trt'
  summary: "TensorRT seems not to support something in the model: {error}"
  fixes: [{use: upgrade}, {use: fold-constants}, {use: rewrite-operator}]
  examples: "[E] [TRT] This kind of window is not supported"

- <<: *guess
  id: some-call-error
  category: usage
  match:
    - 'API Usage Error|Parameter check failed|INVALID_(?:ARGUMENT|CONFIG|STATE)'
    - '^(?:AttributeError|TypeError)\b.{0,200}(?:tensorrt|serialize|engine|builder|network)|error: .{0,120}nvinfer1::'
  summary: "TensorRT seems to have been called wrongly: {error}"
  fixes: ["Change the call that the message names, and check that the code was written for this TensorRT version."]
  examples: "[E] IHostMemory::peek: Error Code 3: API Usage Error (too early)"

- <<: *guess
  id: some-internal-error
  category: compiler-bug
  match: 'Internal Error|Myelin|Error Code:? [12]: Cask|Assertion .{0,200}fail|\b(?:optimizer|builder|graphOptimizer|tacticOptimizer)\.cpp'
  summary: "TensorRT seems to have met a bug of its own: {error}"
  fixes: [{use: upgrade}, {use: optimization-level}, {use: report}]
  examples: "[E] Error Code 8: Internal Error (the planner is lost)"

- id: branches-differ-in-size
  category: unsupported-form
  confidence: medium
  rank: root
  match: 'utils\.cpp:\d+: CHECK\(static_cast<size_t>\(i\) < op->input_size\(\)\) failed'
  when:
    graph_has: {op: If}
  explains: [compiler-bug]
  summary: TensorRT-RTX cannot build an If with an output whose size depends on the branch and on another dynamic axis.
  explanation: The builder reports an internal check. The cache of a decoder that Optimum has merged is such an output.
  fixes:
    - Export each branch as a model of its own. With Optimum, `--no-post-process` keeps the two decoders apart.
  remedies: [flatten-branches, fold-constants, other-release]
  source: https://huggingface.co/docs/optimum/v1.21.2/exporters/onnx/package_reference/export
  reproduced: true
  examples:
    - log: "[E] Error Code 1: Myelin (MyelinCheckException: utils.cpp:3613: CHECK(static_cast<size_t>(i) < op->input_size()) failed.)"
      model: >-
        <ir_version: 10, opset_import: ["": 21]>
        g (float[n,s] x, float[n,t] z, bool c) => (float[n,u] y) {
        y = If(c)<then_branch = a() => (float[] p) {p = Neg(x)}, else_branch = b() => (float[] q) {q = Abs(z)}> }
