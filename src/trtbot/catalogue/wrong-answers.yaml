# The kinds of wrong answer that trtbot tells apart once it has located one.
- id: operator-computed-wrongly
  category: accuracy
  summary: TensorRT computes {place} wrongly.
  explanation: >-
    Cut out and given ONNX Runtime's own inputs, it is wrong even in FP32, so this is not rounding. It is likely a bug in
    TensorRT.
  remedies: [convert-opset, replace-operator, inline-functions, fold-constants, optimization-level, other-release]

- id: half-precision-kernel-wrong
  category: accuracy
  summary: In FP16, TensorRT computes {place} wrongly.
  explanation: >-
    Cut out, it is right in FP32, and rounding its tensors to FP16 does not explain the error. The kernel either loses
    range or precision inside, or has a bug.
  remedies: [keep-fp32, optimization-level, fp32, other-release]

- id: wrong-only-as-a-whole
  category: accuracy
  summary: The engine's output {output} is off by more than rounding explains, although each part of the model is right when built apart.
  explanation: Cutting the model removes the error, so it is likely a bug in a kernel that TensorRT fuses from several nodes.
  fixes:
    - Try another TensorRT release.
    - If the difference does no harm, set a `tolerance`, or judge the output by its task under `outputs`.
  remedies: [inline-functions, split-fusions, other-release]

- id: accumulated-rounding
  category: accuracy
  summary: In {precision}, rounding errors accumulate over {place}.
  explanation: "No operator is faulty and nothing overflows: this part of the model needs more digits than it gets."
  remedies: [keep-fp32, tf32-off, fp32]

- id: outputs-unstable
  category: accuracy
  summary: "The engine is unstable: the same input gives different answers at {place}."
  explanation: It is so even when cut out of the model, which points to a race in a kernel or a plugin.
  remedies: [one-stream, fresh-timing-cache, optimization-level, other-release]

- id: half-precision-overflow
  category: accuracy
  confidence: medium
  summary: "FP16 overflow: the tensor '{tensor}' reaches {peak}, and FP16 ends at 65,504."
  explanation: >-
    Beyond that a value becomes infinite. It need not show as NaN: a normalization whose variance overflows just gives
    zeros.
  fixes: ["List these nodes under `keep_fp32` in trtbot.yml, or use BF16, which has FP32's range."]
  remedies: [keep-fp32, fp32]
