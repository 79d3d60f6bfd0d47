models:
  - path: detector.onnx
    deployed_with: build.sh
    samples: pictures/*.jpg
    preprocess: {size: [64, 64], resize: letterbox}
    outputs: {boxes: {metric: detections, at_least: 0.98}}
    budget: {latency: {orin: 30ms}, engine_size: 100MiB}
targets:
  orin: {runs-on: [self-hosted, jetson-orin]}
