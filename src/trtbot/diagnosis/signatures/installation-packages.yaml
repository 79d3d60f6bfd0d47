# Python and system packages that are missing, or do not fit together.
- id: torch-tensorrt-mismatch
  category: installation
  confidence: high
  match:
    - '(?:libtorchtrt|libtrtorch)\w{0,10}\.so: undefined symbol'
    - 'torch_tensorrt/_C\S{0,60}: undefined symbol'
  summary: Torch-TensorRT was built for another version of PyTorch.
  explanation: Each release links to one PyTorch release, with one CUDA version and C++ ABI.
  fixes:
    - Install matching versions of `torch` and `torch-tensorrt`, built for the same CUDA, as its release notes list them.
  source: https://github.com/pytorch/TensorRT/issues/1026
  examples:
    - "OSError: /venv/torch_tensorrt/lib/libtorchtrt.so: undefined symbol: _ZN3c104impl3cowEv"

- id: python-package-missing
  category: installation
  confidence: high
  match:
    - 'No module named .?(?P<module>tensorrt(?:_bindings|_libs|_rtx\w{0,10}|\.tensorrt)?)\b'
    - 'Module: .(?P<module>tensorrt\w{0,4})\S{0,12} is required but could not be imported'
    - 'module .(?P<module>tensorrt). has no attribute .(?:Logger|Builder|Runtime|__version__)\b'
  summary: "This Python cannot import `{module}`."
  explanation: >-
    The package is in another environment, was installed only in part, or is hidden by a file or folder of the same name.
  fixes:
    - when: {jetson: false}
      summary: >-
        Run `python -m pip install tensorrt-cu12` with this interpreter, naming the build for your CUDA. If it is there
        already, uninstall every `tensorrt*` package, and reinstall with `--no-cache-dir`.
    - >-
      On a Jetson, install JetPack's `python3-libnvinfer` with apt, and use the system Python or a virtual environment
      made with `--system-site-packages`.
  source: https://github.com/yuvraj108c/ComfyUI-Upscaler-Tensorrt/issues/33
  examples:
    - "ModuleNotFoundError: No module named 'tensorrt_bindings'"

- id: cuda-bindings-missing
  category: installation
  confidence: high
  match:
    - 'No module named .(?P<module>cuda|pycuda)\b'
    - 'cannot import name .(?:cudart|cuda). from .(?P<module>cuda)\b'
  summary: "The script needs `{module}` to call CUDA, and cannot import it."
  explanation: TensorRT's package does not allocate GPU memory, so scripts bring their own bindings for that.
  fixes:
    - when: {log: pycuda}
      summary: Install PyCUDA, with the CUDA toolkit's `nvcc` on PATH.
      command: pip install pycuda
    - when: {not_log: pycuda}
      summary: Install `cuda-python`. From version 13, import `cuda.bindings.runtime` in place of `cuda.cudart`, or pin 12.
      command: pip install "cuda-python<13"
  source: https://github.com/NVIDIA/TensorRT/issues/3856
  examples:
    - "ModuleNotFoundError: No module named 'cuda'"

- id: apt-versions-conflict
  category: installation
  confidence: high
  match: 'Depends: libnv(?:infer|onnxparsers)\S{0,24} \(\W{1,2} (?P<wanted>[^)]{1,60})\) but'
  summary: "apt cannot install TensorRT {wanted}, because it picks another version for the packages that it depends on."
  explanation: apt takes the newest version of every dependency that is not named, whatever CUDA it is for.
  fixes:
    - Pin the same version on every `libnvinfer*` and `libnvonnxparsers*` package (`NAME={wanted}`).
    - Or install from the tar file or with pip.
  source: https://github.com/NVIDIA/TensorRT/issues/1741
  examples:
    - " tensorrt : Depends: libnvinfer10 (= 10.3.0.26-1+cuda12.5) but 10.9.0.34-1+cuda12.8 is to be installed"

- id: no-wheel-for-jetson
  category: installation
  confidence: high
  match: 'TensorRT does not currently build wheels for Tegra'
  explains: [wheel-not-installed]
  summary: pip has no TensorRT for a Jetson.
  explanation: On a Jetson, TensorRT is tied to the driver, and both come with JetPack.
  fixes:
    - summary: >-
        Use JetPack's own package, from the system Python or a virtual environment made with `--system-site-packages`.
      command: sudo apt install python3-libnvinfer
  source: https://github.com/NVIDIA/TensorRT/issues/4176
  examples:
    - "RuntimeError: TensorRT does not currently build wheels for Tegra systems"

