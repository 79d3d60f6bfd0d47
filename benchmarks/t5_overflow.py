"""Times the fix of T5's FP16 overflow, and tries it on sentences that it was not chosen from.

Usage: python benchmarks/t5_overflow.py FOLDER [PYTHON]
FOLDER is the `t5` of `published_models.py`. With a PYTHON that has nvidia-modelopt[onnx], AutoCast is timed too, and
its model is kept in FOLDER. With a GPU, the engines are compared and timed.
"""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import yaml
from speed import timed
from tokenizers import Tokenizer

TRTBOT = [sys.executable, "-m", "trtbot"]
POLYGRAPHY = str(Path(sys.executable).with_name("polygraphy"))
SENTENCES = 100
MASKED = 1e30  # an attention mask's stand-in for minus infinity, which may saturate


def sentences():
    pages = sorted((Path(__file__).parents[1] / "docs").glob("*.md"))
    text = " ".join(page.read_text().replace("\n", " ") for page in pages)
    return list(dict.fromkeys(re.findall(r"(?<=\. )[A-Z][\w ,']{20,300}\.", text)))[:SENTENCES]


def largest_in_fp16(original, converted, tokenizer):
    """Run the original in FP32, and watch the tensors that the converted model holds in FP16."""
    values = onnx.shape_inference.infer_shapes(onnx.load(converted)).graph.value_info
    halves = {value.name for value in values if value.type.tensor_type.elem_type == onnx.TensorProto.FLOAT16}
    halves = {name.removesuffix("_fp16") for name in halves}
    model = onnx.load(original)
    watched = [name for node in model.graph.node for name in node.output if name in halves]
    assert watched, "the converted model names its tensors differently"
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in watched)
    runtime = onnxruntime.InferenceSession(model.SerializeToString())
    peaks = []
    for sentence in sentences():
        ids = np.array([tokenizer.encode(sentence).ids])
        tensors = runtime.run(watched, {"input_ids": ids, "attention_mask": np.ones_like(ids)})
        peaks.append(max(np.abs(each).max(initial=0, where=np.abs(each) < MASKED) for each in tensors))
    return len(watched), np.array(peaks)


def compare_engines(folder, export):
    """Check the fixed model on the sentences, and time it beside FP32 and AutoCast's model."""
    (folder / "sentences.txt").write_text("\n".join(sentences()))
    shutil.copyfile(export / "tokenizer.json", folder / "tokenizer.json")
    fixed = yaml.safe_load((folder / "trtbot.yml").read_text())["models"][-1]
    shared = {"dims": {"batch_size": [1, 8, 8], "encoder_sequence_length": [1, 128, 128]}}
    entries = [fixed | shared | {"precisions": ["fp32", "fp16"], "samples": "*.txt", "tokenizer": "tokenizer.json"}]
    if (export / "autocast.onnx").exists():
        shutil.copyfile(export / "autocast.onnx", folder / "autocast.onnx")
        entries.append(shared | {"path": "autocast.onnx", "precisions": "fp32", "builder": {"strongly_typed": True}})
    (folder / "trtbot.yml").write_text(json.dumps({"models": entries}))
    for result in json.loads(timed([*TRTBOT, "check", "--no-fix", "--format", "json"], folder)[1].stdout)["results"]:
        errors, latency = [each["error"] or 0 for each in result["comparisons"]], result["metrics"]["latency"]
        figures = (
            f"{len(errors)} inputs, error up to {max(errors):.2g}, {latency['median_ms']:.3f} ms" if errors else ""
        )
        print(f"{result['model']}, {result['precision_method']}: {result['status']}. {figures}")


def main(export, python=None):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copyfile(Path(export, "encoder_model.onnx"), folder / "t5.onnx")
        seconds, done = timed([*TRTBOT, "fix", "t5.onnx", "--precision", "fp16", "--write"], folder)
        print(f"{done.stdout}trtbot fix: {seconds:.1f} s")
        timed([*TRTBOT, "build", "t5.onnx", "--precision", "fp16", "--out", "engine"], folder)
        tokenizer = Tokenizer.from_file(f"{export}/tokenizer.json")
        count, peaks = largest_in_fp16(folder / "t5.onnx", folder / "engine/model.onnx", tokenizer)
        held = sum(peaks <= np.finfo(np.float16).max)
        print(f"It holds on {held} of {len(peaks)} sentences. Its {count} FP16 tensors reach {peaks.max():,.0f}.")
        if python:
            np.savez(
                folder / "ids.npz", input_ids=np.arange(100, 228)[None], attention_mask=np.ones((1, 128), np.int64)
            )
            options = ["--onnx_path", "t5.onnx", "--output_path", "cast.onnx", "--calibration_data", "ids.npz"]
            cast, done = timed([python, "-m", "modelopt.onnx.autocast", *options], folder)
            assert done.returncode == 0, done.stderr
            shapes = [f"{name}:[1,128]" for name in ("input_ids", "attention_mask")]
            options = ["--convert-to", "trt", "-o", "cast.engine", "--input-shapes", *shapes]
            build, done = timed([POLYGRAPHY, "convert", "cast.onnx", *options], folder)
            assert done.returncode == 0, done.stdout + done.stderr
            print(f"AutoCast: {cast:.1f} s, and {build:.1f} s to build. Ratio: {seconds / (cast + build):.2f}")
            shutil.copyfile(folder / "cast.onnx", Path(export, "autocast.onnx"))
        compare_engines(folder, Path(export))


if __name__ == "__main__":
    main(*sys.argv[1:])
