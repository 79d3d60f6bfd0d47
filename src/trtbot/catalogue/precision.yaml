# A precision that the target's TensorRT cannot give this model.
- id: precision-unavailable
  category: usage
  summary: This TensorRT release cannot build in {name}.
  fixes: ["Use TensorRT 10 or later, or leave {precision} out for this target."]

- id: int8-needs-qdq
  category: quantization
  summary: "This TensorRT release has no INT8 calibrators: it runs in INT8 only what the graph marks with Q/DQ nodes."
  fixes:
    - Quantize the model to Q/DQ form, for example with NVIDIA Model Optimizer, and check that file.

- id: int8-needs-bindings
  category: quantization
  summary: "trtexec cannot calibrate INT8 from data: it makes up the ranges, so its outputs mean nothing."
  fixes:
    - >-
      Use TensorRT's Python bindings on this target (`backend: polygraphy`). Or quantize the model to Q/DQ form, for
      example with NVIDIA Model Optimizer, and check that file.

- id: int8-needs-samples
  category: quantization
  summary: INT8 is calibrated on real inputs, and this model has no `samples`.
  fixes:
    - >-
      Add `samples` to the model's entry in trtbot.yml. Or quantize the model to Q/DQ form, for example with NVIDIA Model
      Optimizer, and check that file.
