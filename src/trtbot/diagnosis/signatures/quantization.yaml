- id: dynamic-quantization
  category: quantization
  confidence: high
  rank: root
  match: &refused
    - 'While parsing node number'
    - 'In function \w+: '
    - 'In node \d+ '
    - '(?:could not|Cannot) find plugin:? (?P<op>\w+),? version'
    - 'No importer registered for op: (?P<op>\w+)'
  when:
    node: {op: &dynamic 'DynamicQuantize\w+|MatMulInteger\w*|ConvInteger|QAttention'}
  explains: &follow-from-quantizer
    [contrib-operator, asymmetric-quantization, quantized-type-unsupported, quantization-node-refused, uint8-inside-graph]
  summary: The model was quantized dynamically for ONNX Runtime ({op}), which TensorRT cannot import.
  explanation: >-
    Dynamic quantization works out its scales while the model runs, with integer operators made for CPUs. TensorRT takes
    only QuantizeLinear and DequantizeLinear pairs with fixed scales. All these nodes come from that one choice.
  fixes: &requantize
    - Build from the original FP32 or FP16 model, as it was before ONNX Runtime quantized and optimized it.
    - use: quantize-symmetrically
  remedies: [replace-operator, cast-types, decompose-contrib]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/faq.md
  reproduced: true
  examples:
    - "In node 7 with name: q and operator: DynamicQuantizeLinear (checkDynamicQuantizeLinear): UNSUPPORTED_NODE: false"

- id: dynamic-quantization-behind-zero-point
  category: quantization
  confidence: high
  rank: root
  match: *refused
  when:
    node: {op: '(?:De)?QuantizeLinear'}
    graph_has: {op: *dynamic}
    not_log: '\[(?:DynamicQuantize|MatMulInteger|ConvInteger)'
  explains: *follow-from-quantizer
  summary: The model was quantized dynamically for ONNX Runtime, and TensorRT cannot import {count} of its nodes.
  explanation: >-
    The parser stopped at the first of them, but mending that one would only show the next. Dynamic quantization uses
    zero points and integer operators made for CPUs, while TensorRT takes only symmetric Q/DQ pairs with fixed scales.
  fixes: *requantize
  remedies: [replace-operator, cast-types, decompose-contrib]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/faq.md
  reproduced: true
  examples:
    - log: '[E] While parsing node number 0 [DequantizeLinear -> "d"]:'
      model: |
        <ir_version: 8, opset_import: ["" : 13]>
        g (uint8[2] x, float s, uint8 z) => (uint8[2] y) { d = DequantizeLinear(x, s, z)  y, a, b = DynamicQuantizeLinear(d) }

- id: operator-oriented-quantization
  category: quantization
  confidence: high
  rank: root
  match: *refused
  when:
    node: {op: 'QLinear\w+|QGemm|MatMulNBits|MatMulBnb4|GatherBlockQuantized'}
  explains: *follow-from-quantizer
  summary: The model uses ONNX Runtime's quantized operators ({op}), which TensorRT cannot import.
  explanation: TensorRT reads quantization only from QuantizeLinear and DequantizeLinear nodes around ordinary operators.
  fixes:
    - use: quantize-symmetrically
    - Build from the original FP32 or FP16 model.
  remedies: [replace-operator, cast-types, decompose-contrib]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/faq.md
  reproduced: true
  examples:
    - "[E] [TRT] 3: getPluginCreator could not find plugin: QLinearConv version: 1"

- id: asymmetric-quantization
  category: quantization
  confidence: high
  match:
    - 'shiftIsAllZeros'
    - 'Non-zero zero point is not supported'
    - 'only supports symmetric quantization'
    - 'must contains? all zeros? values'
    - 'zero.point.{0,30}must be (?:all )?(?:zero|0)'
  summary: "{op|A quantization node} has a zero point other than 0, and TensorRT quantizes only symmetrically."
  explanation: ONNX Runtime, PyTorch and TensorFlow Lite quantize activations asymmetrically unless told otherwise.
  fixes: &quantize-again
    - use: quantize-symmetrically
    - Build from the unquantized model in FP16.
  remedies: [replace-operator, cast-types, decompose-contrib]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - '[6] Assertion failed: shiftIsAllZeros(zeroPoint) && "TRT only supports symmetric quantization - zeroPt must be all zeros"'

