"""Adds to a result what the releases that are not at hand are expected to refuse."""

from collections.abc import Iterable
from dataclasses import replace

from trtbot.diagnosis.releases.platforms import parse_release
from trtbot.diagnosis.releases.refusals import predict
from trtbot.model.problems import ModelProblem
from trtbot.results import Result
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.load import load
from trtbot.trial.rewrites import apply_rewrites


def also_for(job: Job, releases: Iterable[str]) -> Job:
    """Raises UsageError for a release that is not known, before anything is built."""
    wanted = {parse_release(name): name for name in (*job.entry.also_for, *releases)}
    return replace(job, entry=job.entry.model_copy(update={"also_for": list(wanted.values())}))


def with_predictions(context: RunContext, job: Job, result: Result) -> Result:
    try:
        path = apply_rewrites(context, load(context, job.path, job.boundary), job.entry.rewrites).model.path
        graph = context.once(("describe", path), lambda: context.graph.describe_graph(path))
    except ModelProblem:
        return result  # its verdict says what is wrong with the file
    predictions = [predict(graph, parse_release(name)) for name in job.entry.also_for]
    return result.model_copy(update={"predictions": predictions})
