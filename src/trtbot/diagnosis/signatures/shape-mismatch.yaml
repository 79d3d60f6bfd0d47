- id: reshape-changes-volume
  category: shape-mismatch
  confidence: high
  match:
    - 'reshape changes volume(?:.{0,50}Reshaping (?P<from>\[[^\]]*\]) to (?P<to>\[[^\]]*\]))?'
    - 'reshape would change volume(?: (?P<from>\d+) to (?P<to>\d+))?'
    - 'reshape wildcard -1 has (?:no integer|infinite)[\w ]*(?:\. Reshaping (?P<from>\[[^\]]*\]) to (?P<to>\[[^\]]*\]))?'
    - 'reshaping failed for tensor'
    - 'volume mismatch\. Input dimensions (?P<from>\[[^\]]*\]).{0,60}?(?P<to>\[[^\]]*\])'
    - 'Reshape dimension of -1 has (?:no|indeterminate) solution'
    - 'reshape dimensions have more than one -1'
    - 'input tensor cannot be reshaped to the requested shape'
    - 'Mismatched number of elements in reshape'
  summary: A reshape would change the number of elements, from {from|its input's} to {to|its target's}.
  explanation: >-
    Usually the export baked a size of its example input into the Reshape, so the model works only at that batch size or
    resolution.
  fixes:
    - &export-dynamic >-
      Export again with dynamic axes, and take sizes from the tensor (`x.shape[0]` or -1) in place of fixed numbers.
    - &export-shape >-
      Use the input shape that the model was exported with, as the profile's min, opt and max and at run time.
  remedies: [correct-profile, fold-constants]
  source: https://github.com/NVIDIA/TensorRT/issues/3990
  reproduced: true
  examples:
    - "[E] Error Code 4: Miscellaneous (IShuffleLayer Reshape_9: reshape changes volume. Reshaping [2,6] to [1,6].)"

- id: broadcast-conflict
  category: shape-mismatch
  confidence: high
  match:
    - 'broadcast dimensions must be conformable'
    - 'dimensions not compatible for (?:elementwise|select)'
    - 'broadcast with incompatible dimensions'
    - 'elementwise inputs must have (?:the )?same (?:number of )?dimensions'
    - 'incompatible shapes for tensors that need to be broadcastable'
    - 'Cannot broadcast (?:a higher rank|shapes that)'
    - 'Failed to broadcast tensors elementwise'
    - 'CHECK_BROADCAST'
    - 'incompatible dimensions .{0,60}broadcast'
    - 'Attempting to broadcast an axis by a dimension other than 1'
    - 'shape of the condition input tensor must be the same'
    - 'same dimensions or follow broadcast rules'
  summary: The inputs of {node|an element-wise operation} have shapes that cannot be broadcast together.
  explanation: >-
    A size from the export's example input is fixed in one branch, or the input shape is not a multiple of the model's
    stride, so that two branches round differently.
  fixes:
    - &check-in-onnxruntime >-
      Run the model in ONNX Runtime with the same input shapes. If it fails there too, use the shapes that it was
      exported with, or export it again with dynamic axes.
    - use: fold-constants
    - use: upgrade
  remedies: [correct-profile, fold-constants]
  source: https://github.com/NVIDIA/TensorRT/issues/1947
  reproduced: true
  examples:
    - "[E] Error Code 4: Miscellaneous (IElementWiseLayer /neck/Add: broadcast dimensions must be conformable)"

- id: if-branch-shapes-differ
  category: shape-mismatch
  confidence: high
  match:
    - '(?P<node>(?<![^\s(])[^\s(]+)_OutputLayer: IIfConditionalOutputLayer inputs must have the same shape'
    - 'ConditionalOutputLayer inputs must have the same'
    - 'ConditionalOutputLayer (?P<node>\S+)_OutputLayer: (?:Must have inputs with equal|.{0,40}(?:shape|dimension))'
    - 'dimensions not compatible for if-conditional'
    - 'Mismatch in output dimensions of then and else'
  summary: The two branches of the If node {node|in this model} return different shapes.
  explanation: >-
    TensorRT needs one rank for both. PyTorch exports such an If for `squeeze(dim)` when it cannot tell whether the
    dimension is 1.
  fixes:
    - summary: Fold constants, with fixed input shapes if need be, which removes an If whose condition is known.
      command: polygraphy surgeon sanitize {model|model.onnx} --fold-constants -o folded.onnx
    - Replace `squeeze` with indexing or `reshape`, or otherwise make both branches return the same shape, and export again.
  remedies: [fold-constants]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/docs/operators.md
  reproduced: true
  examples:
    - "[E] Error[4]: /dec/If_OutputLayer: IIfConditionalOutputLayer inputs must have the same shape. Shapes are [4] and [4,1]."

