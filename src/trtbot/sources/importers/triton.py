"""Reads Triton's config.pbtxt."""

import re
from typing import Any

from google.protobuf import text_format

from trtbot.model.deployment import DeployedPort, Deployment, Place
from trtbot.sources.importers.shell.script import Command
from trtbot.sources.importers.shell.syntax import Word
from trtbot.sources.importers.trtexec import read_command
from trtbot.sources.importers.unusable import UnusableError

# Triton's schema comes only with packages that pin old libraries, so the text is read without one.
_Message = dict[str, list[Any]]  # every field is a list, of words and of messages
_TYPES = {"FP16": "float16", "FP32": "float32", "FP64": "float64", "BF16": "bfloat16", "STRING": "string"}
_AS_TRTEXEC = {
    **{f"trt_profile_{point}_shapes": f"--{point}Shapes={{}}" for point in ("min", "opt", "max")},
    "max_workspace_size_bytes": "--memPoolSize=workspace:{}B",
    "trt_max_workspace_size": "--memPoolSize=workspace:{}B",
    "trt_builder_optimization_level": "--builderOptimizationLevel={}",
    "trt_auxiliary_streams": "--maxAuxStreams={}",
    "trt_tactic_sources": "--tacticSources={}",
}
_SWITCHES = {"trt_sparsity_enable": "--sparsity=enable", "trt_fp16_enable": "--fp16", "trt_int8_enable": "--int8"}
_LEAVES_THE_ENGINE_ALONE = re.compile("cache|dump|detailed_build_log|cuda_graph|context_memory|trt_dla_core")


def read_config(file: Word) -> Deployment:
    config = _Parser(file).message(None)
    batch = _number(_last(config, "max_batch_size"), "max_batch_size") if "max_batch_size" in config else 0
    preferred = [
        _number(size, "preferred_batch_size") for size in _all(config, "dynamic_batching", "preferred_batch_size")
    ]
    sizes = (1, min(max(preferred, default=batch), batch), batch) if batch else None
    found = _accelerator(config, Place(file.place.file))
    shaped = {port.name: port for profile in found.profiles for port in profile}
    ports = [_port(each, sizes) for each in _all(config, "input")]
    ports = [port.model_copy(update={"sizes": shaped.pop(port.name, port).sizes}) for port in ports]
    found.profiles, found.batch = [[*ports, *shaped.values()]], None if ports else sizes
    found.outputs = [_port(each, sizes) for each in _all(config, "output")]
    # Triton feeds these inputs itself.
    found.lists_every_input = bool(ports) and not config.keys() & {"sequence_batching", "batch_input"}
    return found


def _accelerator(config: _Message, whole: Place) -> Deployment:
    """ONNX Runtime's TensorRT provider has trtexec's settings under other names."""
    accelerators = _all(config, "optimization", "execution_accelerators", "gpu_execution_accelerator")
    chosen = [each for each in accelerators if "name" in each and _last(each, "name").text == "tensorrt"]
    if not chosen:
        return Deployment(source=str(whole))
    pairs = [(_last(each, "key"), _last(each, "value").text) for each in _all(chosen[0], "parameters")]
    words, remarks = [Word("--memPoolSize=workspace:1G", whole)], []
    for (key, place), value in pairs:
        is_on = value.lower() in ("true", "1", "on")
        if key == "precision_mode":
            if value not in ("FP32", "FP16", "BF16", "INT8"):
                raise UnusableError(
                    place, f"Triton refuses the precision_mode '{value}'. It takes FP32, FP16, BF16 or INT8"
                )
            words += [] if value == "FP32" else [Word(f"--{value.lower()}", place)]
        elif key in _AS_TRTEXEC:
            words.append(Word(_AS_TRTEXEC[key].format(value), place))
        elif key in _SWITCHES:
            words += [Word(_SWITCHES[key], place)] if is_on else []
        elif key == "trt_dla_enable":
            core = next((text for name, text in pairs if name.text == "trt_dla_core"), "0")
            words += [Word(f"--useDLACore={core}", place), Word("--allowGPUFallback", place)] if is_on else []
        elif not _LEAVES_THE_ENGINE_ALONE.search(key):
            remarks.append(f"{place}: `{key}` is not honoured, so the engine that ships may differ.")
    found = read_command(Command(whole, words))
    return found.model_copy(update={"remarks": [*found.remarks, *remarks], "unlisted_size": None})


def _port(message: _Message, batch: tuple[int, int, int] | None) -> DeployedPort:
    # `reshape` is what the model sees, and an empty one leaves the batch alone.
    dims = _all(message, "reshape", "shape") if "reshape" in message else _all(message, "dims")
    numbers = [_number(size, "dims") for size in dims]
    sizes = [*([batch] if batch else []), *(None if size < 0 else (size, size, size) for size in numbers)]
    is_unsized = any(
        word.text == "true" for key in ("allow_ragged_batch", "is_shape_tensor") for word in _all(message, key)
    )
    kind = _last(message, "data_type").text.removeprefix("TYPE_") if "data_type" in message else None
    dtype = kind and _TYPES.get(kind, kind.lower())
    return DeployedPort(name=_last(message, "name").text, sizes=None if is_unsized else sizes, dtype=dtype)


def _all(message: _Message, *path: str) -> list[Any]:
    found: list[Any] = [message]
    for key in path:
        found = [item for each in found if isinstance(each, dict) for item in each.get(key, [])]
    return found


def _last(message: _Message, key: str) -> Word:
    found = _all(message, key)
    if not found or not isinstance(found[-1], Word):
        raise UnusableError(None, f"a `{key}` is missing")
    return found[-1]


def _number(word: Any, key: str) -> int:
    if not isinstance(word, Word) or not re.fullmatch(r"-?\d{1,10}", word.text):
        shown = f"'{word.text}'" if isinstance(word, Word) else "it"
        raise UnusableError(getattr(word, "place", None), f"`{key}` needs a number, and {shown} is none")
    return int(word.text)


class _Parser:
    def __init__(self, file: Word) -> None:
        self._file = file.place.file
        self._line = 0
        self._tokens: Any = text_format.Tokenizer(map(self._counted, file.text.split("\n")))

    def message(self, end: str | None) -> _Message:
        fields: _Message = {}
        tokens = self._tokens
        try:
            while not (tokens.TryConsume(end) if end else tokens.AtEnd()):
                values = fields.setdefault(tokens.ConsumeIdentifier(), [])
                tokens.TryConsume(":")
                if tokens.TryConsume("["):
                    while not tokens.TryConsume("]"):
                        values.append(self._value())
                        tokens.TryConsume(",")
                else:
                    values.append(self._value())
                _ = tokens.TryConsume(",") or tokens.TryConsume(";")
        except text_format.ParseError as error:
            reason = f"it is not protobuf text at '{tokens.token}', as in a template that is not filled in"
            raise UnusableError(Place(self._file, self._line), reason) from error
        return fields

    def _value(self) -> Word | _Message:
        tokens, place = self._tokens, Place(self._file, self._line)
        for start, end in ("{}", "<>"):
            if tokens.TryConsume(start):
                return self.message(end)
        if tokens.token[:1] in ("'", '"'):
            return Word(tokens.ConsumeString(), place)
        if not re.fullmatch(r"[\w.+-]+", text := tokens.token):
            raise text_format.ParseError("a value is missing")
        tokens.NextToken()
        return Word(text, place)

    def _counted(self, line: str) -> str:
        self._line += 1
        return line
