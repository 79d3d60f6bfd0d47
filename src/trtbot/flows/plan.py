"""Spreads models over targets and precisions."""

from collections.abc import Sequence

from trtbot.config.project import Project
from trtbot.config.targets import LOCAL_TARGET
from trtbot.model.deployment import Deployment
from trtbot.results import Precision
from trtbot.sources.discovery import FoundModel
from trtbot.sources.files import deployments_of
from trtbot.trial.job import Job


def plan_jobs(
    project: Project,
    models: Sequence[FoundModel],
    precisions: Sequence[Precision] = (),
    targets: Sequence[str] = (),
    tensorrt: str | None = None,
    other_releases: Sequence[str] = (),
) -> list[Job]:
    """`precisions` replace each model's own, and `tensorrt` each target's. Without `targets`, use those at hand."""
    chosen = {name: project.target(name) for name in targets or targets_at_hand(project)}
    if tensorrt:
        chosen = {name: target.model_copy(update={"tensorrt": tensorrt}) for name, target in chosen.items()}

    def targets_of(model: FoundModel) -> list[str]:
        wanted = [
            name for name in chosen if name in (model.entry.targets or chosen) or name not in project.config.targets
        ]
        if wanted or targets:
            return wanted
        return [LOCAL_TARGET]  # a model meant only for other runners is still worth a local check

    local = project.target(LOCAL_TARGET).model_copy(update={"tensorrt": tensorrt} if tensorrt else {})
    jobs = [
        Job(model.name, model.path, model.boundary, project.root, model.entry, name, chosen.get(name, local), *built_as)
        for model in models
        for ways in [_ways_to_build(project, model, precisions)]
        for name in targets_of(model)
        for built_as in ways
    ]
    if not other_releases and not any(job.entry.also_for for job in jobs):
        return jobs
    from trtbot.flows.predict import also_for

    return [also_for(job, other_releases) for job in jobs]


def _ways_to_build(
    project: Project, model: FoundModel, precisions: Sequence[Precision]
) -> list[tuple[Precision, Deployment | None]]:
    deployments = deployments_of(project.root, model)
    shipped = {each.precision: each for each in deployments if each.precision}
    if not precisions:
        precisions = (
            list(shipped) if shipped and "precisions" not in model.entry.model_fields_set else model.entry.precisions
        )
    return [(name, shipped.get(name, next(iter(deployments), None))) for name in dict.fromkeys(precisions)]


def targets_at_hand(project: Project) -> list[str]:
    """Return the targets that this machine can reach. One with `runs-on` is another runner, so it must be named."""
    return [name for name, target in project.config.targets.items() if not target.runs_on] or [LOCAL_TARGET]