- id: loop-state-changes-shape
  category: shape-mismatch
  confidence: high
  match:
    - 'IRecurrenceLayer (?:must have inputs with same shape|inputs must have the same)'
    - 'inputs to IRecurrenceLayer (?:have different dimensions|mismatched)'
    - 'IRecurrenceLayer.{0,80}shape.invariant'
  summary: A value that a Loop carries changes its shape from one iteration to the next.
  explanation: TensorRT's loops keep every carried tensor at one shape, so a tensor cannot grow by concatenation.
  fixes:
    - Allocate the tensor at its final size and write into it, or collect the results as a scan output.
    - Unroll the loop, or run it in the application around an engine for one step.
  source: https://github.com/onnx/onnx-tensorrt/blob/main/LoopHelpers.cpp
  reproduced: true
  examples:
    - "[E] Error Code 4: API Usage Error (IRecurrenceLayer must have inputs with same shape. First input a has shape [2] and second input b has shape [4].)"

- id: matmul-inner-dimensions
  category: shape-mismatch
  confidence: high
  match:
    - 'last dimension of input0 = (?P<left>\S+) and (?:second to )?last dimension of input1 = (?P<right>\S+)'
    - 'attempt to multiply two matrices with mismatching'
    - 'MatrixMultiply.{0,120}(?:dimensions? .{0,40}(?:must match|mismatch|not compatible)|same number of dimensions)'
    - 'MatMul dimension mismatch'
    - 'mismatching dimensions to multiply along'
    - 'inner dimension mismatch'
  summary: In {node|a matrix multiplication}, the left input's {left|number of} columns and the right input's {right|number of} rows differ.
  explanation: A fully connected layer fixes the size of its input, so another resolution or length does not fit it.
  fixes: [*export-shape, *check-in-onnxruntime]
  remedies: [correct-profile]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - "[E] Error Code 4: Internal Error (/fc/MatMul: last dimension of input0 = 512 and second to last dimension of input1 = 2048 but must match.)"

- id: concat-dimensions
  category: shape-mismatch
  confidence: high
  match:
    - 'all concat input tensors must have the same (?:number of )?dimensions'
    - 'Concat.{0,120}dimensions? (?:mismatch|not compatible|must match)'
    - 'dimensions not compatible for concat'
    - 'axis \d+ dimensions must be equal for concatenation'
  summary: The inputs of {node|a Concat} differ in a dimension other than the one being joined.
  explanation: In an encoder-decoder this happens when the input size is not a multiple of the total stride.
  fixes:
    - Use an input height and width that are multiples of the model's stride, such as 32 or 64.
    - *check-in-onnxruntime
  remedies: [correct-profile]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  reproduced: true
  examples:
    - "[E] Concat_7: all concat input tensors must have the same dimensions except on the concatenation axis (1), but dimensions mismatched at index 2."

- id: weights-do-not-fit-input
  category: shape-mismatch
  confidence: high
  match:
    - 'kernel weights has count \d+ but \d+ was expected'
    - 'number of kernel weights does not match'
    - 'count of \d+ weights in kernel, but'
    - 'Kernel weight dimension failed to broadcast to input'
    - 'weights has count \d+ but \d+ was expected'
    - 'misaligns? with the (?:channel size|input kernel|weight tensor|shape of the input)'
    - 'Assertion failed: \(?nchan == -1'
    - 'group count must divide (?:input|output) channel'
    - 'convolution channel configuration'
  summary: The weights of {node|a layer} do not fit the number of channels of its input.
  explanation: >-
    The input has another layout or channel count than the model expects, or the weights come from another variant of
    the network than the code that builds it.
  fixes:
    - Make the network's definition match the weights (the model variant, its version and the number of classes).
    - Check that the input shape is NCHW and has the channel count that the model was trained with.
  source: https://github.com/NVIDIA/TensorRT/issues/1753
  reproduced: true
  examples:
    - "[E] [TRT] 3: conv1:kernel weights has count 864 but 432 was expected"

- id: input-too-small
  category: shape-mismatch
  confidence: high
  match:
    - 'with inherently negative length'
    - 'spatial dimension of (?:convolution|pooling|deconvolution).{0,30} output cannot be negative'
    - 'image size is smaller than filter size'
    - 'length of reduction axis \(\d+\) is smaller than K'
    - 'out of bounds slice'
    - 'ISliceLayer has (?:out of bounds access|negative size)'
    - 'gather index \(-?\d+\) must be'
    - 'slice is out of input range'
    - 'index exceeds or equals length of data'
  summary: A tensor is too small for the window, slice or index that {node|a layer} applies to it.
  explanation: The input shape is smaller than the model needs. trtexec sets a dynamic dimension to 1 unless told otherwise.
  fixes:
    - Give the build realistic input shapes, and raise the profile's min shape to the smallest that the model can run.
    - *check-in-onnxruntime
  remedies: [correct-profile]
  source: https://github.com/NVIDIA/TensorRT/issues/1947
  reproduced: true
  examples:
    - "[E] Error Code 4: Internal Error (Tensor pool_output has axis 2 with inherently negative length.)"

