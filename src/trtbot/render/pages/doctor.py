"""`trtbot doctor`'s findings, for a terminal."""

from trtbot.render.formats.terminal import TerminalWriter
from trtbot.render.summary import sentences, units
from trtbot.results import Environment, Gpu, Result
from trtbot.results.checkup import Checkup, TargetCheckup
from trtbot.worker.backends.registry import backend_entry

_SUPPORT = {
    True: "NVIDIA supports this GPU in this release",
    False: "NVIDIA does not support this GPU in this release",
    None: "not known for this GPU",
}


def render_checkup(checkup: Checkup, color: bool = False, width: int = 100) -> str:
    page = TerminalWriter(color, width)
    for target in checkup.targets:
        page.gap()
        page.paragraph(target.target, "bold")
        if target.environment:
            _write_software(page, target, target.environment)
            _write_hardware(page, target, target.environment)
        if target.canary:
            _write_canary(page, target.canary)
        for warning in target.warnings:
            page.field("warning", warning, "yellow")
        page.field("problem", target.problem, "red")
    broken = [target.target for target in checkup.targets if target.problem]
    page.gap()
    page.paragraph(f"Not ready: {units.listing(broken)}." if broken else "Ready.", "red" if broken else "green")
    return str(page)


def _write_software(page: TerminalWriter, target: TargetCheckup, environment: Environment) -> None:
    driven_by = f"{backend_entry(environment.backend).tool} {environment.polygraphy or ''}".rstrip()
    release = f"{environment.product_name} {environment.tensorrt}, through {driven_by}"
    page.field("release", release if environment.tensorrt else "none")
    page.verbatim("loaded", environment.library)
    page.verbatim("also found" if environment.library else "found", "\n".join(target.other_libraries))
    page.field("python", f"{environment.python} on {environment.platform}, {target.interpreter}")
    page.field("reference", environment.onnxruntime and f"ONNX Runtime {environment.onnxruntime}")


def _write_hardware(page: TerminalWriter, target: TargetCheckup, environment: Environment) -> None:
    if board := environment.jetson:
        memory = f"{units.size(board.memory_bytes)} shared by the CPU and the GPU" if board.memory_bytes else None
        page.field("board", ", ".join(filter(None, [board.model or "Jetson", memory])))
        page.field("JetPack", board.l4t and f"{board.jetpack or 'unknown'} (L4T {board.l4t})")
        page.field("power mode", board.power_mode)
    page.field("GPU", _describe_gpu(environment.gpu) if environment.gpu else "none")
    if len(target.gpus) > 1:
        page.verbatim("visible", "\n".join(f"{index}: {_describe_gpu(gpu)}" for index, gpu in enumerate(target.gpus)))
    page.field("driver", environment.driver)
    page.field("CUDA", environment.cuda and f"up to {environment.cuda}")
    if environment.gpu and environment.tensorrt:
        page.field("support", _SUPPORT[target.supports_gpu])


def _write_canary(page: TerminalWriter, canary: Result) -> None:
    page.field("canary", f"one Conv in {canary.precision.upper()}: {sentences.outcome(canary)}")
    diagnosis = next((each for each in canary.diagnoses if each.category != "unknown"), None)
    if diagnosis:
        page.verbatim("evidence", "\n".join(diagnosis.evidence[:3]))
        for fix in diagnosis.fixes:
            page.field("advice", fix.summary)
    else:
        page.verbatim("log", "\n".join(canary.log_excerpt.splitlines()[-10:]))


def _describe_gpu(gpu: Gpu) -> str:
    capability = gpu.compute_capability and f"compute capability {gpu.compute_capability}"
    memory = units.size(gpu.memory_bytes) if gpu.memory_bytes else None
    return ", ".join(filter(None, [gpu.name, capability, memory, gpu.uuid]))
