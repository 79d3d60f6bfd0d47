"""Reads the user's real inputs: .npz, .npy and Polygraphy JSON. Nothing is ever unpickled."""

import base64
import io
import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trtbot.errors import did_you_mean
from trtbot.model.facts import Input
from trtbot.model.files import refuse_pointer
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.plan import POINTS, shape_fits
from trtbot.model.weights import require_inside
from trtbot.results import Record

Array = NDArray[Any]


@dataclass(frozen=True)
class Sample:
    label: str
    arrays: dict[str, Array]  # inputs that it leaves out are generated
    rows: Sequence[str] = ()  # the file or line behind each item of its batch

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: array.shape for name, array in self.arrays.items()}


class DecodedSample(Record):
    """Pictures, sound or text that the graph process has written as arrays."""

    rows: list[str]
    file: Path


def load_samples(files: Sequence[Path], inputs: Sequence[Input], boundary: Path, size_limit: int) -> list[Sample]:
    samples = []
    ports = {port.name: port for port in inputs}
    taken = set(POINTS)
    for path, name in zip(files, shortest_names(files), strict=True):
        require_inside(path, boundary, f"The sample '{name}'")
        refuse_pointer(path, f"The sample '{name}'")
        found = _read(path, list(ports), size_limit)
        for number, arrays in enumerate(found, start=1):
            label = name if len(found) == 1 else f"{name}#{number}"
            while label in taken:  # results are kept by label, so a namesake would replace another's
                label = f"./{label}"
            taken.add(label)
            samples.append(Sample(label, {key: _fitted(array, key, ports, label) for key, array in arrays.items()}))
    return samples


def shortest_names(files: Sequence[Path]) -> list[str]:
    """Name the files by as many of their folders as it takes to tell them apart."""
    for depth in range(1, max((len(path.parts) for path in files), default=0)):
        if len(set(names := ["/".join(path.parts[-depth:]) for path in files])) == len(files):
            return names
    return [str(path) for path in files]


def _read(path: Path, input_names: Sequence[str], size_limit: int) -> list[dict[str, Array]]:
    try:
        if _unpacked_size(path) > size_limit:
            raise ModelProblem("limit-tensor-size/sample", sample=path.name, limit=f"{size_limit:,}")
        found = _read_polygraphy(path) if path.suffix.lower() == ".json" else [_read_numpy(path, input_names)]
    except ModelProblem:
        raise
    except Exception as error:  # NumPy lets out the errors of zlib, zipfile and Python's own tokenizer
        id = "sample-unusable/pickled" if "pickle" in str(error) else "sample-unusable"
        raise ModelProblem(id, sample=path.name, reason=str(error).rstrip(".")) from error
    if not found or not all(found):
        raise ModelProblem("sample-unusable/empty", sample=path.name)
    return found


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _read_numpy(path: Path, input_names: Sequence[str]) -> dict[str, Array]:
    loaded = np.load(path, allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        if len(input_names) != 1 and path.stem not in input_names:
            raise ModelProblem("sample-unusable/unnamed", sample=path.name)
        return {path.stem if path.stem in input_names else input_names[0]: loaded}
    with loaded:
        arrays = {name: np.asarray(array) for name, array in loaded.items()}
    # `numpy.savez(path, array)` names it arr_0, which can only mean one thing if there is one input.
    is_unnamed = list(arrays) == ["arr_0"] and len(input_names) == 1
    return {input_names[0]: arrays["arr_0"]} if is_unnamed else arrays


def _read_polygraphy(path: Path) -> list[dict[str, Array]]:
    """Read what `polygraphy run --save-inputs` writes. Its own loader can unpickle, so it is not used."""
    content = json.loads(path.read_bytes())
    feeds = content if isinstance(content, list) else [content]
    if not all(isinstance(feed, dict) for feed in feeds):
        raise ValueError("it is not a list of inputs by name")
    return [{name: _decode_array(value) for name, value in feed.items()} for feed in feeds]


def _decode_array(value: Any) -> Array:
    if not isinstance(value, dict):
        return np.asarray(value)
    if "array" not in value:
        raise ValueError("it holds something other than NumPy arrays")
    loaded = np.load(io.BytesIO(base64.b64decode(value["array"])), allow_pickle=False)
    return loaded if isinstance(loaded, np.ndarray) else np.asarray(loaded["arr_0"])


def _fitted(array: Array, name: str, ports: Mapping[str, Input], label: str) -> Array:
    if name not in ports:
        hint = did_you_mean(name, ports) or f" Its inputs: {', '.join(ports)}."
        raise ModelProblem("sample-unusable/unknown-input", sample=label, name=name, hint=hint)
    port = ports[name]
    if port.shape is not None and not shape_fits(array.shape, port.shape):
        id = "sample-unusable/no-batch" if shape_fits((1, *array.shape), port.shape) else "sample-unusable/shape"
        raise ModelProblem(id, sample=label, name=name, shape=str(list(array.shape)), declared=str(port.shape))
    if not port.is_plain:
        return array
    # A float's width is incidental. Integers for floats are not: that is usually an image that was never normalized.
    kinds = {array.dtype.kind, np.dtype(port.dtype).kind}
    if kinds == {"f"} or (kinds <= set("biu") and np.array_equal(array.astype(port.dtype), array)):
        return array.astype(port.dtype, order="C")
    raise ModelProblem("sample-unusable/type", sample=label, name=name, dtype=array.dtype, declared=port.dtype)
