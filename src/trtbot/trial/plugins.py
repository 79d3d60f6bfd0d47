"""Compares a model up to its plugins' inputs, where ONNX Runtime has no such operators."""

from collections.abc import Callable
from dataclasses import replace

from trtbot.catalogue.wording import fill_text
from trtbot.model.inputs.feeds import Feed
from trtbot.results import Result
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.load import LoadedModel
from trtbot.trial.segments import piece_job
from trtbot.trial.verdict import Verdict

_UNCHECKED = (
    "Compared only up to the inputs of {nodes}, where it matches. ONNX Runtime lacks that operator, so the rest ran "
    "but is unchecked. A library under `onnxruntime_libraries` supplies it."
)


def compare_before_plugins(
    context: RunContext, job: Job, model: LoadedModel, feed: Feed, verdict: Verdict, check: Callable[[Job], Result]
) -> Verdict:
    """A mismatch there fails the model. A match leaves it `built`, since the plugin itself is not checked."""
    path = context.new_folder() / "trtbot-before-plugins.onnx"
    sample = path.with_name("inputs.npz")
    try:
        plugins = context.graph.write_before_plugins(model.path, path, feed, sample)
    except GraphProcessError:
        return verdict
    if not plugins:
        return verdict
    part = check(piece_job(job, path, sample))
    comparisons = [each.model_copy(update={"inputs": feed.label}) for each in part.comparisons]
    if any(each.failed for each in comparisons):
        return Verdict("failed", "compare", None, comparisons)
    if part.status != "passed":
        return verdict
    return replace(verdict, reason=fill_text(_UNCHECKED, {"nodes": plugins}), comparisons=comparisons)
