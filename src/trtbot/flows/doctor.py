"""Examines the targets' machines: what is installed, and whether a model that cannot be at fault works there."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from trtbot.config import Target
from trtbot.config.project import Project
from trtbot.diagnosis.releases.gpus import gpu_support
from trtbot.diagnosis.releases.platforms import numbers
from trtbot.errors import RunnerError
from trtbot.flows.canary import run_canary
from trtbot.flows.parallel import in_parallel
from trtbot.flows.plan import targets_at_hand
from trtbot.resources import cache_folder
from trtbot.results import Environment, Result
from trtbot.results.checkup import Checkup, TargetCheckup
from trtbot.runner.gpus import installed_gpus, visible_gpus
from trtbot.runner.machine import survey
from trtbot.trial.blame import describe_failure
from trtbot.trial.context import RunContext
from trtbot.worker.system.gpu_lock import LOCK_FOLDER


def examine(project: Project, target_names: Sequence[str] = (), tensorrt: str | None = None) -> Checkup:
    release = {"tensorrt": tensorrt} if tensorrt else {}
    targets = {
        name: project.target(name).model_copy(update=release) for name in target_names or targets_at_hand(project)
    }
    with RunContext(project, read_cache=False, write_cache=False) as context:
        return Checkup(targets=in_parallel(context, lambda name: _examine(context, name, targets[name]), targets))


def _examine(context: RunContext, name: str, target: Target) -> TargetCheckup:
    try:
        surveyed = context.background.submit(survey, target, context.supervisor)
        canary = run_canary(context, name, target).result
        found = surveyed.result()
    except RunnerError as error:
        return TargetCheckup(target=name, problem=str(error))
    environment = canary.environment or found.environment
    checkup = TargetCheckup(
        target=name,
        problem=describe_failure(canary) if canary.status in ("failed", "error") else None,
        environment=environment,
        interpreter=found.interpreter,
        gpus=[] if target.ssh else visible_gpus(installed_gpus()),
        other_libraries=_other_copies(found.libraries, environment),
        supports_gpu=gpu_support(environment).is_supported,
        canary=canary,
    )
    checkup.warnings = [*_warnings(checkup, environment, canary), *([] if target.ssh else _locked_out())]
    return checkup


def _other_copies(libraries: list[str], environment: Environment) -> list[str]:
    if not environment.library:
        return libraries
    # TensorRT and TensorRT-RTX have libraries of different names, so neither can stand in for the other.
    stem = Path(environment.library).name.partition(".")[0]
    return [path for path in libraries if path != environment.library and Path(path).name.startswith(f"{stem}.")]


def _warnings(checkup: TargetCheckup, environment: Environment, canary: Result) -> Iterator[str]:
    if objection := gpu_support(environment).objection:
        yield objection
    if environment.library and checkup.other_libraries:
        yield "There is more than one TensorRT here, and other programs may load another than trtbot does."
    if environment.jetson and "-packages/" in (environment.library or ""):
        yield "This TensorRT came from pip, whose builds are not made for a Jetson. Uninstall it to use JetPack's."
    if environment.jetson and not environment.jetson.power_mode:
        yield (
            "The power mode cannot be read, so latencies from different modes will be compared. "
            "For a container, add /var/lib/nvpmodel and /etc/nvpmodel.conf to the target's `volumes`."
        )
    if environment.jetson and (1, 21) <= numbers(environment.onnxruntime or "")[:2] <= (1, 24):
        yield (
            f"ONNX Runtime {environment.onnxruntime} can crash when a power mode switches cores off. A newer one needs "
            "Python 3.11: run `uv venv --python 3.11`, and install trtbot there."
        )
    if checkup.gpus and not environment.gpu:
        yield "The driver lists a GPU, but CUDA cannot start. Check libcuda.so.1, and the rights to /dev/nvidia*."
    if canary.status == "built" and canary.reason:
        yield f"Engines are built here, but not checked. {canary.reason}"


def _locked_out() -> Iterator[str]:
    """Name the shared folders that another user, such as a container's root, has left unwritable."""
    if Path(LOCK_FOLDER).exists() and not os.access(LOCK_FOLDER, os.W_OK):
        yield f"This user cannot take the GPU's lock. Run `sudo chmod 1777 {LOCK_FOLDER}`."
    for folder in filter(None, [cache_folder(), os.environ.get("RUNNER_TOOL_CACHE")]):
        if any(not os.access(each, os.W_OK) for each in Path(folder).glob("*/") if each.is_dir()):
            yield f"Another user owns folders in {folder}. Run `sudo chown -R $(id -u) {shlex.quote(str(folder))}`."
