"""Times `trtbot reduce` against `polygraphy debug reduce` on a model that the parser refuses.

Usage: python benchmarks/reduce_speed.py MODEL [FAIL_REGEX]
Polygraphy needs the regex and onnx-graphsurgeon, and is left out without the regex. Nothing else should be running.
"""

import sys
import tempfile
from pathlib import Path

import onnx
from speed import medians, timed

POLYGRAPHY = str(Path(sys.executable).with_name("polygraphy"))


def measure(name, command, folder):
    [seconds] = medians(lambda: timed(command, folder)[0])
    operators = [node.op_type for node in onnx.load(folder / "reduced.onnx").graph.node]
    print(f"| {name} | {len(operators)} ({', '.join(operators[:5])}) | {seconds:.1f} s |", flush=True)
    (folder / "reduced.onnx").unlink()


def main(model, regex=None):
    arguments = [str(Path(model).absolute()), "--output", "reduced.onnx"]
    with tempfile.TemporaryDirectory() as scratch:
        measure("trtbot reduce", [sys.executable, "-m", "trtbot", "reduce", *arguments, "--no-cache"], Path(scratch))
        if regex:
            check = [POLYGRAPHY, "convert", "polygraphy_debug.onnx", "--convert-to", "trt", "-o", "model.engine"]
            command = [POLYGRAPHY, "debug", "reduce", *arguments, "--fail-regex", regex, "--check", *check]
            measure("polygraphy debug reduce", command, Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
