"""Small generated models, written in ONNX's text syntax."""

import json
import subprocess
import sys

import numpy as np
import onnx
from onnx import numpy_helper

HEALTHY = "(float[1,4] x) => (float[1,4] y) { m = MatMul(x, w)  y = Relu(m) }"
UNKNOWN_OPERATOR = "(float[1,4] x) => (float[1,4] y) { [mystery] y = acme.Mystery(x) }"
EMBEDDING = """(int64[batch,sequence] ids, int64[batch,sequence] attention_mask) => (float[batch,sequence,4] y)
    <int64[1] zero = {0}, int64[1] two = {2}> {
    words = Gather(table, ids)
    length = Shape<start=1, end=2>(ids)
    places = Slice(positions, zero, length, zero)
    both = Add(words, places)
    mask = Cast<to=1>(attention_mask)
    wide = Unsqueeze(mask, two)
    y = Mul(both, wide)
}"""


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


def make_model(graph, opset=17, **weights):
    domains = ', "acme": 1' if "acme." in graph else ""
    model = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": {opset}{domains}]> test {graph}')
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(array), name) for name, array in weights.items())
    return model


def save(path, graph, opset=17, **weights):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(make_model(graph, opset, **weights).SerializeToString())
    return path


def save_healthy(path, seed=0):
    return save(path, HEALTHY, w=normal(4, 4, seed=seed))


def save_embedding(path, longest=200):
    return save(path, EMBEDDING, table=normal(50, 4), positions=normal(longest, 4))


def save_overflowing(path):
    """Its layers are heavy, since classic TensorRT uses FP16 only where that is faster."""
    graph = """(float[8,64,96,96] x) => (float[8,64,96,96] y) {
        [stem] a = Conv<pads = [1, 1, 1, 1]>(x, w)  [stem_relu] b = Relu(a)
        [loud] c = Conv<pads = [1, 1, 1, 1]>(b, large)  [loud_relu] d = Relu(c)
        [quiet] e = Conv<pads = [1, 1, 1, 1]>(d, small)  [quiet_relu] f = Relu(e)
        [head] g = Conv<pads = [1, 1, 1, 1]>(f, w)  [head_relu] y = Relu(g) }"""
    w = normal(64, 64, 3, 3) / 16
    return save(path, graph, w=w, large=w * 50000, small=w / 100)


def save_with_external_weights(path, location="weights.bin"):
    """The weights go to weights.bin beside the model, whatever `location` the model names."""
    model = make_model(HEALTHY, w=normal(4, 4))
    weight = model.graph.initializer[0]
    path.parent.mkdir(parents=True, exist_ok=True)
    (path.parent / "weights.bin").write_bytes(weight.raw_data)
    weight.ClearField("raw_data")
    weight.data_location = onnx.TensorProto.EXTERNAL
    for key, value in {"location": location, "offset": "0", "length": "64"}.items():
        weight.external_data.add(key=key, value=value)
    path.write_bytes(model.SerializeToString())
    return path


def run_trtbot(folder, *arguments):
    command = [sys.executable, "-m", "trtbot", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def check_json(folder, *arguments):
    """Return `trtbot check`'s exit status, and its results by model and precision."""
    done = run_trtbot(folder, "check", "--format", "json", *arguments)
    assert done.stdout, done.stderr
    return done.returncode, {(each["model"], each["precision"]): each for each in json.loads(done.stdout)["results"]}
