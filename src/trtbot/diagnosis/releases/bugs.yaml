# Bugs of particular releases. `log` must match the failure, and `has` is the range of releases known to show it.
# `fixed` is the first later release that is known to be free of it, and `before` the last earlier one.
- log: 'checkLinks.{0,80}Assertion item\.second != nullptr'
  has: ">=10.3,<10.4"
  fixed: "10.7"
  workaround: Build in FP16, or export the detector without its end-to-end head, which is what fails in INT8.
  source: https://github.com/ultralytics/ultralytics/issues/23841
- log: 'due to exception No Myelin Error exists'
  has: ">=10.3,<10.4"
  fixed: "10.8"
  before: "10.1"
  source: https://github.com/NVIDIA/TensorRT/issues/4477
- log: 'gvn\.cpp:\d+: CHECK\(graph\(\)\.ssa_validation'
  has: ">=10,<10.11"
  fixed: "10.11"
  source: https://github.com/NVIDIA/TensorRT/issues/4468
- log: 'Producer name: +tf2onnx'
  signal: SIGSEGV
  has: ">=10.13,<10.14"
  before: "10.12"
  source: https://github.com/NVIDIA/TensorRT/issues/4586
- log: 'No low-precision conv kernel'
  has: ">=11.2,<11.3"
  before: "10.16"
  workaround: Keep the Conv that the message names in FP32.
  source: https://github.com/NVIDIA/TensorRT/issues/4838
- log: 'due to exception Cask Pooling Runner Execute Failure'
  has: ">=10.14,<11"
  fixed: "11.2"
  before: "10.13"
  workaround: Build each engine in a separate process, with one GPU visible.
  source: https://github.com/NVIDIA/TensorRT/issues/4845
