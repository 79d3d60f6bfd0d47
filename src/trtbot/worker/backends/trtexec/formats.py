"""The files that trtexec reads and writes."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, Iterable, Mapping

import numpy as np

from ..layers import metadata_by_layer, nodes_in_metadata
from .version import TrtexecVersion

_MOST_TIMES = 200
_LONGEST_RAW_NAME = 100  # some releases abort on a file name that is too long, and later ones shorten it
_RAW_TYPES = {"fp32": "float32", "fp16": "float16", **{t: t for t in ("int8", "uint8", "int32", "int64", "bool")}}
_RAW_FILE = re.compile(
    r"Writing file for output binding (.*) \(with datatype (\w+) and dimensions ([-\d.]*)\) to (\S+)$"
)
# It only looks like JSON: names are not escaped, and `nan` and `inf` are bare.
_EXPORTED = re.compile(rb'\{ "name" : "(.*)"\n *, "dimensions" : "([\dx]*)"\n *, "values" : \[ ')
_END_OF_VALUES = b" ]\n  }\n"


def engine_type(declared: str, release: TrtexecVersion) -> str:
    """Return the type of the engine's input. A file has no header, and one in a wider type is silently misread."""
    if declared == "float64":
        return "float32"
    return declared if release.since(9) else {"int64": "int32", "int8": "float32"}.get(declared, declared)


def shape_tensor_values(values: Any, release: TrtexecVersion) -> list[int]:
    """Spell a shape tensor for `--shapes`. Before 10.12, trtexec stores 32-bit numbers even for a 64-bit tensor."""
    flat = np.ascontiguousarray(values).reshape(-1)
    return list((flat if release.since(10, 12) else flat.view(np.int32)).tolist())


def can_dump_raw(names: Iterable[str], release: TrtexecVersion) -> bool:
    """Tell whether each of these tensors would get a file of its own."""
    stems = [re.sub(rb"[^A-Za-z0-9._,-]", b"_", name.encode()) for name in names]
    return release.since(8, 6) and len(set(stems)) == len(stems) and all(len(s) <= _LONGEST_RAW_NAME for s in stems)


def read_raw_outputs(log: Iterable[str], folder: Path) -> dict[str, Any]:
    """Read the outputs of `--dumpRawBindingsToFile`, but for those whose size it did not know before the run."""
    outputs = {}
    for match in filter(None, map(_RAW_FILE.search, log)):
        name, dtype, dimensions, file = match.groups()
        shape = [int(size) for size in dimensions.split(".") if size]
        if dtype in _RAW_TYPES and (folder / file).is_file():
            values = np.fromfile(folder / file, _RAW_TYPES[dtype])
            if min(shape, default=0) >= 0 and values.size == np.prod(shape):
                outputs[name] = values.reshape(shape)
    return outputs


def read_exported_outputs(file: Path, types: Mapping[str, str], release: TrtexecVersion) -> dict[str, Any]:
    """Read the file of `--exportOutput`, whose floats have six significant digits."""
    content, outputs, position = file.read_bytes(), {}, 0
    while header := _EXPORTED.search(content, position):
        name, shape = header[1].decode(), [int(size) for size in header[2].split(b"x") if size]
        position = content.index(_END_OF_VALUES, header.end())
        values = _read_values(content[header.end() : position], types.get(name, "float32"), release)
        outputs[name] = values.reshape(shape)
    return outputs


def read_times(file: Path) -> list[float]:
    """Return the milliseconds of each run of `--exportTimes`, without its copies to and from the GPU."""
    return [float(run["computeMs"]) for run in json.loads(file.read_text())[-_MOST_TIMES:]]


def read_layer_times(profile: Path, layers: Path) -> list[dict[str, Any]]:
    """The profile's first item is the count of runs."""
    metadata = metadata_by_layer(layers.read_text(errors="replace"))
    return [
        {"name": layer["name"], "nodes": nodes_in_metadata(metadata.get(layer["name"], "")), "ms": layer["medianMs"]}
        for layer in json.loads(profile.read_text(errors="replace"), strict=False)
        if "name" in layer
    ]


def _read_values(text: bytes, dtype: str, release: TrtexecVersion) -> Any:
    if dtype == "uint8" and not release.since(10, 16):  # written as characters
        return np.frombuffer(text[:: len(b"?, ")], np.uint8)
    # Not through floats, which cannot hold every INT64.
    wide = np.int64 if dtype == "int64" else np.float64
    return (np.fromstring(text, wide, sep=",") if text else np.empty(0)).astype(dtype)
