"""The files that a model's check reads besides the model. A change to one selects the model, and LFS serves them."""

from pathlib import Path

from trtbot.config import ModelEntry
from trtbot.config.patterns import expand
from trtbot.model.files import scan_weight_locations
from trtbot.model.inputs.kinds import SAMPLE_SUFFIXES
from trtbot.model.weights import is_inside
from trtbot.sources.discovery import FoundModel


def patterns_of(entry: ModelEntry) -> list[str]:
    """Return every file, folder and glob that an entry's settings name, relative to the project's root."""
    return [*entry.samples]


def weights_of(model: FoundModel) -> list[Path]:
    is_safe_to_read = model.path.is_file() and is_inside(model.path, model.boundary)
    return [model.path.parent / name for name in scan_weight_locations(model.path)] if is_safe_to_read else []


def named_files(root: Path, entry: ModelEntry) -> list[Path]:
    return [file for pattern in patterns_of(entry) for file in expand(root, pattern, SAMPLE_SUFFIXES)]


def companions_of(root: Path, model: FoundModel) -> list[Path]:
    return [*weights_of(model), *named_files(root, model.entry)]
