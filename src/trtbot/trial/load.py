"""The `load` stage: check a model's files, and read its facts and samples."""

from dataclasses import dataclass
from pathlib import Path

from trtbot.model.facts import ModelFacts
from trtbot.model.files import check_file_type, file_digest
from trtbot.model.problems import ModelProblem
from trtbot.model.stamps import Stamps
from trtbot.model.weights import check_weights, openable, require_inside
from trtbot.runner.cache import digest_of
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.samples import find_samples, helper_files

_SETTINGS_THAT_CHANGE_A_RESULT = {
    *("dims", "profiles", "inputs", "preprocess", "rewrites", "keep_fp32", "builder"),
    *("tolerance", "outputs", "budget"),
}


@dataclass(frozen=True)
class LoadedModel:
    path: Path  # safe to open: the user's file, or a copy of it
    facts: ModelFacts
    digest: str  # of the file and its external weights
    size: int
    stamps: Stamps


def load(context: RunContext, path: Path, boundary: Path) -> LoadedModel:
    require_inside(path, boundary, "The model")
    check_file_type(path)
    status = path.stat()
    return context.once(
        ("load", path, boundary, status.st_mtime_ns, status.st_size), lambda: _load(context, path, boundary)
    )


def settings_digest(job: Job) -> str:
    """Identify the settings, whatever the machine and wherever the checkout."""
    settings = job.entry.model_dump(mode="json", include=_SETTINGS_THAT_CHANGE_A_RESULT, exclude_defaults=True)
    if job.deployment:
        settings["deployment"] = job.deployment.model_dump(mode="json", exclude={"source", "remarks", "files"})
    return digest_of(settings, [file_digest(file) for file in (*find_samples(job).used, *helper_files(job))])


def _load(context: RunContext, path: Path, boundary: Path) -> LoadedModel:
    _check_size(context, path.stat().st_size)
    stamps = Stamps(path)
    digest = file_digest(path)
    facts = _facts(context, path, digest, stamps)
    check_weights(path, facts.external_weights, boundary)
    weights = [path.parent / location for location in sorted(facts.external_weights)]
    size = sum(file.stat().st_size for file in (path, *weights))
    _check_size(context, size)
    stamps.add(*weights)
    if weights:
        digest = digest_of(digest, [file_digest(file) for file in weights])
    return LoadedModel(
        openable(path.absolute(), facts.external_weights, context.new_folder()), facts, digest, size, stamps
    )


def _facts(context: RunContext, path: Path, digest: str, stamps: Stamps) -> ModelFacts:
    key = digest_of("facts", digest, context.limits.model_dump(include={"nodes", "nesting", "tensor_size"}))
    if facts := context.cache.fetch(key, ModelFacts):
        return facts
    try:
        facts = context.graph.inspect_model(path=path.absolute(), limits=context.limits)
    except GraphProcessError as error:
        if not error.is_crash:
            raise
        raise ModelProblem("model-malformed", reason=error) from error
    stamps.verify()
    context.cache.store(key, facts)
    return facts


def _check_size(context: RunContext, size: int) -> None:
    if size > context.limits.file_size:
        raise ModelProblem("limit-file-size", size=f"{size:,}", limit=f"{context.limits.file_size:,}")
