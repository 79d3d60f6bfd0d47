models:
  - path: encoder.onnx
    precisions: fp16
    dims: {batch: [1, 8, 32], sequence: [1, 64, 256]}
    samples: sentences.txt
    tokenizer: tokenizer.json
    outputs: {embedding: {metric: cosine, at_least: 0.999}}
