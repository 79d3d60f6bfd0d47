"""From a pull request event to the posted comment, with real engines. Needs a GPU and PyTorch.

Usage: python benchmarks/pull_request.py FOLDER HEALTHY.onnx [PYTHON] > comment.md
The pull request also has an FP16 overflow, a custom operator, and a LayerNormalization, which TensorRT 8.5 lacks.
PYTHON is an interpreter with another TensorRT, and FOLDER keeps the job's report and logs.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))

from exported_models import export, export_faulty
from torch import nn

from tests.support.github import HostedRepository
from tests.support.models import save_overflowing

folder, healthy, *python = sys.argv[1:]
hosted = HostedRepository(folder)
hosted.push_to_main({"trtbot.yml": f"targets: {{server: {{python: {python[0]}}}}}" if python else "{}"})
custom, overflow = export_faulty(folder)[-1], save_overflowing(Path(folder, "loud.onnx"))
block = export(nn.Sequential(nn.Linear(64, 64), nn.LayerNorm(64), nn.ReLU()), (1, 16, 64), Path(folder, "block.onnx"))
files = {f"models/{path.name}": hosted.in_lfs(path) for path in (Path(healthy), block, overflow, custom)}
with hosted.start(hosted.job("pull_request", hosted.push_to_pull_request(files))) as process:
    for line in process.stdout:
        print(line, end="", file=sys.stderr, flush=True)
hosted.server.close()
print(hosted.report)