- id: wheel-not-installed
  category: installation
  match:
    - '(?:Could not build wheels|Failed building wheel|No matching distribution found) for (?:nvidia.)?tensorrt'
    - 'Could not find a version that satisfies the requirement (?:nvidia.)?tensorrt'
    - 'tensorrt\S{1,60}\.whl is not a supported wheel on this platform'
  summary: pip could not install TensorRT.
  explanation: >-
    The `tensorrt` package only fetches the real wheels from NVIDIA's index. They exist for some Python versions and
    platforms, and for Windows only from TensorRT 10.
  fixes:
    - Upgrade `pip`, `setuptools` and `wheel`, check that NVIDIA's package index is reachable, and install again.
    - Or install the wheel for your Python version from NVIDIA's tar or zip package. On a Jetson, use JetPack's own.
  source: https://github.com/NVIDIA/TensorRT/issues/3685
  examples:
    - "ERROR: Could not build wheels for tensorrt, which is required to install pyproject.toml-based projects"

- id: numpy-too-new
  category: installation
  match: 'module .numpy. has no attribute .bool\b'
  summary: The code uses `np.bool`, which NumPy 1.24 removed.
  explanation: TensorRT's own `nptype` does so up to release 8.5.
  fixes:
    - summary: Downgrade NumPy to 1.23, or set `np.bool = np.bool_` before calling TensorRT.
      command: pip install "numpy<1.24"
    - use: upgrade
  source: https://github.com/NVIDIA/TensorRT/issues/2567
  examples:
    - "AttributeError: module 'numpy' has no attribute 'bool'."

- id: system-library-too-old
  category: installation
  confidence: high
  match: 'version .(?P<symbols>(?:GLIBCXX|GLIBC|CXXABI)_[\d.]+). not found'
  summary: "A library needs {symbols}, which this system's C or C++ runtime lacks."
  explanation: It was built for a newer distribution, or conda's older libstdc++ is loaded in place of the system's.
  fixes:
    - Upgrade libstdc++ (`libstdcxx-ng` in conda), or install the TensorRT build for this operating system's release.
    - Or use a container that matches the host. On a Jetson, that is one for the same JetPack version.
  source: https://docs.nvidia.com/deeplearning/tensorrt/archives/tensorrt-1001/release-notes/index.html
  examples:
    - "ImportError: /lib64/libc.so.6: version `GLIBC_2.28' not found (required by libnvinfer.so.10)"

- id: trtexec-not-found
  category: installation
  confidence: high
  match:
    - 'trtexec: (?:command )?not found'
    - 'command not found: trtexec'
    - 'trtexec(?:\.exe)?. is not recognized as'
    - 'No such file or directory: .\S{0,80}trtexec\b'
  summary: trtexec is not installed, or not on PATH.
  explanation: pip's packages do not include it.
  fixes:
    - Add its folder to PATH. JetPack and the Debian packages put it in /usr/src/tensorrt/bin.
    - Install TensorRT from the Debian, tar or zip package, or use NVIDIA's container.
  source: https://docs.nvidia.com/deeplearning/tensorrt/11.4.0/reference/troubleshooting-faq.html
  examples:
    - "bash: trtexec: command not found"

- id: headers-not-found
  category: installation
  confidence: high
  match:
    - '(?P<file>nvinfer)_LIB_PATH-NOTFOUND'
    - 'Cannot open include file: .(?P<file>Nv(?:Infer|OnnxParser)\w{0,20}\.h)'
    - '(?P<file>Nv(?:Infer|OnnxParser)\w{0,20}\.h).?: No such file or directory'
    - 'cannot find (?P<file>-lnv(?:infer|onnxparser)\w{0,10})'
  summary: "The compiler cannot find TensorRT ({file})."
  explanation: pip's packages have no headers and no libraries to link with.
  fixes:
    - Install TensorRT's development packages or its tar file, and add its `include` and `lib` folders to the build's paths.
  source: https://github.com/dusty-nv/jetson-inference/issues/281
  examples:
    - "main.cpp:3:10: fatal error: NvInfer.h: No such file or directory"
