- id: no-kernel-image
  category: gpu-unsupported
  confidence: high
  rank: root
  match:
    - 'no kernel image is available for execution on the device'
    - 'cudaErrorNoKernelImageForDevice'
    - 'CUDA_ERROR_NO_BINARY_FOR_GPU'
    - 'Cuda (?:failure|error):? 209\b'
    - 'Cuda (?:Runtime|Error in) .{0,120}invalid device function'
  explains: [no-kernel, compiler-bug, runtime, reserved-space-failed]
  summary: "A library that was loaded has no kernels for {gpu|this GPU}'s architecture."
  explanation: >-
    Any node in the log is only the first that was tried, and the model is not at fault. On a Jetson the usual cause is
    a TensorRT built for Arm servers (SBSA), or a second copy that hides JetPack's.
  fixes:
    - when: {log: 'Plugin\w{0,12}(?:Runner|\.cu|\.cpp)'}
      summary: Recompile the plugin for this GPU's compute capability (`-gencode` or `CMAKE_CUDA_ARCHITECTURES`).
    - when: {log: 'TORCH_USE_CUDA_DSA|with the current PyTorch installation'}
      summary: Install a PyTorch build whose CUDA version supports this GPU's compute capability.
    - >-
      See which libnvinfer is loaded (`LD_DEBUG=libs`), and replace it with a build that supports this GPU: JetPack's own
      packages on a Jetson, a newer TensorRT for a new GPU, an older one for an old GPU.
    - summary: Build a model of one Conv. If that fails too, the installation is at fault.
      command: trtbot doctor
    - Recompile any plugin or CUDA code of your own for this GPU's compute capability (`-gencode`).
  remedies: [other-release]
  source: https://github.com/NVIDIA/Stable-Diffusion-WebUI-TensorRT/issues/165
  examples:
    - |
      [E] Error[10]: Error Code 10: Internal Error (Could not find any implementation for node /first/Conv + /first/Relu.)
      [E] Error[1]: Error Code 1: Cuda Runtime (no kernel image is available for execution on the device)

- id: reserved-space-failed
  category: gpu-unsupported
  match: 'due to exception initDeviceReservedSpace'
  explains: [no-kernel]
  summary: TensorRT could not start any of its convolution kernels on this GPU.
  explanation: This is seen when the TensorRT build was not made for the GPU, such as an Arm server build on a Jetson Orin.
  fixes:
    - Install the TensorRT build for this platform. On a Jetson, use the libnvinfer that comes with JetPack.
  source: https://github.com/NVIDIA/TensorRT/issues/3806
  examples:
    - |
      [E] Error[9]: Skipping tactic 0x1f2e3d4c5b6a7988 due to exception initDeviceReservedSpace
      [E] Error[10]: Could not find any implementation for node /first/Conv.

