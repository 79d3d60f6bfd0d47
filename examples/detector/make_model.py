"""Writes a tiny detector with YOLO's output layout, and two pictures to check it on."""

from pathlib import Path

import numpy as np
import onnx
from PIL import Image

random = np.random.default_rng(0)
model = onnx.parser.parse_model("""<ir_version: 9, opset_import: ["": 20]>
detector (float[batch, 3, 64, 64] images) => (float[batch, 7, 64] boxes) <int64[3] shape = {0, 7, 64}> {
    ["/stem/Conv"] features = Conv <strides = [8, 8]> (images, stem)
    ["/stem/Gelu"] active = Gelu(features)
    ["/head/Conv"] grid = Conv(active, head)
    ["/head/Reshape"] rows = Reshape(grid, shape)
    ["/head/Sigmoid"] boxes = Sigmoid(rows)
}""")
for name, shape in {"stem": (16, 3, 8, 8), "head": (7, 16, 1, 1)}.items():
    model.graph.initializer.append(onnx.numpy_helper.from_array(random.normal(0, 0.2, shape).astype("f"), name))
onnx.save(model, "detector.onnx")

Path("pictures").mkdir(exist_ok=True)
for name in ("street", "park"):
    Image.fromarray(random.integers(0, 256, (90, 120, 3), dtype=np.uint8)).save(f"pictures/{name}.jpg")
