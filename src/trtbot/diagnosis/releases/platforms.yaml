# The TensorRT and CUDA that each platform ships. A row is `version: [TensorRT, CUDA]`, oldest first.
# A JetPack's row also has its L4T release and the Jetson families that it runs on.
jetpack:
  title: JetPack
  source: https://github.com/OE4T/meta-tegra
  versions:
    "4.6": ["8.2", "10.2", "32.7", nano tx2 xavier]
    "5.0": ["8.4", "11.4", "35.1", xavier orin]
    "5.1": ["8.5", "11.4", "35", xavier orin]
    "6.0": ["8.6", "12.2", "36.3", orin]
    "6.1": ["10.3", "12.6", "36.4.0", orin]
    "6.2": ["10.3", "12.6", "36", orin]
    "7.0": ["10.13", "13.0", "38.2", thor]
    "7.1": ["10.13", "13.0", "38", thor]
    "7.2": ["10.16", "13.2", "39", orin thor]
deepstream:
  title: DeepStream
  source: https://github.com/marcoslucianops/DeepStream-Yolo#requirements
  versions:
    "5.1": ["7.2", "11.1"]
    "6.0": ["8.0", "11.4"]
    "6.1": ["8.2", "11.6"]
    "6.1.1": ["8.4", "11.7"]
    "6.2": ["8.5", "11.8"]
    "6.3": ["8.5", "12.1"]
    "6.4": ["8.6", "12.2"]
    "7.0": ["8.6", "12.2"]
    "7.1": ["10.3", "12.6"]
    "9.0": ["10.14", "13.1"]
ngc:
  title: the NGC container
  source: https://docs.nvidia.com/deeplearning/frameworks/support-matrix/index.html
  versions:
    "20.12": ["7.2", "11.1"]
    "21.08": ["8.0", "11.4"]
    "21.11": ["8.0", "11.5"]
    "22.02": ["8.2", "11.6"]
    "22.05": ["8.2", "11.7"]
    "22.08": ["8.4", "11.7"]
    "22.11": ["8.5", "11.8"]
    "24.05": ["10.0", "12.4"]
    "24.07": ["10.2", "12.5"]
    "24.08": ["10.3", "12.6"]
    "24.09": ["10.4", "12.6"]
    "24.11": ["10.6", "12.6"]
    "24.12": ["10.7", "12.6"]
    "25.01": ["10.8", "12.8"]
    "25.03": ["10.9", "12.8"]
    "25.06": ["10.11", "12.9"]
    "25.10": ["10.13", "13.0"]
    "25.12": ["10.14", "13.1"]
    "26.03": ["10.16", "13.2"]
onnxruntime:
  title: ONNX Runtime
  source: https://onnxruntime.ai/docs/execution-providers/TensorRT-ExecutionProvider.html
  versions:
    "1.11": ["8.2", "11.4"]
    "1.12": ["8.4", "11.4"]
    "1.13": ["8.4", "11.4"]
    "1.14": ["8.5", "11.6"]
    "1.15": ["8.6", "11.8"]
    "1.16": ["8.6", "11.8"]
    "1.17": ["8.6", "11.8"]
    "1.18": ["10.0", "11.8"]
    "1.19": ["10.2", "12"]
    "1.20": ["10.4", "12"]
    "1.21": ["10.8", "12"]
    "1.22": ["10.9", "12"]
