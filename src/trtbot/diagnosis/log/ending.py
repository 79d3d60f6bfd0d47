"""Reads from a log how the run ended: whether it failed, at which stage, and of which signal."""

from trtbot.diagnosis.log.records import Message
from trtbot.diagnosis.matching.patterns import MessageIndex
from trtbot.results import Stage

_EXIT = r"(?:ed)?(?: with)?(?: exit| return)?[ _]?(?:code|status)?[ :=]{0,3}"
_SIGNALS = {
    "SIGSEGV": rf"Segmentation fault|SIGSEGV|segfault at|signal 11\b|exit{_EXIT}(?:139|-11)\b|0xC00000(?:05|FD)"
    r"|-1073741(?:819|571)|3221225(?:477|725)|access violation"
    r"|段错误",
    "SIGKILL": rf"^Killed$|^Killed \(|\d Killed\b|SIGKILL|OOMKilled|oom-kill|Killed process \d|signal 9\b"
    rf"|exit{_EXIT}(?:137|-9)\b|已杀死",
    "SIGBUS": rf"Bus error|SIGBUS|exit{_EXIT}(?:135|-7)\b",
    "SIGILL": rf"^Illegal instruction|Illegal instruction \(core|SIGILL\b|exit{_EXIT}(?:132|-4)\b"
    r"|0xC000001D|-1073741795|3221225501",
    "SIGFPE": rf"Floating point exception|SIGFPE|exit{_EXIT}(?:136|-8)\b|0xC0000094|-1073741676|3221225620",
    "SIGABRT": rf"^Aborted\b|Aborted +\(core|SIGABRT|Python error: Aborted|exit{_EXIT}(?:134|-6)\b|已放弃"
    r"|signal 6\b|0xC0000(?:409|374)|-1073740(?:791|940)|3221226(?:505|356)",
}
_STAGES: dict[Stage, str] = {
    "parse": r"While parsing node|Failed to parse|Could not parse ONNX|In function (?:import|parse|check)|In node \d"
    r"|Start parsing network",
    "build": r"Skipping tactic|buildSerializedNetwork|buildEngineWithConfig|Building (?:an |the )?engine|Timing Runner"
    r"|computeCosts|Finish(?:ed)? parsing network|during engine build|timing cache in use|Building graph using"
    r"|failed to build (?:the )?(?:CUDA|TensorRT|trt) engine|findFastestTactic|getBestTactic",
    "run": r"::enqueue|enqueueV\d|executeV2|execute_(?:async|v2)|ExecutionContext|Starting inference"
    r"|deserializeCudaEngine|Engine built in|Loaded engine size|Engine generation completed|Finished engine building"
    r"|engine successfully",
    "compare": r"Accuracy Comparison|Difference exceeds tolerance|Mismatched outputs|Output Validation",
}
_BUILT = (
    r"Engine built in|Engine generation completed|Finished engine building|serialize cuda engine to file.*success"
    r"|Starting inference|TensorRT: export success|Load new model.*sucessfully"
)
_GAVE_UP = (
    r"&&&& FAILED|Could not find any implementation|Engine could not be created|Engine set up failed|Invalid Engine"
    r"|Parsing model failed|Created engine with size: 0 MiB|Traceback \(most recent"
    r"|While parsing node|buildSerializedNetwork\w*: Error|Error Code 4: (?:Miscellaneous|Shape Error)"
)
_RAN = (
    r"&&&& PASSED|^PASSED \| Runtime|Throughput: \d|Created engine with size: [1-9]|successfully loaded '|\| READY +\|"
)
_TENSORRTS = r"tensorrt|\bTRT|trtexec|nvinfer|Error Code:? \d|MemUsageChange|polygraphy|ModelImporter|tactic|Myelin"
_TENSORRTS += r"|cuda_engine|execution_context|\.cpp ?(?:\(\d+\) ?)?- Cu\w+ Error in"
# How a line without a severity shows that it reports an error.
_ERROR_WORDS = (
    r"Error Code:? \d|Error\[\d|^(?:[\w.]{1,80})?(?:Error|Exception)(?::|$)|Internal Error|Assertion .{0,200}fail"
    r"|Traceback \(most recent|terminate called|&&&& FAILED|^Failed to |^Could not |^Unable to |^In node -?\d"
    r"|Invalid Node - |error while loading|CUDA error|Cuda failure|: error:|While parsing node|^\[ERR"
    r"|\bUNAVAILABLE: |\[ONNXRuntimeError\]|^EP Error |export failure|!!! Exception|^what\(\): |non-zero exit status"
    r"|process has died|App run failed|^Python exception: |^\W{2,4}\w{1,40}Error: "
)


def read_signal(index: MessageIndex) -> tuple[str, Message] | None:
    return next(((name, found.message) for name, sign in _SIGNALS.items() for found in index.find(sign)), None)


def read_stage(index: MessageIndex) -> Stage | None:
    """Return the stage of the first error that shows one, or else the last stage that was begun."""
    signs = [(found.message, stage) for stage, sign in _STAGES.items() for found in index.find(sign)]
    errors = [(message.position, stage) for message, stage in signs if message.severity == "error"]
    if errors:
        return min(errors)[1]
    return max((message.last_position, stage) for message, stage in signs)[1] if signs else None


def read_errors(index: MessageIndex) -> list[Message]:
    worded = {found.message for found in index.find(_ERROR_WORDS) if found.message.severity == "plain"}
    worded.update(found.message for found in index.find(r"^FAILED \| Runtime|&&&& FAILED"))
    return [message for message in index.messages if message.severity == "error" or message in worded]


def recovered_until(index: MessageIndex) -> int:
    """Return the position up to which errors did no harm, since an engine was built after them."""
    built = index.find(_BUILT) or index.find("&&&& PASSED")
    if not built:
        return 0
    position = max(found.message.last_position for found in built)
    return 0 if any(found.message.position < position for found in index.find(_GAVE_UP)) else position


def shows_success(index: MessageIndex) -> bool:
    return bool(index.find_any(_BUILT, _RAN)) and has_tensorrt_output(index)


def has_tensorrt_output(index: MessageIndex) -> bool:
    return bool(index.find(_TENSORRTS)) or any(message.is_tensorrts for message in index.messages)
