"""What can be told about a model's file without parsing it."""

import hashlib
import mmap
import re
from pathlib import Path

from trtbot.model.problems import problem

PROTOBUF_LIMIT = 2**31 - 1
_EXPORT = "Export the model to ONNX, for example with `torch.onnx.export`, and check that file."
# Signature, how such a file begins, what it is, and the cure.
_IMPOSTORS = [
    (
        "git-lfs-pointer",
        rb"version https://(git-lfs|hawser)",
        "a Git LFS pointer",
        "Run `git lfs pull`. In a workflow, install git-lfs on the runner or check out with `lfs: true`.",
    ),
    (
        "dvc-pointer",
        rb"(?s)(\w+: .*)?outs:\s*- ",
        "a DVC pointer",
        "Run `dvc pull`, and check the file that it brings.",
    ),
    (
        "web-page",
        rb"(?i)\s*<(!doctype|html|head|body|\?xml)",
        "an HTML or XML page",
        "Download it again from the raw link (on Hugging Face, `resolve` in place of `blob`), logged in if need be.",
    ),
    (
        "zip-archive",
        rb"PK[\x03\x05]",
        "a zip archive or a PyTorch checkpoint",
        "Unzip it and check the .onnx file inside, or export the checkpoint with `torch.onnx.export`.",
    ),
    ("compressed-file", rb"\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd", "a compressed archive", "Unpack it first."),
    ("other-format", rb"\x80[\x02-\x05]", "a Python pickle", _EXPORT),
    ("other-format", rb"(?s).{4}(TFL3|ORTM)|\x89HDF|GGUF|.{4}\0{4}\{\"", "a model in another format", _EXPORT),
    ("engine-file", rb"[fp]trt", "a TensorRT engine", "Check the ONNX file that the engine was built from."),
]
# An `external_data` entry as protobuf writes it: the key "location", then the tag of its value.
_LOCATION_ENTRY = b"\x0a\x08location\x12"


def check_file_type(path: Path, label: str = "The file") -> None:
    """Raise if the file cannot be read, or is something else under a model's name."""
    head = _head(path, label)
    for signature, start, what, cure in _IMPOSTORS:
        if re.match(start, head):
            raise problem(f"model-is-{signature}", "invalid-model", f"{label} is {what}, not an ONNX model.", cure)


def refuse_pointer(path: Path, label: str) -> None:
    """Raise if a file of raw data, which may begin with any bytes, is missing or is a Git LFS pointer."""
    signature, start, what, cure = _IMPOSTORS[0]
    if re.match(start, _head(path, label)):
        raise problem(f"model-is-{signature}", "invalid-model", f"{label} is {what}, not the data.", cure)


def _head(path: Path, label: str) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is not a regular file")
        with path.open("rb") as file:
            head = file.read(512)
    except OSError as error:
        has_pointer = path.with_name(f"{path.name}.dvc").exists()
        cure = "Run `dvc pull`." if has_pointer else "Check the path, and that the file was committed or exported."
        raise problem(
            "model-unreadable", "invalid-model", f"{label} cannot be read: {error.strerror}.", cure
        ) from error
    if not head:
        raise problem("model-is-empty", "invalid-model", f"{label} is empty.", "Export or download it again.")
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
