"""What can be told about a model's file without parsing it."""

import hashlib
import mmap
import re
from pathlib import Path

from trtbot.model.problems import ModelProblem

PROTOBUF_LIMIT = 2**31 - 1
_LFS_POINTER = rb"version https://(git-lfs|hawser)"
# How the files begin that turn up under a model's name.
_NOT_ONNX = {
    "model-is-git-lfs-pointer": _LFS_POINTER,
    "model-is-dvc-pointer": rb"(?s)(\w+: .*)?outs:\s*- ",
    "model-is-web-page": rb"(?i)\s*<(!doctype|html|head|body|\?xml)",
    "model-is-zip-archive": rb"PK[\x03\x05]",
    "model-is-compressed-file": rb"\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd",
    "model-is-other-format/pickle": rb"\x80[\x02-\x05]",
    "model-is-other-format": rb"(?s).{4}(TFL3|ORTM)|\x89HDF|GGUF|.{4}\0{4}\{\"",
    "model-is-engine-file": rb"[fp]trt",
}
# An `external_data` entry as protobuf writes it: the key "location", then the tag of its value.
_LOCATION_ENTRY = b"\x0a\x08location\x12"


def check_file_type(path: Path, label: str = "The file") -> None:
    """Raise if the file cannot be read, or is something else under a model's name."""
    head = _head(path, label)
    for id, start in _NOT_ONNX.items():
        if re.match(start, head):
            raise ModelProblem(id, file=label)


def refuse_pointer(path: Path, label: str) -> None:
    """Raise if a file of raw data, which may begin with any bytes, is missing or is a Git LFS pointer."""
    if re.match(_LFS_POINTER, _head(path, label)):
        raise ModelProblem("model-is-git-lfs-pointer", file=label, expected="the data")


def _head(path: Path, label: str) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is not a regular file")
        with path.open("rb") as file:
            head = file.read(512)
    except OSError as error:
        has_pointer = path.with_name(f"{path.name}.dvc").exists()
        id = "model-unreadable/dvc" if has_pointer else "model-unreadable"
        raise ModelProblem(id, file=label, reason=error.strerror) from error
    if not head:
        raise ModelProblem("model-is-empty", file=label)
    return head.removeprefix(b"\xef\xbb\xbf")


def file_digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**22):
            digest.update(block)
    return digest.hexdigest()


def scan_weight_locations(path: Path) -> set[str]:
    """Return the external weight files that a model seems to name, quickly and without importing onnx.

    Good for telling what a change touches. Whatever opens the weights goes by the parsed graph instead.
    """
    locations = set()
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            position = 0
            while (found := content.find(_LOCATION_ENTRY, position)) >= 0:
                position = found + len(_LOCATION_ENTRY)
                low, high = content[position : position + 2].ljust(2, b"\0")
                start, length = (position + 1, low) if low < 0x80 else (position + 2, low - 0x80 + (high << 7))
                locations.add(content[start : start + length].decode(errors="replace"))
    except (OSError, ValueError):  # missing or empty: the check itself will say so
        pass
    return locations
