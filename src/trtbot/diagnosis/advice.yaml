# Fixes that many signatures share, through `use: NAME`. The first entry whose conditions hold is given.
upgrade:
  - when: {jetson: true, known: newer}
    summary: Upgrade to {newer}. On a Jetson, a newer TensorRT comes with JetPack and not from pip.
  - when: {rtx: true}
    summary: Try the latest TensorRT-RTX release, or classic TensorRT, which supports more.
  - when: {known: newer}
    summary: "Try another TensorRT release: upgrade to {newer}, or go back to one that built this model."

fold-constants:
  - when: {trtbot: true}
    summary: Fold constants, so that values which the exporter left as small computations become initializers.
    config: "rewrites: [fold-constants]"
  - when: {not_log: '--fold-constants|[Ff]olded\w*\.onnx|Folding Constants|slimming with onnxslim|onnx-?sim'}
    summary: Fold constants, so that values which the exporter left as small computations become initializers.
    command: polygraphy surgeon sanitize {model|model.onnx} --fold-constants -o folded.onnx

keep-fp32:
  - when: {trtbot: true, known: node}
    summary: Keep {node} in FP32.
    config: "keep_fp32: [{node}]"
  - when: {trtbot: true}
    summary: Keep the sensitive nodes in FP32 by listing their names or operator types under `keep_fp32`.
  - when: {tensorrt: ">=11", known: version}
    summary: >-
      Keep {node|the sensitive nodes} in FP32 when you convert the ONNX model to FP16 (the converter's block list, or
      ModelOpt AutoCast's `--nodes_to_exclude`).
  - >-
    Keep {node|the sensitive layers} in FP32: with Cast nodes in the ONNX model or, before TensorRT 11, with
    `--precisionConstraints=obey --layerPrecisions=NAME:fp32`.

smaller-shapes:
  - Build with a smaller input size, by reducing the resolution, batch or sequence length in the profile's max shapes.

report:
  - summary: Cut the model down to the nodes that still fail, and report that to NVIDIA.
    command: trtbot reduce {model|model.onnx} --output reduced.onnx

raise-workspace:
  - when: {log: 'Memory Pools.{0,30}workspace: default', trtbot: false}
    summary: The workspace has no limit already, so free GPU memory, or build with a smaller batch or resolution.
  - when: {trtbot: true}
    summary: Remove `builder.workspace` from this model's entry, or increase it. With no limit TensorRT may use the whole GPU.
  - when: {log: 'TensorRT EP |tensorrt_execution_provider'}
    summary: Increase the workspace with the provider option `trt_max_workspace_size`, which is in bytes.
  - when: {log: NvDsInferContext}
    summary: Increase the workspace with `workspace-size`, in MiB, in nvinfer's config file.
  - when: {log: 'Torch-TensorRT|torch_tensorrt'}
    summary: Increase the workspace with Torch-TensorRT's `workspace_size`, which is in bytes.
  - when: {tensorrt: "<8.4", known: version}
    summary: >-
      Increase the workspace: `--workspace=4096` for trtexec, or `config.max_workspace_size = 1 << 32`
      (`setMaxWorkspaceSize` in C++).
  - when: {log: setMaxWorkspaceSize}
    summary: >-
      Increase the workspace: `--workspace=4096` for trtexec, or `config.max_workspace_size = 1 << 32`
      (`setMaxWorkspaceSize` in C++). Set it on the builder config if you build with one.
  - >-
    Increase the workspace limit, or remove it: `--memPoolSize=workspace:4096` for trtexec (MiB, with no suffix), or
    `config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, 1 << 32)`. Before 8.4 these are `--workspace` and
    `max_workspace_size`.

use-less-memory:
  - when: {trtbot: true}
    summary: >-
      Reduce the batch size or input resolution in the max of `dims`, or lower `builder.workspace` so that the hungriest
      kernels are not tried.
  - >-
    Reduce the batch size or input resolution (the profile's max shapes), and lower the workspace limit so that the
    hungriest kernels are not tried. An FP16 model needs about half the memory.

free-gpu-memory:
  - when: {jetson: true}
    summary: >-
      Free memory on the board, where the CPU and GPU share it: stop the desktop and other programs, add swap so that
      they can be paged out, or reboot.
  - >-
    Free GPU memory by stopping other processes (see `nvidia-smi`) and releasing any model that this process holds,
    or use a GPU with more memory.

rebuild-engine:
  - when: {log: 'TensorRT EP |tensorrt_execution_provider'}
    summary: Delete ONNX Runtime's engine cache (`trt_engine_cache_path`), so that it rebuilds the engine here.
  - when: {log: NvDsInferContext}
    summary: >-
      Delete the engine file and let DeepStream rebuild it from `onnx-file`, or rebuild it with the trtexec of the same
      container, so that both use the same TensorRT version and GPU.
  - >-
    Delete the engine file and rebuild it from the ONNX model on the machine that runs it, with the same TensorRT
    version that loads it.

optimization-level:
  - when: {trtbot: true}
    summary: Try another builder optimization level, which changes the fusions and kernels that TensorRT picks.
    config: "builder: {optimization_level: 2}"
  - when: {command: 'builder-?Optimization-?Level[= ]+[45]'}
    summary: Go back to the default builder optimization level, 3. The higher levels try kernels that are used less.
  - when: {tensorrt: ">=8.6", not_command: 'builder-?Optimization-?Level[= ]+[0-2]'}
    summary: >-
      Simplify the graph (`polygraphy surgeon sanitize --fold-constants`), make its shapes static, or from TensorRT 8.6
      try another `--builderOptimizationLevel` (0 to 5). Each changes the fusions that TensorRT picks.
  - >-
    Simplify the graph (`polygraphy surgeon sanitize --fold-constants`) or make its shapes static. Each changes the
    fusions that TensorRT picks.

convert-to-fp16:
  - when: {trtbot: true}
    summary: Ask for the precision under `precisions`, and trtbot converts the model itself.
  - summary: >-
      Remove the precision flag. A strongly typed network takes its types from the model, so convert the ONNX file to
      FP16 first (ModelOpt AutoCast), or quantize it with Q/DQ nodes for INT8.
    command: python -m modelopt.onnx.autocast --onnx_path {model|model.onnx}

pin-tensorrt-10:
  - when: {rtx: false, jetson: false}
    summary: To keep the code as it is, pin the previous major release.
    command: pip install "tensorrt<11"

one-tensorrt:
  - when: {jetson: true}
    summary: >-
      Use only JetPack's own TensorRT: remove any other libnvinfer from LD_LIBRARY_PATH and pip, and match a
      container's L4T version to the host's.
    command: sudo apt install --reinstall nvidia-jetpack
  - >-
    Keep one TensorRT version: remove older copies of its libraries from LD_LIBRARY_PATH (PATH and CUDA's `bin` folder
    on Windows), and reinstall so that the libraries, plugins and Python package all match.

mark-fewer-outputs:
  - when: {command: '--trt-outputs mark all'}
    summary: Drop `--trt-outputs mark all`, which breaks the fusions that TensorRT relies on, and mark only a few tensors.

check-buffers:
  - when: {trtbot: true}
    summary: >-
      Give the model realistic inputs, with `samples` or `inputs` in `trtbot.yml`. A generated index or size may be out
      of range.
  - when: {log: '&&&& RUNNING TensorRT.trtexec|Using random values for input|sampleInference\.cpp'}
    summary: >-
      Give trtexec real inputs with `--loadInputs`. It sizes the buffers itself, but fills them with random values, so an
      index or size may be out of range.
  - >-
    Allocate a device buffer for every input and output, sized from the context's actual shape and data type after the
    input shapes are set. Pass GPU pointers, in the engine's order, and keep them alive until the stream is synchronized.

one-cuda-context:
  - >-
    Use one CUDA context for the engine, its stream and its buffers. With PyCUDA, import `pycuda.autoprimaryctx` in
    place of `pycuda.autoinit`, or push and pop the context around each inference in every thread.

rewrite-operator:
  - when: {node: {op: NonZero}}
    summary: Replace boolean-mask indexing and `nonzero` with `torch.where(mask, a, b)`, which keeps shapes fixed.
  - when: {node: {op: NonMaxSuppression}}
    summary: Export the model without NMS, and run NMS in the application.
  - when: {node: {op: Mod}}
    summary: Replace the remainder with `a - floor(a / b) * b`, and export again.
  - when: {node: {op: 'Bitwise\w+|BitShift'}}
    summary: Replace {op} with logical operators on booleans, or with multiplication and division by powers of two.
  - when: {node: {op: DFT|STFT}}
    summary: Replace {op} with a convolution or MatMul by a fixed Fourier basis, or compute it outside the model.
  - when: {node: {op: Unique|Compress}}
    summary: Replace {op} with a mask of fixed size, or move that step out of the model.
  - Replace {op|the operator} with equivalent supported operators and export again, or implement it as a plugin.

load-plugin:
  - when: {trtbot: true}
    summary: Build the TensorRT plugin library for {op|the operator}, and list it under the target's `plugins`.
  - when: {log: 'Loading supplied plugin library|Successfully loaded tensorrt plugins'}
    summary: >-
      A plugin library is loaded already, but it does not register {op|the operator} under the name, version and
      namespace that the model asks for. Rebuild the plugin library for this TensorRT, and compare those three.
  - >-
    Build the TensorRT plugin library for {op|the operator} and load it first, with trtexec's `--staticPlugins=LIB.so`
    (`--plugins` before 8.6), `ctypes.CDLL` or LD_PRELOAD.

quantize-symmetrically:
  - >-
    Quantize again to symmetric INT8 in Q/DQ format (zero point 0), with NVIDIA Model Optimizer or with ONNX Runtime's
    `quantize_static`, `QuantFormat.QDQ`, `QInt8`, `ActivationSymmetric` on and `QuantizeBias` off.

set-profile:
  - when: {trtbot: true}
    summary: Give the min, opt and max of each dynamic dimension under `dims` or `inputs` in trtbot.yml.
  - >-
    Add an optimization profile for every dynamic input: `--minShapes`, `--optShapes` and `--maxShapes` in trtexec, or
    `profile.set_shape(name, min, opt, max)` and `config.add_optimization_profile(profile)`.

platform-versions:
  - when: {known: shipped}
    summary: "Install what {platform} was built for, which is {shipped}."
