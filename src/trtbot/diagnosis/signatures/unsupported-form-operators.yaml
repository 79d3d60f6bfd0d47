# Limits of single operators. Those that many share are in unsupported-form.yaml.
- id: resize-mode-unsupported
  category: unsupported-form
  confidence: high
  match:
    - 'only supports (?:asymmetric|half_pixel|floor nearest|(?:linear|cubic) resizing)'
    - 'only support round_prefer_floor'
    - 'does not support cubic interpolation'
    - 'Antialiasing is not supported'
    - 'as `keep_aspect_ratio_policy`'
    - '`axes` attribute is supported with `scales`'
    - 'support pytorch_half_pixel resizing'
    - 'Unsupported coordinate transformation mode'
    - 'Assertion failed: \(*(?:transformationMode|nearest_mode) [!=]='
    - 'The attribute mode can only be nearest'
    - 'IResizeLayer requires second input to be 1D shape tensor with length'
  summary: TensorRT supports {op|Resize}, but not with this mode or these attributes.
  explanation: Each release implements only some interpolation modes, coordinate transformations and resized axes.
  fixes:
    - >-
      Export with nearest or bilinear interpolation of the last two axes, without antialiasing, and with the
      coordinate transformation that the message names (such as asymmetric or half_pixel).
    - use: upgrade
  remedies: [replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - '[8] Assertion failed: (mode != "cubic") && "This version of TensorRT does not support cubic interpolation!"'

- id: resize-scales-unsupported
  category: unsupported-form
  confidence: medium
  match:
    - 'scales input must (?:be 1D|alig\w+ with)'
    - 'shape of input scales must align'
    - 'shape of weights must align with input data'
    - 'Assertion failed: \(?scale(?:s|_factors)\w*[.\[][^"]*'
    - 'Length of (?:scales|sizes) input must be'
  summary: The scales or sizes of {op|a Resize} are not in a form that TensorRT takes.
  explanation: It needs a 1-D constant with one value for each dimension, and older releases resize only height and width.
  fixes:
    - use: fold-constants
    - Export again at opset 13 or later, with a fixed output size in place of a scale factor.
    - use: upgrade
  remedies: [fold-constants, convert-opset]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - '[8] Assertion failed: (scales_input.shape.nbDims == 1) && "The scales input must be 1D."'
    - '[8] Assertion failed: (dims.nbDims == 1) && "The scales input must be 1D."'

- id: padding-unsupported
  category: unsupported-form
  confidence: high
  match:
    - 'only supports (?:constant 0 padding|padding on the outer)'
    - 'Unsupported pad mode'
    - 'Failed to convert padding'
    - 'does not support (?:asymmetrical padding|negative pre-padding|the form of the attribute pads)'
    - 'Assertion failed: \(?(?:mode == "constant"|convertOnnxPadding|onnx_?padding)'
  summary: TensorRT supports {op|padding}, but not this kind of padding.
  explanation: Older releases pad only height and width, and only with zeros.
  fixes:
    - use: upgrade
    - Use constant zero padding, or build the padding from Slice and Concat.
  remedies: [fold-constants, replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - '[8] Assertion failed: mode == "constant" && value == 0.f && "This version of TensorRT only supports constant 0 padding!"'

- id: pooling-form-unsupported
  category: unsupported-form
  confidence: high
  match:
    - 'does not support dilations other than 1'
    - 'Only L1 and L2 normalization are supported'
  summary: TensorRT supports {op|pooling}, but not with dilation or with a norm other than L1 and L2.
  explanation: Its pooling layers read a dense window.
  fixes:
    - Replace the pooling with strided slices and a reduction, or a dilated average with a depthwise convolution.
  remedies: [replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - '[8] (dilations[i] == 1) && "This version of TensorRT does not support dilations other than 1."'

- id: scatter-reduction-unsupported
  category: unsupported-form
  confidence: high
  match:
    - 'Attribute reduction is not supported'
    - 'ScatterND with reduction is not supported'
    - 'Unsupported reduction type'
    - 'reduction attribute must be one of'
    - 'Only linear mode is supported for now'
  summary: TensorRT supports {op|scatter}, but not with this reduction or mode.
  explanation: An exporter writes a reduction for `index_add`, `scatter_add` and `index_put(accumulate=True)`.
  fixes:
    - If the indices are distinct, gather, combine and scatter without a reduction. Otherwise multiply by a one-hot matrix.
    - use: upgrade
  remedies: [replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - '[8] Assertion failed: !attrs.count("reduction") && "Attribute reduction is not supported."'

- id: topk-too-large
  category: unsupported-form
  confidence: medium
  match:
    - 'K exceeds the maximum value allowed \((?P<limit>\d+)\)'
    - 'condition: k > 0 && k <= (?:k?MAX_TOPK_K|3840)'
    - 'Assertion .?mParams\.k'
  summary: TopK asks for more than TensorRT's limit of {limit|3840} elements.
  explanation: "`sort` and `argsort` are exported as a TopK over the whole axis, so they run into the limit too."
  fixes:
    - Reduce K to {limit|3840} or less, for example by keeping fewer candidates before NMS.
    - Split the input, take the TopK of each part and merge them, or sort outside the model.
  source: https://github.com/NVIDIA/TensorRT/issues/4390
  reproduced: true
  examples:
    - "[E] Error Code 4: API Usage Error (ITopKLayer /head/TopK: K exceeds the maximum value allowed (3840).)"

- id: recurrent-form-unsupported
  category: unsupported-form
  confidence: high
  match:
    - 'for the reverse pass of the \w+ do not match'
    - 'Coupled input/forget'
    - 'Peephole connections not supported'
    - 'Nonstandard activations within LSTM'
    - 'support sequence_lens input'
  summary: TensorRT supports {op|recurrent layers}, but not this variant.
  explanation: Both directions must use the same activations, and some gate variants are not implemented.
  fixes:
    - Split a bidirectional layer into one layer for each direction, or write the cell out in plain operators.
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - '[8] Assertion failed: inputForget == 0 && "Coupled input/forget is unsupported in the LSTM converter"'

- id: einsum-form-unsupported
  category: unsupported-form
  confidence: high
  match:
    - 'Invalid character\(s\) in Einsum equation'
    - 'Einsum.{0,80}(?:ellipsis|diagonal|more than 2 inputs).{0,40}(?:not |un)supported'
    - 'addEinsum.{0,120}nbInputs'
  summary: TensorRT supports Einsum, but not this equation.
  explanation: Older releases take at most two operands, with lower-case letters and no ellipsis or diagonal.
  fixes:
    - Write the equation with explicit lower-case letters and two operands, or replace it with MatMul and Transpose.
    - use: upgrade
  remedies: [replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - "[8] Invalid character(s) in Einsum equation: ., B"

- id: attention-form-unsupported
  category: unsupported-form
  confidence: high
  match:
    - 'is not supported in TensorRT Attention'
    - 'Option mask cannot be used together with Causal'
    - 'Key and Value must have the same shape'
    - 'mask must be broadcastable to \[batchSize'
  summary: TensorRT supports Attention, but not with these options.
  explanation: Its attention layer has no soft cap, takes a mask or causality but not both, and needs equal head sizes.
  fixes:
    - Export at an opset below 23, so that attention is written as MatMul and Softmax, which TensorRT fuses by itself.
  remedies: [inline-functions]
  source: https://docs.nvidia.com/deeplearning/tensorrt/latest/inference-library/work-with-transformers.html
  reproduced: true
  examples:
    - '[8] softcap == 0.0 && "Setting softcap is not supported in TensorRT Attention."'

- id: attention-without-fused-kernel
  category: unsupported-form
  confidence: high
  rank: root
  match: '(?P<op>Attention) operation was not supported by a dedicated kernel'
  explains: [compiler-bug, no-kernel]
  summary: TensorRT has no fused kernel for this Attention, and is not allowed to split it up.
  explanation: The fused kernels cover only some data types and head sizes. The error looks like a compiler fault, and is not.
  fixes:
    - when: {trtbot: true}
      summary: Let TensorRT decompose attention that it cannot fuse.
      config: "builder: {decomposable_attention: true}"
    - when: {trtbot: false}
      summary: Mark the attention as decomposable, with `IAttention::setDecomposable`.
    - Export at an opset below 23, so that attention is written as MatMul and Softmax.
  remedies: [decomposable-attention, inline-functions]
  source: https://docs.nvidia.com/deeplearning/tensorrt/latest/inference-library/work-with-transformers.html
  reproduced: true
  examples:
    - "[E] Error Code 1: Myelin (CHECK(composite_op->is_decomposable()) failed. Attention operation was not supported by a dedicated kernel.)"

- id: uneven-split-unsupported
  category: unsupported-form
  confidence: medium
  match: 'The last chunk size is negative'
  summary: Split cannot divide this axis into the number of outputs that it asks for.
  explanation: The axis is too short for that many chunks, or its length is not known while parsing.
  fixes:
    - Give Split explicit sizes in place of `num_outputs`.
    - use: fold-constants
  remedies: [fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - "[6] Assertion failed: sizeSliceAxisLastOne[0] >= 0: The last chunk size is negative"

- id: data-dependent-shape-unsupported
  category: unsupported-form
  confidence: medium
  match:
    - 'data[- ]dependent shapes? .{0,80}(?:not (?:supported|allowed)|unsupported)'
    - '(?:not support|not allow)\w* .{0,40}data[- ]dependent'
    - 'cannot be (?:used )?(?:inside|within) an? (?:loop|conditional)'
  summary: A shape that depends on the data is used where TensorRT cannot handle one.
  explanation: NonZero and NonMaxSuppression give such shapes, and control flow or the builder's mode may rule them out.
  fixes:
    - Keep a fixed number of results with TopK and a mask, or move that part out of the model.
    - use: upgrade
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  examples:
    - "[E] Error Code 4: Internal Error (/post/NonZero: data-dependent shapes are not supported in this context)"
