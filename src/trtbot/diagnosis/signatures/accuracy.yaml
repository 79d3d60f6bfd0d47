# Without `match`: from trtbot's own comparison. With it: from the logs of other tools.
- id: gridsample-opset-20
  category: accuracy
  confidence: medium
  when:
    outcome: [values]
    opset: ">=20"
    node: {op: GridSample, attributes: {mode: 'linear|cubic'}}
  summary: The outputs are wrong, and the model has a GridSample that TensorRT is known to import wrongly.
  explanation: >-
    Opset 20 renamed the modes `bilinear` and `bicubic` to `linear` and `cubic`. A parser that knows only the old names
    samples the nearest neighbour instead, and gives no warning.
  fixes:
    - Export the model at opset 19 or lower.
    - use: upgrade
  remedies: [convert-opset, replace-operator, keep-fp32, fp32]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  examples:
    - outcome: values
      model: |
        <ir_version: 9, opset_import: ["" : 20]>
        g (float[1,1,4,4] x, float[1,2,2,2] p) => (float[1,1,2,2] y) { y = GridSample<mode = "linear">(x, p) }

- id: recurrent-batch-first
  category: accuracy
  confidence: medium
  when:
    outcome: [values, shape]
    node: {op: 'LSTM|GRU|RNN', attributes: {layout: '1'}}
  summary: The outputs are wrong, and the model has a batch-first {op}, which TensorRT is known to import wrongly.
  explanation: The parser ignores `layout=1` and reads the batch axis as time.
  fixes:
    - Use `layout=0`, with a Transpose before and after the node.
  remedies: [replace-operator]
  source: https://github.com/onnx/onnx-tensorrt/blob/main/onnxOpImporters.cpp
  examples:
    - outcome: shape
      model: |
        <ir_version: 8, opset_import: ["" : 14]>
        g (float[2,3,1] x, float[1,4,1] w) => (float[2,3,1,1] y) { y = LSTM<hidden_size = 1, layout = 1>(x, w, w) }

- id: outputs-unstable
  category: accuracy
  confidence: high
  when: {outcome: [unstable]}
  explains: [accuracy]
  summary: The engine gives different answers for the same input ({output}).
  explanation: Runs that disagree point to a race in a kernel or a plugin, or to a GPU that other processes are using.
  fixes:
    - Check again with nothing else running on the GPU.
    - use: upgrade
    - use: report
  remedies: [one-stream, fresh-timing-cache, optimization-level, other-release]
  source: &debug-accuracy https://github.com/NVIDIA/TensorRT/blob/main/tools/Polygraphy/how-to/debug_accuracy.md
  examples:
    - {outcome: unstable}

- id: half-precision-overflow
  category: accuracy
  confidence: high
  rank: symptom
  when: {outcome: [non-finite], precision: [fp16]}
  explains: [accuracy]
  summary: In FP16 the engine gives NaN or infinity in {output}, where the reference is finite.
  explanation: &overflow >-
    FP16 ends at 65,504. Squares in a normalization, sums over long axes and attention scores are the usual places that
    go beyond it.
  fixes: &keep-range
    - use: keep-fp32
    - Export at opset 17 or later, so that a layer norm is one LayerNormalization node, or use BF16, which has FP32's range.
  remedies: [keep-fp32, fp32]
  source: https://github.com/NVIDIA/TensorRT/issues/4338
  examples:
    - {outcome: non-finite, precision: fp16}

