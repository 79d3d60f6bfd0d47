"""Reads a model's deployment: its `trtexec_args`, the file in `deployed_with`, or Triton's file beside it."""

import posixpath
from pathlib import Path

import webencodings
from pydantic import ValidationError

from trtbot.config import BuilderSettings, ModelEntry
from trtbot.model.deployment import Deployment, Place
from trtbot.model.weights import is_inside
from trtbot.sources.importers import commands, deepstream, triton
from trtbot.sources.importers.shell.syntax import Word
from trtbot.sources.importers.unusable import UnusableError

_LARGEST_FILE = 2**21


def read_deployments(root: Path, boundary: Path, model: str, entry: ModelEntry, file: str | None) -> list[Deployment]:
    """Return one for each precision that is built. A file that cannot be used gives one with its `problem` set."""
    source, files = file or "`trtexec_args`", []

    def read(name: str) -> str | None:
        path = root / name
        if not (is_inside(path, boundary) and path.is_file() and path.stat().st_size <= _LARGEST_FILE):
            return None
        files.append(name)
        text: str = webencodings.decode(path.read_bytes(), "utf-8")[0]
        return "\n".join(text.replace("\u00a0", " ").splitlines()) + "\n"

    try:
        found = _in_file(file, model, read) if file else commands.in_pasted(entry.trtexec_args or "", model, source)
        found = [_checked(each, file, read) for each in found]
        return [each.model_copy(update={"files": sorted(set(files))}) for each in found]
    except UnusableError as error:
        return [Deployment(source=str(error.place or source), problem=str(error))]
    except (OverflowError, RecursionError):
        return [
            Deployment(source=source, problem="it is too involved to follow. Paste its command into `trtexec_args`")
        ]
    except OSError as error:
        return [Deployment(source=source, problem=f"it cannot be read ({error.strerror})")]


def _in_file(name: str, model: str, read: commands.ReadFile) -> list[Deployment]:
    if (text := read(name)) is None:
        raise UnusableError(None, "there is no such text file in the repository")
    file = Word(text, Place(name, 1))
    if ".pbtxt" in name.lower():
        return [triton.read_config(file)]
    if deepstream.is_nvinfer_config(text) and "trtexec" not in name and not name.lower().endswith((".md", ".sh")):
        return [deepstream.read_config(file, read)]
    return commands.in_file(file, model, read)


def _checked(found: Deployment, file: str | None, read: commands.ReadFile) -> Deployment:
    if (cache := found.builder.get("calibration_cache")) and not found.is_deepstream:
        places = map(posixpath.normpath, (posixpath.join(posixpath.dirname(file or ""), cache), cache))
        found.builder["calibration_cache"] = next((name for name in places if read(name) is not None), None)
        if found.builder["calibration_cache"] is None:
            found.remarks.append(f"{found.source}: the calibration cache `{cache}` is not in the repository.")
    try:
        BuilderSettings.model_validate(found.builder)
    except ValidationError as error:
        details = error.errors()[0]
        reason = f"its value for `{details['loc'][0]}` cannot be used: {details['msg'].removeprefix('Value error, ')}"
        raise UnusableError(Place(found.source), reason) from error
    return found
