"""Times `trtbot check` against doing the same by hand with Polygraphy, and prints the ratios.

Usage: python benchmarks/speed.py gpu-one|gpu-many|no-gpu|scaling ...
The first two need a GPU, PyTorch and timm. Nothing else should be running.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generated_models import convolutions

FP32 = ["--precision", "fp32"]


def timed(command, folder):
    """Both sides start with no compiled kernels in CUDA's own cache."""
    shutil.rmtree(folder / ".kernels", ignore_errors=True)
    environment = os.environ | {
        "TRTBOT_CACHE_DIR": str(folder / ".cache"),
        "CUDA_CACHE_PATH": str(folder / ".kernels"),
        "POLYGRAPHY_USE_TENSORRT_RTX": "1",
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    return time.monotonic() - started, done


def check(folder, *arguments, stage="build", cold=True, keep_cache=False):
    """Time one check, whose jobs must all reach `stage`. Polygraphy looks for no fixes, so neither does this."""
    if cold and not keep_cache:
        shutil.rmtree(folder / ".cache", ignore_errors=True)
    seconds, done = timed([sys.executable, "-m", "trtbot", "check", "--no-fix", "--format", "json", *arguments], folder)
    if done.returncode not in (0, 1):
        sys.exit(f"trtbot failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    for result in json.loads(done.stdout)["results"]:
        job = f"{result['model']} in {result['precision']}"
        if result["stage"] != stage or (stage == "build" and result["status"] != "built") or result["cached"] == cold:
            sys.exit(f"{job} did not do the work that is to be timed:\n{result}")
        if result["status"] == "failed":
            print(f"{job} failed: {result['diagnoses'][0]['summary']}", file=sys.stderr)
    return seconds


def polygraphy(folder, *arguments, hide_torch=False):
    hide = "sys.modules['torch'] = None; " if hide_torch else ""
    program = f"import sys; {hide}from polygraphy.tools._main import main; sys.exit(main())"
    seconds, done = timed([sys.executable, "-c", program, *arguments], folder)
    # Its default tolerance fails healthy models, so it only has to reach its comparison.
    if done.returncode and "Accuracy Comparison" not in done.stdout:
        sys.exit(f"Polygraphy failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return seconds


def medians(*contenders, rounds=3):
    """Take turns, so that a machine whose speed drifts is fair to all."""
    times = [[contender() for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def show(work, ours, theirs):
    print(f"| {work} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} |", flush=True)


def run_by_hand(folder, model, hide_torch=False):
    return polygraphy(folder, "run", model, "--trt", "--onnxrt", hide_torch=hide_torch)


def warm_up(folder):
    """Have Python compile both sides' modules, and the system read their libraries, before anything is timed."""
    home = folder / ".warm-up"
    model = convolutions(home / "small.onnx", layers=1).name
    check(home, stage="compare")
    run_by_hand(home, model)
    shutil.rmtree(home)


def one_model_on_gpu(folder):
    from exported_models import export_healthy

    def compare(model):
        ours, theirs, hidden = medians(
            lambda: check(folder, model, *FP32, stage="compare"),
            lambda: run_by_hand(folder, model),
            lambda: run_by_hand(folder, model, hide_torch=True),
        )
        show(f"{model}, cold", ours, theirs)
        show(f"{model}, cold; PyTorch hidden from Polygraphy", ours, hidden)

    warm_up(folder)
    for name in ("vit", "resnet50"):
        compare(export_healthy(name, folder).name)


def many_models_on_gpu(folder):
    from exported_models import HEALTHY, export_healthy

    warm_up(folder)
    models = [export_healthy(name, folder).name for name in HEALTHY]
    ours = check(folder, stage="compare")
    # Polygraphy ignores --fp16 on TensorRT-RTX, so its second precision would be the same loop again.
    show("8 models in 2 precisions", ours, 2 * sum(run_by_hand(folder, model) for model in models))


def without_gpu(folder):
    models = [convolutions(folder / f"model{seed}.onnx", layers=8 + 2 * seed, seed=seed).name for seed in range(8)]
    loop, cold, unchanged, both_cold, both_unchanged = medians(
        lambda: sum(polygraphy(folder, "convert", name, "--convert-to", "trt", "-o", ".engine") for name in models),
        lambda: check(folder, *FP32),
        lambda: check(folder, *FP32, cold=False),
        lambda: check(folder),
        lambda: check(folder, cold=False),
        rounds=9,
    )
    show("8 models in FP32, cold", cold, loop)
    show("8 models in FP32, nothing changed", unchanged, loop)
    show("8 models in 2 precisions, cold", both_cold, 2 * loop)
    show("8 models in 2 precisions, nothing changed", both_unchanged, 2 * loop)


def scaling(folder):
    def check_chains(models, layers):
        home = folder / f"{models}x{layers}"
        for seed in range(models):
            convolutions(home / f"model{seed}.onnx", layers, seed, channels=8)
        return check(home)

    show("40 models, against 4", *medians(lambda: check_chains(40, 10), lambda: check_chains(4, 10)))
    show("2,000 nodes, against 200", *medians(lambda: check_chains(1, 1000), lambda: check_chains(1, 100)))


if __name__ == "__main__":
    parts = {"gpu-one": one_model_on_gpu, "gpu-many": many_models_on_gpu, "no-gpu": without_gpu, "scaling": scaling}
    for part in sys.argv[1:] or sys.exit(__doc__):
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))
