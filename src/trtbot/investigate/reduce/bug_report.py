"""Writes up a likely TensorRT bug for NVIDIA's issue tracker."""

import re
import shlex
from pathlib import Path

from trtbot.config import BuilderSettings
from trtbot.investigate.reduce.reproducer import Reproducer
from trtbot.results import Diagnosis, Environment, Result
from trtbot.runner.processes.children import log_tail
from trtbot.trial.context import RunContext
from trtbot.trial.inputs import reference_for
from trtbot.trial.record import Trial
from trtbot.trial.verdict import reference_gap

_TRACKERS = {
    "tensorrt": "https://github.com/NVIDIA/TensorRT/issues",
    "tensorrt-rtx": "https://github.com/NVIDIA/TensorRT-RTX/issues",
}
_LIMITS_OF_PRECISION = ("keep-fp32", "fp32", "tf32-off")


def is_likely_bug(diagnosis: Diagnosis, result: Result) -> bool:
    """Tell a fault in TensorRT from a limit that it states, and from one that comes with the precision or the opset."""
    if diagnosis.category == "accuracy":
        return bool(diagnosis.nodes) and not set(diagnosis.remedies) <= {*_LIMITS_OF_PRECISION, "convert-opset"}
    return diagnosis.category in ("compiler-bug", "no-kernel") or result.exit_signal not in (None, "SIGKILL")


def write_bug_report(context: RunContext, reproducer: Reproducer, diagnosis: Diagnosis) -> Path:
    """Write the report beside the model. It names no folder of this machine."""
    trial = reproducer.trial
    result, environment = trial.result, trial.result.environment or Environment()
    wrong = [f"{each.output} on the {each.inputs} inputs: {each.detail}" for each in result.comparisons if each.failed]
    files = ", ".join(file.name for file in (reproducer.model, *reproducer.samples))
    sections = [
        f"<!-- Read this through, then file it at {_TRACKERS[environment.product]} with the files attached. -->",
        f"# TensorRT {result.tensorrt} fails at the {result.stage} stage in {result.precision.upper()}",
        "## Description",
        _block("\n".join([diagnosis.summary, *wrong])),
        "## Environment",
        _block(_environment(environment)),
        "## Model",
        _block(f"Files: {files}\nGraph: {reproducer.size}\nPrecision: {result.precision_method}"),
        "## Steps to reproduce",
        _block("\n\n".join(filter(None, [_polygraphy_command(reproducer), _trtbot_steps(reproducer)]))),
        "## Does ONNX Runtime run it?",
        _block(_reference(context, trial)),
        "## Log",
        _block(_log(trial) or "TensorRT logged nothing."),
    ]
    path = reproducer.model.with_name(f"{reproducer.model.stem}.report.md")
    path.write_text("\n\n".join(sections) + "\n", encoding="utf-8", errors="replace")
    return path


def _environment(environment: Environment) -> str:
    gpu, jetson = environment.gpu, environment.jetson
    facts = {
        environment.product_name: environment.tensorrt,
        "GPU": f"{gpu.name}, compute capability {gpu.compute_capability}" if gpu else "none",
        "Driver": environment.driver,
        "CUDA": environment.cuda,
        "Jetson": jetson and f"{jetson.model}, JetPack {jetson.jetpack}",
        "Operating system": environment.platform,
        "Python": environment.python,
        "Polygraphy": environment.polygraphy,
        "ONNX Runtime": environment.onnxruntime,
    }
    return "\n".join(f"{name}: {value}" for name, value in facts.items() if value)


def _polygraphy_command(reproducer: Reproducer) -> str | None:
    """Return the same with NVIDIA's own tool, where that needs no converted graph, samples or builder settings."""
    result, entry = reproducer.trial.result, reproducer.trial.job.entry
    is_converted = "converted" in (result.precision_method or "") or entry.keep_fp32
    if is_converted or reproducer.samples or entry.builder.model_dump() != BuilderSettings().model_dump():
        return None
    is_rtx = result.environment is not None and result.environment.product == "tensorrt-rtx"
    words = ["POLYGRAPHY_USE_TENSORRT_RTX=1"] * is_rtx + ["polygraphy"]
    if result.stage in ("parse", "build"):
        words += ["convert", reproducer.model.name, "--convert-to", "trt", "-o", "model.engine"]
    else:
        words += ["run", reproducer.model.name, "--trt", "--onnxrt"]
    words += [f"--{result.precision}"] * ("builder flag" in (result.precision_method or ""))
    for index, point in enumerate(("min", "opt", "max") if result.shapes else ()):
        shapes = (f"{name}:[{','.join(map(str, profile[index]))}]" for name, profile in result.shapes.items())
        words += [f"--trt-{point}-shapes", *shapes]
    return shlex.join(words)


def _trtbot_steps(reproducer: Reproducer) -> str:
    config = reproducer.config_from(reproducer.model.absolute().parent)
    command = f"{reproducer.command_for(reproducer.model.name)} --keep-engines --out run"
    preamble = f"# With this as trtbot.yml:\n{config}\n" if config else ""
    return (
        f"{preamble}# The folder `run` gets the whole log, and the graph as converted to another precision.\n{command}"
    )


def _reference(context: RunContext, trial: Trial) -> str:
    if trial.model is None or trial.inputs is None:
        return "That was not tried."
    reference = trial.reference or reference_for(context, trial.model, trial.inputs, measure_noise=False)
    return reference_gap(reference) or "Yes, on the CPU."


def _log(trial: Trial) -> str:
    text = log_tail(trial.build.log) if trial.build else ""
    return re.sub(r"/\S+/(?=[\w.-]+\.onnx\b)", "", text).replace(str(Path.home()), "~").strip()


def _block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"
