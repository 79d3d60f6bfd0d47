"""The files that a model's check reads besides the model. A change to one selects the model, and LFS serves them."""

from pathlib import Path, PurePosixPath

from trtbot.config import ModelEntry
from trtbot.config.patterns import expand
from trtbot.model.deployment import Deployment
from trtbot.model.files import scan_weight_locations
from trtbot.model.inputs.kinds import SAMPLE_SUFFIXES
from trtbot.model.weights import is_inside
from trtbot.sources.discovery import FoundModel


def patterns_of(entry: ModelEntry) -> list[str]:
    """Return every file, folder and glob that an entry's settings name, relative to the project's root."""
    named = (entry.deployed_with, entry.tokenizer, entry.builder.calibration_cache, entry.preprocess)
    return [*entry.samples, *(name for name in named if isinstance(name, str))]


def triton_config_of(name: str, entry: ModelEntry) -> str | None:
    """Return where Triton's file would be for a model in a version's folder, unless the entry names other settings."""
    version = PurePosixPath(name).parent
    is_implied = version.name.isdecimal() and not (entry.deployed_with or entry.trtexec_args)
    return str(version.parent / "config.pbtxt") if is_implied else None


def deployments_of(root: Path, model: FoundModel) -> list[Deployment]:
    file = model.entry.deployed_with
    if (implied := triton_config_of(model.name, model.entry)) and (root / implied).is_file():
        file = implied
    if not file and not model.entry.trtexec_args:
        return []
    from trtbot.sources.importers.read import read_deployments  # most checks need none of the readers

    return read_deployments(root, model.boundary, model.name, model.entry, file)


def deployment_files_of(root: Path, model: FoundModel) -> list[str]:
    """Return the files that a deployment brings in beside those that the entry names."""
    return list(
        filter(
            None,
            [
                triton_config_of(model.name, model.entry),
                *(name for each in deployments_of(root, model) for name in each.files),
            ],
        )
    )


def weights_of(model: FoundModel) -> list[Path]:
    is_safe_to_read = model.path.is_file() and is_inside(model.path, model.boundary)
    return [model.path.parent / name for name in scan_weight_locations(model.path)] if is_safe_to_read else []


def named_files(root: Path, entry: ModelEntry) -> list[Path]:
    return [file for pattern in patterns_of(entry) for file in expand(root, pattern, SAMPLE_SUFFIXES)]


def companions_of(root: Path, model: FoundModel) -> list[Path]:
    return [
        *weights_of(model),
        *named_files(root, model.entry),
        *(root / name for name in deployment_files_of(root, model)),
    ]
