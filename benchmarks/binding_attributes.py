"""Checks every TensorRT attribute that the worker uses against NVIDIA's bindings of 8.6, 10 and 11.

Usage: python -m benchmarks.binding_attributes

It downloads the bindings wheels and imports them over empty libraries, which is enough to look at their classes.
It needs gcc and Python 3.10 or 3.11, the newest that the 8.6 wheel is made for.
"""

import ast
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from trtbot.worker.backends.bindings import network

MODULES = sorted(Path(network.__file__).parent.glob("*.py"))
# What the worker's variables hold. An attribute is found if one of the classes has it.
CLASSES = {
    "trt": [""],
    "builder": ["Builder"],
    "config": ["IBuilderConfig"],
    "context": ["IExecutionContext"],
    "engine": ["ICudaEngine", "IHostMemory"],
    "error": ["ParserError"],
    "flags": ["NetworkDefinitionCreationFlag"],
    "layer": ["ILayer", "IAttentionInputLayer"],
    "attention": ["IAttention"],
    "network": ["INetworkDefinition"],
    "parser": ["OnnxParser"],
    "reader": ["OnnxParserRefitter"],
    "refitter": ["Refitter"],
    "registry": ["IPluginRegistry"],
    "runtime": ["Runtime"],
    "tensor": ["ITensor"],
}
ATTENTION = "trt.LayerType.ATTENTION_INPUT trt.IAttentionInputLayer layer.attention attention.decomposable"
RTX_ONLY = "trt.DynamicShapesKernelSpecializationStrategy"
# A module of the worker's has the same name as a network, and a tensor is sometimes only its name.
NOT_TENSORRTS = {*(f"network.{name}" for name in dir(network)), "tensor.startswith"}
# Each release, and what it lacks. The worker reaches these only behind `hasattr` or a capability.
RELEASES = {
    "tensorrt-bindings==8.6.1": f"{ATTENTION} engine.create_runtime_config flags.STRONGLY_TYPED "
    "error.node_name error.node_operator network.add_plugin_v3 engine.device_memory_size_v2 registry.all_creators "
    "trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED config.progress_monitor trt.IProgressMonitor "
    "trt.OnnxParserRefitter reader.refit_from_file trt.TilingOptimizationLevel",
    "tensorrt-cu12-bindings==10.3.0": f"{ATTENTION} engine.create_runtime_config trt.TilingOptimizationLevel",
    "tensorrt-cu12-bindings==10.16.1.11": "",
    "tensorrt-cu12-bindings==11.4.0.106": "flags.EXPLICIT_BATCH engine.device_memory_size registry.plugin_creator_list "
    "layer.precision layer.set_output_type config.set_calibration_profile trt.IBuilderConfig.int8_calibrator",
}


def used_attributes() -> set[str]:
    """Return paths such as `parser.get_error` and `trt.MemoryPoolType.WORKSPACE`, also those given to `hasattr`."""
    found = set()
    for module in MODULES:
        for node in ast.walk(ast.parse(module.read_text())):
            if isinstance(node, ast.Attribute):
                owner, name = ast.unparse(node.value), node.attr
            elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("hasattr", "getattr"):
                owner, name = ast.unparse(node.args[0]), getattr(node.args[1], "value", None)
            else:
                continue
            owner = owner.replace("compat.tensorrt()", "trt").replace("tensorrt()", "trt")
            owner = owner if owner.startswith("trt.") and "(" not in owner else owner.rpartition(".")[2]
            if name and owner.partition(".")[0] in CLASSES:
                found.add(f"{owner}.{name}")
    return found - NOT_TENSORRTS


def inspect_bindings() -> None:
    """Run in a child, with one release on the path."""
    import tensorrt

    from trtbot.worker.backends.bindings import compat

    def exists(path: str) -> bool:
        variable, *names = path.split(".")
        starts = [getattr(tensorrt, name, None) if name else tensorrt for name in CLASSES[variable]]
        ends = [functools.reduce(lambda each, name: getattr(each, name, None), names, start) for start in starts]
        return any(end is not None for end in ends)

    missing = sorted(path for path in used_attributes() if not exists(path))
    print(json.dumps({"missing": missing, "can": {**compat.capabilities(), **compat.network_options(True)}}))


def write_empty_libraries(folder: Path, major: str) -> None:
    """Give the loader the symbols that it asks for. Nothing calls them."""
    listing = subprocess.check_output(["nm", "-D", "-u", folder / "tensorrt_bindings/tensorrt.so"], text=True)
    symbols = re.findall(r"U (\w*(?:_INTERNAL|Registry|Nv|parser)\w*)$", listing, re.MULTILINE)
    source = "".join(f"void {symbol}(void) {{}}\n" for symbol in symbols)
    for library in ("nvinfer", "nvinfer_plugin", "nvonnxparser", "nvparsers"):
        command = ["gcc", "-shared", "-xc", "-", "-o", folder / f"lib{library}.so.{major}"]
        subprocess.run(command, input=source, text=True, check=True)


def check(requirement: str, folder: Path) -> bool:
    install = [sys.executable, "-m", "uv", "pip", "install", "-q", "--no-deps", "--target", folder, requirement]
    subprocess.run(install, check=True)
    (folder / "tensorrt.py").write_text("from tensorrt_bindings import *\nfrom tensorrt_bindings import __version__\n")
    write_empty_libraries(folder, major=requirement.partition("==")[2].partition(".")[0])
    environment = {**os.environ, "PYTHONPATH": str(folder), "LD_LIBRARY_PATH": str(folder)}
    environment.pop("POLYGRAPHY_USE_TENSORRT_RTX", None)
    seen = json.loads(subprocess.check_output([sys.executable, __file__, "--inspect"], env=environment))
    surprises = set(seen["missing"]) ^ {*RELEASES[requirement].split(), *RTX_ONLY.split()}
    print(f"{requirement}: {len(seen['missing'])} missing; unexpected: {sorted(surprises)}\n  {seen['can']}")
    return not surprises


def main() -> int:
    print(f"The worker uses {len(used_attributes())} attributes.")
    with tempfile.TemporaryDirectory() as scratch:
        results = [check(requirement, Path(scratch) / str(index)) for index, requirement in enumerate(RELEASES)]
    return not all(results)


if __name__ == "__main__":
    sys.exit(inspect_bindings() if "--inspect" in sys.argv else main())