- id: gpu-too-old
  category: gpu-unsupported
  confidence: high
  rank: root
  match:
    - 'Target GPU SM (?P<target>[3-6]\d|7[02]) is not supported'
    - 'Unsupported SM: (?P<target>0x[3-6]0\d|0x70[02])\b'
  explains: [no-kernel, compiler-bug, gpu-unsupported]
  summary: "This TensorRT release has dropped the GPU's architecture (SM {target})."
  explanation: >-
    The last releases are 8.5 for Kepler and Maxwell (SM 3.x, 5.x), 8.6 for Pascal (6.x) and 10.4 for Volta (7.0).
  fixes:
    - when: {log: 'Target GPU SM 7[02]|Unsupported SM: 0x70'}
      summary: Downgrade to TensorRT 10.4 or older, the last release for Volta.
    - when: {log: 'Target GPU SM 6\d|Unsupported SM: 0x60'}
      summary: Downgrade to TensorRT 8.6 or older, the last release for Pascal.
    - when: {log: 'Target GPU SM [35]\d|Unsupported SM: 0x[35]0'}
      summary: Downgrade to TensorRT 8.5 or older, the last release for Kepler and Maxwell.
    - Or use a newer GPU, of compute capability 7.5 (Turing) or later.
  remedies: [other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/3826
  examples:
    - "[TRT] [E] 1: Unsupported SM: 0x601"
    - "[E] Error[9]: Error Code 9: API Usage Error (Target GPU SM 70 is not supported by this TensorRT release.)"

- id: orin-missing-from-build
  category: gpu-unsupported
  confidence: high
  rank: root
  match:
    - 'Target GPU SM 87 is not supported'
    - 'Unsupported SM: 0x807\b'
  explains: [no-kernel, compiler-bug, gpu-unsupported]
  summary: This TensorRT build has no kernels for Jetson Orin (SM 87).
  explanation: Builds for Arm servers and for Thor, such as 10.13.3 for CUDA 13, leave Orin out.
  fixes:
    - >-
      Install the TensorRT that belongs to the board's JetPack (10.3 on JetPack 6.2, 10.16 on 7.2), and remove any apt
      pin or pip package that holds another.
  source: https://github.com/NVIDIA-ISAAC-ROS/isaac-ros-cli/issues/22
  examples:
    - "[E] Error[9]: Error Code 9: API Usage Error (Target GPU SM 87 is not supported by this TensorRT release.)"

- id: gpu-too-new
  category: gpu-unsupported
  confidence: high
  rank: root
  match:
    - 'Assertion major >= 0 && major < 10 failed'
    - 'Target GPU SM (?:7[3-9]|8[0-689]|9\d|\d{3}) is not supported'
    - 'Unsupported SM: (?:0x705|0x80[0-689]|0x[9a-f]0\d)\b'
    - 'Unsupported SM\b(?!: 0x[3-8])'
    - 'SM version not supported in this NVRTC version'
  explains: [no-kernel, compiler-bug]
  summary: "This TensorRT release is too old for {gpu|this GPU}, whose architecture it does not know."
  explanation: >-
    TensorRT ships compiled kernels for each architecture, so a GPU that came out after the release cannot be used.
  fixes:
    - when: {log: 'ZLUDA|Target GPU SM 88'}
      summary: ZLUDA makes an AMD GPU look like SM 88, and no TensorRT runs on it. Use an NVIDIA GPU, or another runtime.
    - when: {log: 'Target GPU SM 1[02]\d|Unsupported SM: 0x[ac]0|major < 10 failed', jetson: false}
      summary: Upgrade to TensorRT 10.8 or newer, built for CUDA 12.8 or later, which Blackwell needs.
    - when: {log: 'Unsupported SM: 0x(?:809|900)', jetson: false}
      summary: Upgrade to TensorRT 8.5 or newer (8.6 is safer), built for CUDA 11.8 or later, which Ada and Hopper need.
    - when: {log: 'Unsupported SM\.|in this NVRTC version', jetson: false}
      summary: >-
        Upgrade to a newer TensorRT and CUDA. Ampere (RTX 30) needs TensorRT 7.2 or later with CUDA 11.1, and Ada
        (RTX 40) needs 8.5 with CUDA 11.8.
    - when: {jetson: false}
      summary: If a newer TensorRT is installed already, remove the older copy that is loaded in its place.
    - use: upgrade
  remedies: [other-release]
  source: https://github.com/NVIDIA/TensorRT/issues/2727
  examples:
    - "[TRT] [E] 1: [caskUtils.cpp::trtSmToCask::147] Error Code 1: Internal Error (Unsupported SM: 0x809)"
    - "[E] Error[9]: Error Code 9: API Usage Error (Target GPU SM 121 is not supported by this TensorRT release.)"
    - "[E] [TRT] ../rtSafe/cuda/caskUtils.cpp (98) - Assertion Error in trtSmToCask: 0 (Unsupported SM.)"

- id: jetson-module-unknown
  category: gpu-unsupported
  confidence: high
  match:
    - 'Assertion upperBound != 0 failed'
    - 'Unknown embedded device.{0,20}Please update the table'
  summary: This TensorRT does not know the Jetson module, so it cannot set its memory limit.
  explanation: TensorRT 8.2 has a fixed table of modules, which lacks the 16 GB Xavier NX and later boards.
  fixes:
    - Upgrade to JetPack 5 or newer, and use the TensorRT that comes with it.
    - To stay on JetPack 4.6, install NVIDIA's TensorRT 8.2.1.9 patch for the Xavier NX 16 GB.
  source: https://github.com/NVIDIA/TensorRT/issues/1866
  examples:
    - "[E] [TRT] 2: [utils.cpp::checkMemLimit::380] Error Code 2: Internal Error (Assertion upperBound != 0 failed. Unknown embedded device detected.)"

- id: rtx-gpu-unsupported
  category: gpu-unsupported
  confidence: high
  rank: root
  match:
    - 'TensorRT-RTX does not support this compute capability'
    - 'Compute capability is invalid or not supported'
  explains: [engine-incompatible]
  summary: "TensorRT-RTX does not support {gpu|this GPU}."
  explanation: It builds for RTX GPUs from Turing on. Hopper and the Jetson boards are outside its support matrix.
  fixes:
    - Use classic TensorRT on this GPU, or run on an RTX GPU.
  remedies: [other-release]
  source: https://docs.nvidia.com/deeplearning/tensorrt-rtx/latest/reference/troubleshooting.html
  examples:
    - "[TRT] [E] The engine cannot run on this GPU, which has compute capability 9.0. TensorRT-RTX does not support this compute capability, so the engine cannot be rebuilt for it."

- id: type-needs-newer-gpu
  category: gpu-unsupported
  confidence: high
  match:
    - 'Cannot compile for target\(s\) (?P<target>[\w, ]{1,60}?), because the model contains HW-specific datatypes: b16'
    - 'BF16 precision require hardware with BF16 support'
  summary: "The model uses BF16, which {target|this GPU} does not have."
  explanation: BF16 needs compute capability 8.0 (Ampere) or later.
  fixes:
    - Export the model in FP16 or FP32 for this GPU.
    - Or build only for Ampere and newer GPUs.
  remedies: [cast-types]
  source: https://github.com/pytorch/TensorRT/pull/4643
  reproduced: true
  examples:
    - "[TRT] [E] Error Code 1: Myelin (Cannot compile for target(s) sm75, because the model contains HW-specific datatypes: b16.)"
