"""Guards a model's external weights. TensorRT's parser follows a symlink anywhere and puts the bytes in the engine."""

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from trtbot.model.files import refuse_pointer
from trtbot.model.problems import ModelProblem


def is_inside(path: Path, boundary: Path) -> bool:
    try:
        return path.resolve().is_relative_to(boundary.resolve())
    except (OSError, RuntimeError, ValueError):  # a symlink loop, or a NUL in the name
        return False


def require_inside(path: Path, boundary: Path, label: str) -> None:
    if not is_inside(path, boundary):
        raise ModelProblem("path-outside-checkout", file=label)


def check_weights(model: Path, needed_bytes: Mapping[str, int], boundary: Path) -> None:
    for location, needed in needed_bytes.items():
        path, label = model.parent / location, f"The external weights file '{location}'"
        require_inside(path, boundary, label)
        if PurePosixPath(location).is_absolute() or ".." in PurePosixPath(location).parts:
            raise ModelProblem("weights-outside-model-folder", file=label)
        if not path.exists():
            raise ModelProblem("weights-missing", file=label)
        refuse_pointer(path, label)
        if path.stat().st_size < needed:
            raise ModelProblem("weights-truncated", file=label, size=f"{path.stat().st_size:,}", needed=f"{needed:,}")


def openable(model: Path, locations: Iterable[str], folder: Path) -> Path:
    """Return the model itself, or a copy in `folder` if the libraries would refuse it where it is.

    onnx refuses even harmless links around external weights, and native code takes only UTF-8 paths.
    """
    weights, home = [*locations], model.parent.resolve()
    has_links = bool(weights) and any(
        (home / name).resolve() != home / name or (home / name).stat().st_nlink > 1 for name in [model.name, *weights]
    )
    if not has_links and _as_utf8(str(model)) == str(model):
        return model
    for name in [model.name, *weights]:
        (folder / _as_utf8(name)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(home / name, folder / _as_utf8(name))
    return folder / _as_utf8(model.name)


def _as_utf8(name: str) -> str:
    return name.encode(errors="replace").decode()
