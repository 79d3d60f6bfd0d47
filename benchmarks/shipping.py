"""Judges trained models in a team's own terms, and loads a handed-over engine in plain Polygraphy. Needs a GPU.

Usage: python benchmarks/shipping.py ZOO TOKENIZER.json [classifier|encoder|detector|decoder|budget|engine]...
ZOO holds the models of `zoo_models.py`, and the tokenizer is all-MiniLM-L6-v2's. The photographs are scikit-image's.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import skimage.data
from PIL import Image
from t5_overflow import sentences

sys.path.append(str(Path(__file__).parent.parent))

from tests.support.github import HostedRepository

PHOTOGRAPHS = ("astronaut", "chelsea", "coffee", "rocket")
IMAGENET = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225]}


def run(folder, *command):
    done = subprocess.run([sys.executable, *command], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        print(done.stdout[-2000:], done.stderr[-2000:])
    return done


def check(folder, **entry):
    (folder / "trtbot.yml").write_text(json.dumps({"models": [{"path": "model.onnx", **entry}]}))
    results = json.loads(run(folder, "-m", "trtbot", "check", "--no-fix", "--format", "json").stdout)["results"]
    for result in results:
        said = [each["summary"] for each in (*result["scores"], *result["diagnoses"])]
        inputs = {each["inputs"] for each in result["comparisons"]}
        print(folder.name, result["precision"], result["status"], len(inputs), "inputs", *said, result["reason"] or "")
    return results


def place(folder, name):
    """Copy a model of the zoo, and return its outputs' names."""
    shutil.copyfile(ZOO / f"{name}.onnx", folder / "model.onnx")
    return [value.name for value in onnx.load(folder / "model.onnx").graph.output]


def save_crops(folder, count):
    chance = random.Random(0)
    for number in range(count):
        picture = Image.fromarray(getattr(skimage.data, PHOTOGRAPHS[number % len(PHOTOGRAPHS)])())
        left, top, right, bottom = (chance.uniform(0, 0.25) * side for side in picture.size * 2)
        picture.crop((left, top, picture.width - right, picture.height - bottom)).save(folder / f"{number}.jpg")


def classifier(folder):
    [logits] = place(folder, "resnet18-trained")
    save_crops(folder, 200)
    check(folder, samples="*.jpg", preprocess=IMAGENET, outputs={logits: "top_k"})


def encoder(folder):
    [states] = place(folder, "minilm-trained")
    shutil.copyfile(TOKENIZER, folder / "tokenizer.json")
    (folder / "sentences.txt").write_text("\n".join(sentences()))
    check(folder, samples="*.txt", tokenizer="tokenizer.json", outputs={states: "cosine"})


def detector(folder):
    logits, boxes = place(folder, "detr-trained")
    save_crops(folder, 20)
    outputs = {boxes: {"metric": "detections", "scores": logits}}
    check(folder, samples="*.jpg", preprocess=IMAGENET, dims={"batch": 1, "height": 384, "width": 384}, outputs=outputs)


def decoder(folder):
    place(folder, "gpt2-cache")
    inputs = {value.name: value.type.tensor_type.shape.dim for value in onnx.load(folder / "model.onnx").graph.input}
    new, past = inputs["input_ids"][1].dim_param, inputs["past.0.key"][2].dim_param
    results = check(folder, profiles=[{new: [2, 32, 64], past: 0}, {new: 1, past: [1, 64, 128]}])
    print(*(f"  {each}" for each in (results[0]["shapes"], *results[0]["more_profiles"])), sep="\n")


def budget(folder):
    """A pull request adds a wide convolution after the stem, and the budget is a tenth above the base's latency."""
    place(folder, "resnet18-trained")
    entry = {"precisions": "fp16", "dims": {"batch": 32}}
    [before] = check(folder, **entry)
    entry |= {"path": "model.onnx", "budget": {"latency": f"{1.1 * before['metrics']['latency']['median_ms']:.4f}ms"}}
    model, hosted = onnx.load(folder / "model.onnx"), HostedRepository(folder / "github")
    hosted.push_to_main({"trtbot.yml": json.dumps({"models": [entry]}), "model.onnx": hosted.in_lfs(model)})
    position, stem = next(each for each in enumerate(model.graph.node) if each[1].op_type == "Relu")
    weights = np.random.default_rng(0).normal(0, 0.02, (64, 64, 7, 7)).astype(np.float32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weights, "added"))
    added = onnx.helper.make_node("Conv", ["stem", "added"], [stem.output[0]], "/added/Conv", pads=[3] * 4)
    stem.output[0] = "stem"
    model.graph.node.insert(position + 1, added)
    hosted.run(hosted.job("pull_request", hosted.push_to_pull_request({"model.onnx": hosted.in_lfs(model)})))
    hosted.server.close()
    print(hosted.report)


def engine(folder):
    place(folder, "resnet18-trained")
    print(run(folder, "-m", "trtbot", "build", "model.onnx", "--precision", "fp16", "--out", "out").stdout)
    polygraphy = ("-c", "import sys; from polygraphy.tools._main import main; sys.exit(main())", "run")
    saved = ("--save-inputs", "in.json", "--save-outputs", "out.json", "--input-shapes", "image:[2,3,224,224]")
    run(folder, *polygraphy, "model.onnx", "--onnxrt", *saved)
    loaded = ("--load-inputs", "in.json", "--load-outputs", "out.json", "--atol", "0.05", "--rtol", "0.01")
    done = run(folder, *polygraphy, "out/model.engine", "--model-type", "engine", "--trt", *loaded)
    print(done.stdout[-3000:], done.stderr[-1000:])


if __name__ == "__main__":
    ZOO, TOKENIZER = map(Path, sys.argv[1:3])
    parts = {part.__name__: part for part in (classifier, encoder, detector, decoder, budget, engine)}
    for name in sys.argv[3:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            (home := Path(scratch, name)).mkdir()
            parts[name](home)
