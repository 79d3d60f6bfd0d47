"""Reads the config of DeepStream's nvinfer element, as a key file or as YAML."""

import configparser
import posixpath
import re
from typing import Any

from trtbot.config.yaml_reader import read_yaml
from trtbot.errors import UsageError
from trtbot.model.deployment import DeployedPort, Deployment, Place
from trtbot.results import Precision
from trtbot.sources.importers.commands import ReadFile
from trtbot.sources.importers.shell.syntax import Word
from trtbot.sources.importers.unusable import UnusableError

_MODES: dict[int, Precision] = {0: "fp32", 1: "int8", 2: "fp16", 3: "int8"}
_NOT_HONOURED = {
    "engine-create-func-name": "a library of the team's builds the engine, and may use other settings than nvinfer",
    "workspace-size": "nvinfer does not apply it to an ONNX model",
    "layer-device-precision": "set `builder.layer_precisions` in trtbot.yml",
    "output-io-formats": "set `builder.output_formats` in trtbot.yml",
}


def is_nvinfer_config(text: str) -> bool:
    return re.search(r"(?m)^\s*(\[property\]|property\s*:)", text) is not None


def read_config(file: Word, read: ReadFile) -> Deployment:
    keys = _Keys(file)
    found = Deployment(source=file.place.file, is_deepstream=True)
    batch, uses_dla = int(keys.number("batch-size", 1)), keys.is_on("enable-dla")
    if not 1 <= batch <= 1024:
        raise UnusableError(keys.place("batch-size"), "`batch-size` goes from 1 to 1024")
    found.batch = (batch if uses_dla else 1, batch, batch)
    found.dla_core = int(keys.number("use-dla-core", 0)) if uses_dla else None
    dims = [int(size) for size in keys.numbers("infer-dims") or keys.numbers("input-dims")[:3]]
    found.first_input = [*dims[1:], *dims[:1]] if keys.number("network-input-order", 0) == 1 else dims
    found.outputs = [DeployedPort(name=name) for name in keys.items("output-blob-names")]
    _set_precision(found, keys, read)
    found.remarks += [
        f"{keys.place(key)}: `{key}` is not honoured: {why}." for key, why in _NOT_HONOURED.items() if keys.items(key)
    ]
    # nvinfer computes scale * (pixel - offset).
    scale = keys.number("net-scale-factor", 1.0)
    found.preprocess = {
        "scale": scale,
        "mean": [scale * offset for offset in keys.numbers("offsets")] or 0,
        "channels": {1: "bgr", 2: "grey"}.get(int(keys.number("model-color-format", 0)), "rgb"),
        "resize": "letterbox" if keys.is_on("maintain-aspect-ratio") else "stretch",
        "fill": 0,
    }
    return found


def _set_precision(found: Deployment, keys: "_Keys", read: ReadFile) -> None:
    mode = int(keys.number("network-mode", 0))
    if mode not in _MODES:
        raise UnusableError(keys.place("network-mode"), "`network-mode` is 0, 1, 2 or 3")
    found.precision = _MODES[mode]
    if keys.is_on("strongly-typed"):
        found.precision, found.builder["strongly_typed"] = "fp32", True
    elif found.precision == "int8":
        names = (posixpath.join(posixpath.dirname(found.source), name) for name in keys.items("int8-calib-file"))
        if cache := next((name for name in map(posixpath.normpath, names) if read(name) is not None), None):
            found.builder |= {"calibration_cache": cache} | ({"precision_flags": ["int8"]} if mode == 1 else {})
        else:
            found.precision = "fp16"
            found.remarks.append(
                f"{keys.place('network-mode')}: with no `int8-calib-file` to read, nvinfer builds FP16."
            )
    elif found.precision == "fp32" and found.dla_core is not None:
        found.precision = "fp16"


class _Keys:
    def __init__(self, file: Word) -> None:
        self._file = file
        try:
            self._values = {str(key): value for key, value in self._read().items() if value is not None}
        except (configparser.Error, UsageError, TypeError, KeyError, AttributeError) as error:
            raise UnusableError(None, f"it is not an nvinfer config ({' '.join(str(error).split())[:200]})") from error

    def place(self, key: str) -> Place:
        lines = [n for n, line in enumerate(self._file.text.split("\n"), 1) if re.match(rf"\s*{key}\s*[=:]", line)]
        return Place(self._file.place.file, lines[-1] if lines else 0)

    def items(self, key: str) -> list[str]:
        value = self._values.get(key, "")
        if isinstance(value, str):  # GLib reads a number up to the first space, so people write remarks after `;`
            value = re.sub(r"\s;\s*(?![\d.;\s-]*$).*", "", value)
        return [
            item.strip()
            for item in (map(str, value) if isinstance(value, list) else str(value).split(";"))
            if item.strip()
        ]

    def numbers(self, key: str) -> list[float]:
        try:
            return [float(item) for item in self.items(key)]
        except ValueError as error:
            raise UnusableError(self.place(key), f"`{key}` needs numbers, and has '{self._values[key]}'") from error

    def number(self, key: str, default: float) -> float:
        return next(iter(self.numbers(key)), default)

    def is_on(self, key: str) -> bool:
        return "".join(self.items(key)).lower() in ("1", "true")

    def _read(self) -> Any:
        if self._file.place.file.lower().endswith((".yml", ".yaml")):
            return read_yaml(self._file.text.encode(), self._file.place.file)["property"]
        parser = configparser.ConfigParser(
            strict=False, interpolation=None, delimiters="=", inline_comment_prefixes="#"
        )
        # GLib ignores indentation, which configparser takes for a value's second line.
        parser.read_string("\n".join(line.strip() for line in self._file.text.split("\n")))
        return dict(parser["property"])
