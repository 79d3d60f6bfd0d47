"""Everything known about one failure: the caller's context, completed from the log."""

from dataclasses import dataclass
from typing import BinaryIO, Literal

from trtbot.catalogue.wording import shorten
from trtbot.diagnosis.context import FailureContext, ParserError
from trtbot.diagnosis.log import ending, setup_facts
from trtbot.diagnosis.log.reader import read_messages
from trtbot.diagnosis.log.records import LONGEST_LINE, Message, RejectedNode
from trtbot.diagnosis.matching.patterns import MessageIndex
from trtbot.diagnosis.node_names import GraphIndex
from trtbot.diagnosis.releases.platforms import Platform, jetpack_of_l4t, numbers, platforms
from trtbot.diagnosis.releases.routes import Machine, newer_release
from trtbot.results import Environment, OutputComparison, Stage


@dataclass(frozen=True)
class Situation:
    log: MessageIndex
    graph: GraphIndex
    stage: Stage | None
    signal: str | None
    signal_message: Message | None
    stopped: Literal["timeout", "memory"] | None
    version: str | None
    rtx: bool
    jetson: bool
    gpu: str | None
    compute_capability: str | None
    command: str
    model: str | None
    precision: str | None
    workspace_mib: float | None
    opset: int | None
    run_by_trtbot: bool
    failed_comparisons: list[OutputComparison]
    platform: Platform | None

    @property
    def machine(self) -> Machine:
        return Machine(self.version, self.jetson, self.compute_capability, self.platform)

    def placeholders(self) -> dict[str, str]:
        """Return the values that any signature's text may use."""
        values = {
            "version": self.version,
            "gpu": self.gpu,
            "model": self.model,
            "sm": self.compute_capability and self.compute_capability.replace(".", ""),
            "workspace": None if self.workspace_mib is None else _format_mib(self.workspace_mib),
            "workspace_bytes": None if self.workspace_mib is None else str(round(self.workspace_mib * 2**20)),
            "signal": self.signal,
            "stage": self.stage,
            "precision": self.precision and self.precision.upper(),
            "newer": newer_release(self.machine),
            "platform": self.platform and self.platform.title,
            "shipped": self.platform and f"TensorRT {self.platform.tensorrt} with CUDA {self.platform.cuda}",
            "opset": self.opset and str(self.opset),
        }
        return {name: value for name, value in values.items() if value}


def read_situation(log: BinaryIO, context: FailureContext) -> Situation:
    index = MessageIndex(_with_parser_errors(read_messages(log, refuse_other_files=context.succeeded is None), context))
    environment = context.environment or Environment()
    gpu = environment.gpu
    jetson = environment.jetson is not None if context.environment else setup_facts.is_jetson(index)
    version = environment.tensorrt or setup_facts.read_version(index)
    platform = _platform(index, environment, version if jetson else None)
    if platform and platform.kind != "onnxruntime":  # which loads whatever TensorRT it finds
        version = version or platform.tensorrt
    command = context.command or setup_facts.read_command(index) or ""
    stopped: Literal["timeout", "memory"] | None = (
        "memory" if context.memory_exceeded else "timeout" if context.timed_out else None
    )
    logged_signal, signal_message = (not stopped and ending.read_signal(index)) or (None, None)
    logged_opset = setup_facts.first_capture(index, "opset", r"Opset version: (?P<opset>\d{1,3})\b")
    return Situation(
        log=index,
        graph=GraphIndex(context.graph),
        stage=context.stage or ending.read_stage(index),
        signal=context.exit_signal or logged_signal,
        signal_message=signal_message,
        stopped=stopped,
        version=version,
        rtx=(version or "").startswith("1.") or (version is None and setup_facts.mentions_rtx(index)),
        jetson=jetson,
        platform=platform,
        gpu=gpu.name if gpu else setup_facts.read_gpu(index),
        compute_capability=gpu.compute_capability if gpu else setup_facts.read_compute_capability(index),
        command=command,
        model=context.model,
        precision=context.precision or setup_facts.read_precision(command),
        workspace_mib=_workspace_mib(index, context, command, version),
        opset=context.graph.opset if context.graph else int(logged_opset) if logged_opset else None,
        run_by_trtbot=context.builder is not None,
        failed_comparisons=[comparison for comparison in context.comparisons if comparison.failed],
    )


def _platform(index: MessageIndex, environment: Environment, jetson_version: str | None) -> Platform | None:
    if environment.tensorrt:
        return jetpack_of_l4t(environment.jetson.l4t or "") if environment.jetson else None
    release = numbers(jetson_version or "")[:2]
    shipping = [each for each in platforms("jetpack") if numbers(each.tensorrt) == release]
    named = setup_facts.read_platform(index)
    return shipping[-1] if shipping and named not in shipping else named


def _with_parser_errors(messages: list[Message], context: FailureContext) -> list[Message]:
    """Add the parser's records that the log lacks. They come last, as the parser stops at them."""
    logged = [message.node for message in messages if message.node and "In function" in message.text]
    records = [error for error in context.parser_errors if error.node_operator]
    if len(logged) == len(records):
        for node, record in zip(logged, records, strict=True):
            node.narrow_to(record.node_operator, record.node_name or None)
    operators = {node.op_type for node in logged}
    missing = [error for error in context.parser_errors if error.node_operator not in operators]
    start = max((message.last_position for message in messages), default=0) + 1
    return messages + [_as_message(error, position) for position, error in enumerate(missing, start)]


def _as_message(error: ParserError, position: int) -> Message:
    text = shorten(" ".join(f"In function {error.function}: {error.code}: {error.description}".split()), LONGEST_LINE)
    node = RejectedNode(index=error.node_index, op_type=error.node_operator, name=error.node_name or None)
    return Message("error", text, position, position, node=node if error.node_operator or error.node_name else None)


def _workspace_mib(index: MessageIndex, context: FailureContext, command: str, version: str | None) -> float | None:
    if context.builder:
        return None if context.builder.workspace is None else context.builder.workspace / 2**20
    major = (version or "").partition(".")[0]
    return setup_facts.read_workspace_mib(index, command, int(major) if major.isdecimal() else None)


def _format_mib(size: float) -> str:
    return f"{round(size, 2):g} MiB" if size >= 1 else f"{round(size * 2**20)} bytes"
