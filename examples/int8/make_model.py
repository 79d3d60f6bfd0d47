"""Writes a tiny classifier, quantized with ONNX Runtime's defaults, and some inputs to check it on."""

from pathlib import Path

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationDataReader, quantize_static

random = np.random.default_rng(0)
model = onnx.parser.parse_model("""<ir_version: 9, opset_import: ["": 17]>
classifier (float[1, 3, 32, 32] image) => (float[1, 10, 1, 1] logits) {
    ["/stem/Conv"] features = Conv(image, stem)
    ["/stem/Relu"] active = Relu(features)
    ["/head/Conv"] scores = Conv(active, head)
    ["/head/Pool"] logits = GlobalAveragePool(scores)
}""")
for name, shape in {"stem": (16, 3, 3, 3), "head": (10, 16, 1, 1)}.items():
    model.graph.initializer.append(onnx.numpy_helper.from_array(random.normal(0, 0.2, shape).astype("f"), name))
images = random.random((8, 1, 3, 32, 32), np.float32)
Path("samples").mkdir(exist_ok=True)
for number, image in enumerate(images):
    np.savez(f"samples/{number}.npz", image=image)


class Images(CalibrationDataReader):
    left = iter(images)

    def get_next(self):
        return next(({"image": image} for image in self.left), None)


quantize_static(model, "classifier.onnx", Images())