- id: quantized-type-unsupported
  category: quantization
  confidence: high
  match:
    - 'Found (?:unsupported|invalid) input type of'
    - 'does not support UINT8'
    - 'input has type \w+ but must have type(?<!Int32 but must have type(?= FP8| Int[48]))'
    - 'specifies an (?:unsupported|invalid) data type'
    - 'only allows FP8, INT8'
    - 'Unsupported ONNX data type'
  when:
    node: {op: '(?:De)?QuantizeLinear'}
  summary: "{op} uses a type that TensorRT does not quantize to."
  explanation: It takes INT8, FP8, INT4 and FP4. UINT8 activations and INT32 biases are ONNX Runtime's defaults.
  fixes: *quantize-again
  remedies: [fold-constants, replace-operator, cast-types]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - "In node 0 with name: dq and operator: DequantizeLinear (checkNotInvalidType): UNSUPPORTED_NODE: Found unsupported input type of UINT8"

- id: quantized-bias
  category: quantization
  confidence: high
  match:
    - 'only activation (?:data)?types allowed as input'
    - 'IDequantizeLayer can only run in DataType::k'
    - 'has type Int32 but must have type (?:FP8|Int8|Int4)'
  when:
    log: 'DequantizeL'
  summary: A DequantizeLinear reads an INT32 or UINT8 tensor, typically a quantized bias, which TensorRT does not accept.
  explanation: ONNX Runtime stores biases as INT32. TensorRT wants them in floating point and quantizes them itself.
  fixes:
    - "Quantize again with `extra_options={'QuantizeBias': False}` and symmetric INT8, or fold the bias back to FP32."
    - use: quantize-symmetrically
  remedies: [fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - "[E] Error[3]: fc.bias_DequantizeLinear: only activation types allowed as input to this layer."

- id: quantization-scales-invalid
  category: quantization
  confidence: high
  match:
    - 'Scale coefficients must all be positive'
    - 'number of scales is not equal to the number of output channels'
    - 'scale and zero.point must have the same'
    - 'Cannot have scale with no coefficients'
    - 'Invalid rank for the scale tensor'
    - 'Dynamic shape for scale tensor'
    - 'has `(?:zero_point|scale)` which is not an initializer'
    - 'zero-point input (?:has an invalid|must have known) shape'
    - 'quantization axis must index a dimension'
  summary: The scale or zero point of {node|a Q/DQ node} is not one that TensorRT accepts.
  explanation: >-
    They must be constants, with positive scales, one for the tensor or one for each channel of the node's axis. A scale
    of 0 comes from a channel that was all zeros in calibration, or from rounding a tiny scale to FP16.
  fixes:
    - Calibrate again with representative data, clamp scales to a small positive value, and check the quantization axis.
    - use: fold-constants
  remedies: [fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - '[6] Assertion failed: scaleAllPositive && "Scale coefficients must all be positive"'

- id: block-quantization-shape
  category: quantization
  confidence: high
  match:
    - 'bit quantization requi\w+ an even number'
    - 'not supported for tensors with an odd last dimension'
    - 'Sub-byte quantization with odd tensor volume'
    - 'Inferred block size is not an integer'
    - 'Only a single blocking dimension is allowed'
    - 'block size .{0,60}(?:not supported|must be|unsupported)'
    - 'for block quantization, input extent must be'
    - 'quantization axis must divide into whole blocks'
    - 'Block(?:wise)? quantization (?:is not supported|requires|is implemented)'
    - 'blockSize supports only'
  summary: A 4-bit or block-quantized tensor has a shape that TensorRT cannot pack.
  explanation: Values are packed in pairs, and the quantized axis must be a whole number of blocks.
  fixes:
    - Leave that layer unquantized, or pad its dimension to a multiple of the block size.
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - "[8] Quantization to INT4 is not supported for tensors with an odd last dimension."

- id: quantized-tensor-outside-qdq
  category: quantization
  confidence: high
  match:
    - 'Tensor (?P<tensor>\S+) has datatype (?P<type>\w+) but is not (?:produced|consumed) by'
    - '(?P<type>Int8) constant is only allowed before DQ'
    - '(?<!\S)(?P<tensor>\S+): input/output with DataType (?P<type>Int8) in network without Q/DQ layers must have dynamic range'
    - 'DataType (?P<type>Int8) in network without Q/DQ layers must have dynamic range'
    - '(?P<type>Int[48]|FP[48]|E\dM\d)\b.{0,200} is only allowed before DQ'
  summary: An {type} tensor is used outside a QuantizeLinear and DequantizeLinear pair.
  explanation: To TensorRT such a type always means a quantized value, so it cannot be cast or computed on directly.
  fixes:
    - Use QuantizeLinear and DequantizeLinear (with a scale of 1 if need be) in place of Cast, or a wider type for the tensor.
  remedies: [cast-types, replace-operator]
  source: https://github.com/NVIDIA/TensorRT/issues/1973
  reproduced: true
  examples:
    - "[E] Error Code 4: API Usage Error (Tensor x has datatype FP8 but is not consumed by IPluginLayer, IDequantizeLayer.)"

- id: quantized-type-needs-newer-gpu
  category: quantization
  confidence: high
  match:
    - 'require hardware with (?P<type>FP8|FP4|INT4|INT8) support'
    - '(?P<type>FP8|FP4)\b.{0,60} not supported on (?:this |the current )?(?:SM|GPU|hardware|platform)'
  summary: The model is quantized to {type}, which this GPU does not have.
  explanation: FP8 needs compute capability 8.9 or later, and FP4 needs 10.0.
  fixes:
    - Quantize to INT8 instead, or build the FP16 model.
    - Build on a GPU that has {type}, which means Ada or Hopper for FP8 and Blackwell for FP4.
  source: https://github.com/NVIDIA/Model-Optimizer/issues/70
  examples:
    - "[E] Error Code 9: API Usage Error (Networks with FP4 Q/DQ layers require hardware with FP4 support.)"

- id: int8-without-scales
  category: quantization
  confidence: high
  match:
    - 'Calibration failure occurr?ed with no scaling factors'
    - 'Calibrator data loader provided no data'
    - 'is uniformly zero; network calibration failed'
    - 'failed while configuring INT8 mode'
  when:
    not_log: 'shape tensor|out of memory'
  summary: INT8 was requested, but the builder got no scales for the model's tensors.
  explanation: There was no calibrator, it delivered no batch, or its cache comes from another model.
  fixes:
    - Provide an INT8 calibrator that returns real batches (check its data path), and delete any stale calibration cache.
    - Quantize the model to Q/DQ nodes beforehand, or build without INT8.
  source: https://github.com/NVIDIA/TensorRT/issues/546
  examples:
    - "[E] Error Code 4: Internal Error (Calibration failure occurred with no scaling factors detected.)"

- id: int8-flag-missing
  category: quantization
  confidence: high
  match:
    - 'Int8 precision has been set for a layer or layer output, but int8 is not configured in the builder'
    - 'Q/DQ .{0,60}(?:requires?|must) .{0,40}(?:kINT8|INT8 flag|strongly.typed)'
  summary: The model has Q/DQ nodes, but the builder was not allowed to use their type.
  explanation: A weakly typed build uses only the precisions that its flags enable.
  fixes:
    - Pass `--int8` (`BuilderFlag.INT8`), or build a strongly typed network.
  source: https://github.com/NVIDIA/TensorRT/issues/4021
  examples:
    - "[E] Error Code 4: Internal Error (Int8 precision has been set for a layer or layer output, but int8 is not configured in the builder)"

- id: calibration-ranges-invalid
  category: quantization
  confidence: medium
  match:
    - 'Assertion min_ <= max_ failed'
    - 'Assertion getter\(i\) != 0'
    - '(?:calibrator|quantization|cudnnCalibrator)\.cpp\b.{0,80}Assertion'
    - 'Exception caught in (?:get_batch|read_calibration_cache)'
    - 'Assertion .{0,80}(?:dynamicRange|[sS]cales?\b).{0,40} failed(?<=calibrat.*)'
    - 'Calibration (?:table|cache) .{0,40}(?:does not match|is invalid)'
  summary: INT8 calibration failed, or gave a range that the builder cannot use.
  explanation: The calibration data may hold NaN or only zeros, or the cache may belong to another model or release.
  fixes:
    - Delete the calibration cache, and calibrate again with real, finite data of the calibration profile's shape.
    - use: quantize-symmetrically
  source: https://github.com/NVIDIA/TensorRT/issues/1634
  examples:
    - "[E] 2: [quantization.cpp::DynamicRange::70] Error Code 2: Internal Error (Assertion min_ <= max_ failed.)"

- id: calibrator-buffers-invalid
  category: quantization
  confidence: medium
  rank: root
  match:
    - 'calibrator\.c(?:u|pp)\b.{0,120}Cuda (?:Error|Runtime).{0,60}(?:illegal|invalid argument)'
    - 'an illegal memory access was encountered'
  when:
    log: 'Starting Calibration|calibrator\.c(?:u|pp)'
    not_log: 'Calibration completed|Post Processing Calibration'
  explains: [runtime, compiler-bug, calibration-ranges-invalid]
  summary: The GPU faulted during INT8 calibration, on the buffers that the calibrator supplied.
  explanation: TensorRT reads one whole batch from the pointers that `get_batch` returns, and cannot check them.
  fixes:
    - >-
      Make the calibrator's `get_batch` return a device pointer for every input, to a buffer of the calibration
      profile's shape and type, and keep it alive until the next call.
    - use: quantize-symmetrically
  source: https://github.com/NVIDIA/TensorRT/issues/815
  examples:
    - |
      [I] Starting Calibration.
      [E] Error Code 1: Cuda Runtime (an illegal memory access was encountered)

- id: qdq-placement
  category: quantization
  confidence: medium
  match:
    - 'qdqGraphOptimizer\.cpp'
    - 'Assertion .{0,60}(?:outScales|inScales|numScales|quantizationScales|CombinedScales|\bscales\.size)'
    - 'incorrectly marked as an int8 node'
    - 'Assertion .{0,20}quantizations\.'
    - 'Assertion asCopyingLeafNode\(\)'
    - 'Assertion vol == (?:1|GK) failed'
    - 'Assertion .{0,80}(?:isQuantize|isDequantize|QuantizeLinear)'
    - 'Missing Dequantization layer'
    - 'Mixed precision Q/DQ is not allowed'
    - 'Cannot propagate per-channel'
    - 'Failed to dequantize '
    - 'could not find the scaling factor used for quantization'
  summary: The builder cannot fuse the Q/DQ nodes as they are placed in this model.
  explanation: >-
    It fails on an internal assertion. Known triggers are per-channel scales on activations or on a transposed or
    grouped convolution, and Q/DQ pairs around layers that have no INT8 kernel.
  fixes:
    - >-
      Use per-tensor scales for activations, and remove the Q/DQ nodes around the failing layer (often a ConvTranspose
      or a pooling), so that it stays in FP16.
    - use: upgrade
    - use: report
  remedies: [optimization-level, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/2030
  examples:
    - "[E] Error[2]: [qdqGraphOptimizer.cpp::quantizePaths::3000] Error Code 2: Internal Error (Assertion dq != nullptr failed. )"

- id: rtx-lacks-int8-convolution
  category: quantization
  confidence: high
  rank: root
  match: 'cudnn_impl\.cpp:\d+: CHECK\(dtype == myelinTypeFloat '
  explains: [compiler-bug, no-kernel]
  summary: This TensorRT-RTX has no convolution for the type that the model is quantized to.
  explanation: The builder reports an internal check, but 1.4 and 1.5 refuse every INT8 convolution in this way.
  fixes:
    - Use TensorRT-RTX 1.7 or later, which builds INT8 convolutions, or classic TensorRT.
    - Or leave the convolutions unquantized.
  remedies: [dequantize, other-release]
  source: https://docs.nvidia.com/deeplearning/tensorrt-rtx/latest/inference-library/work-with-quantized-types.html
  examples:
    - "[E] Error Code 1: Myelin (MyelinCheckException: cudnn_impl.cpp:89: CHECK(dtype == myelinTypeFloat || dtype == myelinTypeHalf) failed.)"

- id: quantization-node-refused
  category: quantization
  confidence: medium
  rank: symptom
  match: *refused
  when:
    node: {op: '\w*(?:De)?QuantizeLinear'}
  summary: The parser refused a {op} node.
  explanation: TensorRT takes only symmetric quantization with constant scales, to INT8, FP8, INT4 or FP4.
  fixes:
    - use: quantize-symmetrically
    - use: fold-constants
  remedies: [fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/faq.md
  reproduced: true
  examples:
    - '[E] While parsing node number 3 [QuantizeLinear -> "q"]:'

- id: calibration-data-missing
  category: quantization
  match: '_Map_base::at|unordered_map::at|invalid unordered_map<K, T> key'
  when: {log: 'calib'}
  summary: TensorRT looked up a tensor's INT8 scale, and the calibration has none for it.
  explanation: The calibrator gave no batch, as when its folder of images is missing, or its cache is another model's.
  fixes:
    - Delete the calibration cache, check the path of the calibration images, and calibrate again.
  source: https://github.com/wang-xinyu/tensorrtx/issues/577
  examples: "[I] Reading the calibration cache\n[E] [TRT] 1: Unexpected exception _Map_base::at"
