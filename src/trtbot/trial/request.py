"""What a worker is asked to build, and the trtexec command that would build the same."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from trtbot.model.facts import Port
from trtbot.runner.machine import Machine
from trtbot.trial.inputs import Inputs
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel
from trtbot.trial.precision import PrecisionPlan
from trtbot.worker import protocol
from trtbot.worker.backends.trtexec.commands import build_command
from trtbot.worker.backends.trtexec.version import TrtexecVersion

_FORMAT_TYPES = {"fp32": "float32", "fp16": "float16"}
_LIKE_RTX = (11, 0)


def build_request(
    job: Job, machine: Machine, model: LoadedModel, plan: PrecisionPlan, inputs: Inputs, folder: Path
) -> protocol.BuildRequest:
    gpu, builder = machine.environment.gpu, job.entry.builder
    cache = builder.calibration_cache if plan.calibrates else None
    return protocol.BuildRequest(
        setup=machine.setup,
        model=str(model.path),
        folder=str(folder),
        flags=list(plan.flags),
        strongly_typed=plan.strongly_typed,
        keep_fp32=[],
        builder=builder.for_worker(),
        dla_core=plan.dla_core,
        input_types=_port_types(model.facts.inputs, plan, builder.input_formats),
        output_types=_port_types(model.facts.outputs, plan, builder.output_formats),
        calibration=[feed.label for feed in inputs.feeds if plan.calibrates and feed.is_sample and not cache],
        calibration_cache=cache and str(job.root / cache),
        profile=inputs.plan.profile,
        more_profiles=[each.profile for each in inputs.plans[1:]],
        feeds=[
            protocol.FeedFiles(
                label=feed.label,
                files={name: str(file) for name, file in feed.files.items()},
                is_opt=feed.is_opt,
                profile=feed.profile,
            )
            for feed in inputs.feeds
        ],
        plugins=[],
        timing_cache=None,
        engine_file=None,
        traces_parser=False,
        run=machine.can_run and bool(inputs.feeds) and builder.has_plain_formats,
        times_layers=job.times_layers,
        capture_graph=not model.facts.has_data_dependent_flow,
        gpu_uuid=gpu.uuid if gpu else None,
    )


def equivalent_command(
    request: protocol.BuildRequest, machine: Machine, job: Job, plugins: Sequence[str], is_users_graph: bool
) -> str | None:
    """A graph that trtbot converted or rewrote is named as `trtbot build` writes it. None if it has no spelling."""
    numbers = tuple(int(part) for part in (machine.environment.tensorrt or "").split(".")[:3] if part.isdecimal())
    version = _LIKE_RTX if machine.environment.product == "tensorrt-rtx" else numbers
    shown = request.copy()
    shown["model"], shown["timing_cache"] = job.name if is_users_graph else "model.onnx", None
    shown["calibration_cache"] = request["calibration_cache"] and job.entry.builder.calibration_cache
    shown["plugins"] = []
    libraries = [f"--{'staticPlugins' if version >= (8, 6) else 'plugins'}={name}" for name in plugins]
    try:
        command = build_command(TrtexecVersion("trtexec", version), shown, "model.engine", request["profile"])
        return shlex.join([*command, *libraries])
    except protocol.MachineError:
        return None


def _port_types(ports: Sequence[Port], plan: PrecisionPlan, formats: Sequence[str]) -> dict[str, str]:
    is_widened = plan.convert_to or plan.keep_fp32
    types = {port.name: "float32" if is_widened and port.dtype == "float16" else port.dtype for port in ports}
    if plan.strongly_typed:  # the graph decides, whatever the formats say
        return types
    wanted = zip(ports, [text.rpartition(":")[0] for text in formats] * len(ports), strict=False)
    return types | {port.name: _FORMAT_TYPES.get(dtype, dtype) for port, dtype in wanted if dtype}
