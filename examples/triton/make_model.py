"""Writes a tiny classifier into Triton's repository. Its input is called `image`, or what the first argument says."""

import sys
from pathlib import Path

import numpy as np
import onnx

name = sys.argv[1] if sys.argv[1:] else "image"
model = onnx.parser.parse_model(f"""<ir_version: 9, opset_import: ["": 17]>
classifier (float[batch, 3, 32, 32] {name}) => (float[batch, 10] logits) {{
    scores = Conv({name}, filters)
    pooled = GlobalAveragePool(scores)
    logits = Flatten(pooled)
}}""")
filters = np.random.default_rng(0).normal(0, 0.2, (10, 3, 3, 3)).astype("f")
model.graph.initializer.append(onnx.numpy_helper.from_array(filters, "filters"))
(folder := Path("model_repository/classifier/1")).mkdir(exist_ok=True)
onnx.save(model, folder / "model.onnx")