- id: outputs-not-finite
  category: accuracy
  confidence: high
  rank: symptom
  when: {outcome: [non-finite]}
  explains: [outputs-differ, reduced-precision-mismatch]
  summary: The engine gives NaN or infinity in {output}, where the reference is finite.
  explanation: A fused kernel may order its operations differently, or a mask of -inf may meet a multiplication.
  fixes:
    - use: upgrade
    - use: report
  remedies: [keep-fp32, tf32-off, optimization-level, fp32, other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/4066
  examples:
    - {outcome: non-finite, precision: fp32}

- id: output-shapes-differ
  category: accuracy
  confidence: high
  rank: symptom
  when: {outcome: [shape, missing]}
  summary: The engine's output {output} is missing, or has another shape than the reference's.
  explanation: >-
    TensorRT reads an operator differently from ONNX Runtime, or the shape depends on values that lie near a threshold.
  fixes:
    - If the shape depends on the data, as after NMS, check with real samples.
    - use: upgrade
    - use: report
  remedies: [fold-constants, convert-opset, replace-operator, fp32, other-release]
  source: *debug-accuracy
  examples:
    - {outcome: shape}

- id: reduced-precision-mismatch
  category: accuracy
  confidence: high
  rank: symptom
  when: {outcome: [values], precision: [fp16, bf16, int8]}
  explains: [outputs-differ]
  summary: In {precision} the engine's output {output} differs from ONNX Runtime's by more than the tolerance.
  explanation: >-
    If the FP32 engine matches, some layer needs more range or precision. An overflow need not show as NaN: a
    normalization whose variance overflows just gives zeros.
  fixes:
    - use: keep-fp32
    - &real-samples If the inputs were generated, check with real `samples`, and set a `tolerance` if the difference does no harm.
  remedies: [keep-fp32, fp32, optimization-level, other-release]
  source: *debug-accuracy
  examples:
    - {outcome: values, precision: fp16}

- id: outputs-differ
  category: accuracy
  confidence: high
  rank: symptom
  when: {outcome: [values]}
  summary: The engine's output {output} differs from ONNX Runtime's by more than the tolerance.
  explanation: At full precision that is rarely rounding. It points to an operator that TensorRT imports or fuses wrongly.
  fixes:
    - use: upgrade
    - *real-samples
    - use: report
  remedies: [tf32-off, optimization-level, fold-constants, convert-opset, replace-operator, other-release]
  source: *debug-accuracy
  examples:
    - {outcome: values, precision: fp32}

- id: logged-non-finite-outputs
  category: accuracy
  confidence: high
  match:
    - '(?:NaN|Inf) Detected \|'
    - 'contains invalid values \(NaN'
    - 'FAILED \| (?:Errors detected in output|Output Validation)'
    - 'tensor with all NaNs was produced'
  explains: [logged-mismatch]
  summary: The engine's outputs hold NaN or infinity.
  explanation: *overflow
  fixes: *keep-range
  remedies: [keep-fp32, fp32]
  source: https://github.com/NVIDIA/TensorRT/issues/4502
  examples:
    - "[E]         NaN Detected | One or more NaNs were encountered in this output"

- id: logged-mismatch
  category: accuracy
  confidence: high
  match:
    - 'Difference exceeds (?:index )?tolerance'
    - 'FAILED \| .{0,40}Mismatched outputs'
    - 'FAILED \| Output: '
    - 'Accuracy Summary .{0,200}Pass Rate: (?!100)\d'
    - 'compare outputs of different shapes'
    - 'Not equal to tolerance'
    - 'Mismatched elements: \d+'
    - 'Tensor-likes are not close'
    - 'Accuracy (?:validation|check) failed'
    - 'outputs (?:don''t|do not) match with the original model'
    - 'Tensors are not equal'
  summary: The engine's outputs differ from the reference by more than the tolerance.
  explanation: >-
    Polygraphy's default tolerance of 1e-5 also fails healthy engines, so look at the size of the error. A large one
    comes from FP16 overflow or from a fault in TensorRT.
  fixes:
    - >-
      Compare again in FP32 with TF32 off. If that matches, keep the sensitive layers (normalizations, Softmax, Pow) in
      FP32, and use a tolerance that suits the precision (`--atol`, `--rtol`).
    - use: upgrade
    - summary: Let trtbot compare with a calibrated tolerance and locate the node.
      command: trtbot check {model|model.onnx}
  remedies: [keep-fp32, tf32-off, fp32]
  source: *debug-accuracy
  examples:
    - "[E]         FAILED | Output: 'logits' | Difference exceeds tolerance (rel=0.001, abs=0.001)"

- id: logged-nan-statistics
  category: accuracy
  confidence: medium
  rank: symptom
  warning_is_enough: true
  match:
    - 'Stats: mean=-?(?:nan|inf)\b'
    - '\[ ?-?nan,? +-?nan\b'
  summary: The outputs that the log prints are NaN or infinite.
  explanation: *overflow
  fixes: *keep-range
  source: https://github.com/NVIDIA/TensorRT/issues/3473
  examples:
    - "[I]         trt-runner-N0: y | Stats: mean=nan, std-dev=nan, var=nan"

- id: weights-outside-half-range
  category: accuracy
  confidence: medium
  match: 'Error.{0,60}Weights are outside of fp16 range'
  summary: Some weights are too large for FP16.
  explanation: FP16 ends at 65,504, and older releases refuse such weights where newer ones clamp them.
  fixes:
    - use: keep-fp32
    - use: upgrade
  remedies: [keep-fp32, fp32]
  source: https://github.com/NVIDIA/TensorRT/blob/main/tools/Polygraphy/how-to/debug_accuracy.md
  examples:
    - "[E] weightConverters.cpp (160) - Misc Error in operator(): 1 (Weights are outside of fp16 range)"

# TensorRT 8 says nothing of these, so the graph alone shows them. What is logged, if anything, is about a later node.
- id: reduce-axes-ignored
  category: accuracy
  when:
    stage: &any-stage [parse, build, run, compare]
    tensorrt: "<9"
    known: version
    opset: ">=18"
    node: {op: 'Reduce(L1|L2|LogSumExp|Max|Mean|Min|Prod|SumSquare)'}
  explains: &misshapen [shape-mismatch, accuracy]
  summary: TensorRT 8 ignores the axes of {op} from opset 18, and reduces over all of them.
  explanation: Opset 18 moved the axes from an attribute to an input. Later nodes then get wrong shapes or wrong values.
  fixes: &for-tensorrt-8
    - Export the model at opset 17 or lower, with `dynamo=False` in PyTorch.
    - use: upgrade
  remedies: [convert-opset]
  source: &importers-of-8 https://github.com/onnx/onnx-tensorrt/blob/8.5-GA/builtin_op_importers.cpp
  examples:
    - tensorrt: 8.5.2.2
      stage: parse
      log: "[E] Error Code 4: Miscellaneous (IShuffleLayer flat: reshape changes volume. Reshaping [1,1] to [2].)"
      model: |
        <ir_version: 8, opset_import: ["" : 18]>
        g (float[2,3] x) => (float[2] y) <int64[1] a = {1}, int64[1] s = {2}> { m = ReduceMean(x, a) [flat] y = Reshape(m, s) }

- &shape-range-ignored
  id: shape-end-ignored
  category: accuracy
  when: {stage: *any-stage, tensorrt: "<9", known: version, node: {op: Shape, attributes: {end: '.+'}}}
  explains: [shape-mismatch, accuracy, shape-start-ignored]
  summary: TensorRT 8 ignores the start and end of Shape, and gives the whole shape.
  explanation: PyTorch's newer exporter reads one size that way. Later nodes then get wrong shapes or wrong values.
  fixes: *for-tensorrt-8
  remedies: [convert-opset]
  source: *importers-of-8
  examples:
    - tensorrt: 8.5.2.2
      stage: compare
      outcome: shape
      model: |
        <ir_version: 8, opset_import: ["" : 17]> g (float[n,3] x) => (int64[1] y) { y = Shape<end = 1>(x) }

- <<: *shape-range-ignored
  id: shape-start-ignored
  when: {stage: *any-stage, tensorrt: "<9", known: version, node: {op: Shape, attributes: {start: '-?[1-9]\d*'}}}
  explains: *misshapen
  examples:
    - tensorrt: 8.6.1
      stage: compare
      outcome: shape
      model: |
        <ir_version: 8, opset_import: ["" : 17]> g (float[n,3] x) => (int64[1] y) { y = Shape<start = 1>(x) }