- id: rank-conflict
  category: shape-mismatch
  confidence: medium
  match:
    - 'at least \d+ dimensions are required for input'
    - 'Axis must be in the range'
    - 'Assertion failed: \(?axis >= 0 && axis <'
    - 'number of spatial dimensions and the kernel shape'
    - 'must have the same rank'
    - 'first_?transpose\W* is not valid'
    - 'is not a permutation of'
    - 'axis should be in range \[-r'
    - 'mismatch in number of dimensions for'
  summary: "{node|A layer} gets a tensor with another number of dimensions than it needs."
  explanation: A missing batch dimension, or a `squeeze()` that removed a batch of 1, shifts every axis after it.
  fixes:
    - Check that the inputs have the batch dimension that the model was exported with, and give `squeeze` an explicit axis.
    - *check-in-onnxruntime
  remedies: [fold-constants]
  source: https://github.com/Tencent/Forward/issues/9
  reproduced: true
  examples:
    - "[E] [TRT] conv_1: at least 4 dimensions are required for input."

- id: not-usable-as-shape
  category: shape-mismatch
  confidence: medium
  match:
    - 'cannot be used to compute a shape tensor'
    - 'output can ?not be used as shape tensor'
    - 'applied to shape tensor must have 0 or 1'
    - 'unsupported shape.tensor producing layer'
    - 'is not a valid shape tensor'
    - 'shape tensor .{0,60}must (?:be|have) (?:0|1|build-time)'
    - 'Shape tensor cast elision failed'
    - 'applied to shape tensor must have constant'
    - 'must be [01]D shape tensor'
    - 'shape tensor is required to be 1D'
  summary: A shape is computed with an operation that TensorRT does not allow in shape calculations.
  explanation: >-
    Shapes are worked out before the model runs, by a small set of integer operations. An exported Pad or interpolation
    often brings in others.
  fixes:
    - use: fold-constants
    - use: upgrade
    - Compute the size with integer arithmetic on `x.shape`, or export with static shapes.
  remedies: [fold-constants, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/4474
  examples:
    - "[E] Error Code 9: Internal Error (Floor_12: IUnaryLayer cannot be used to compute a shape tensor)"

- id: shape-tensor-not-integer
  category: shape-mismatch
  confidence: medium
  match:
    - '(?P<tensor>(?<![^\s(])[^\s(]+): (?:network input that is )?shape tensor must have type Int'
    - 'Network input (?P<tensor>\S+) is a shape tensor and must have type'
    - 'shape tensor must have type Int'
  summary: "{tensor|A tensor} decides a shape, so it must be an integer, and it is not."
  explanation: A floating-point input such as an image size or a scale factor flows into a Reshape, Resize or Slice.
  fixes:
    - Change {tensor|the tensor} to an INT32 input (cast it inside the model), or make it a constant, and export again.
    - use: fold-constants
  remedies: [cast-types, fold-constants]
  source: https://github.com/NVIDIA/TensorRT/issues/2968
  reproduced: true
  examples:
    - "[E] Error Code 4: Internal Error (image_size: network input that is shape tensor must have type Int32)"

- id: shape-check-failed
  category: shape-mismatch
  confidence: medium
  rank: symptom
  match:
    - 'violate shape constraints'
    - "Condition '[^']{1,3}' violated"
    - 'Error Code \d+: Shape Error'
    - 'Shape Error in '
    - 'Error Code 7: Internal Error'
    - 'Error while computing output extent'
    - 'output shape can ?not be computed'
    - 'could not compute output dimensions'
    - 'number of dimensions should remain the same'
    - 'rank of operands should be the same'
    - 'Could not resolve slots'
    - 'ShapeInferenceError'
    - 'Error Code 4: Miscellaneous'
    - '\bI\w{1,30}Layer\b.{0,120}(?:dimensions?|shapes?|extents?) .{0,40}(?:mismatch|must (?:match|be equal)|differ)'
  summary: The shapes that reach {node|a layer} conflict with each other.
  explanation: Either the input shapes do not suit the model, or the export fixed a size that should vary.
  fixes: [*check-in-onnxruntime, *export-dynamic]
  remedies: [correct-profile, fold-constants]
  source: https://github.com/NVIDIA/TensorRT/issues/1947
  reproduced: true
  examples:
    - "[E] Error Code 7: Internal Error (Gather_4: Condition '==' violated: 3 != 4. Instruction: CHECK_EQUAL 3 4.)"
