models:
  - path: classifier.onnx
    precisions: int8
    samples: samples/*.npz
    outputs: {logits: {metric: top_k, axis: 1, at_least: 0.99}}
