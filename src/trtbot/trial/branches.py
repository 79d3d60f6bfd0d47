"""Sorts feeds by the way that they take through a model's Ifs. A simulation sees only tensors outside of any."""

from collections.abc import Sequence
from dataclasses import replace

from trtbot.model.inputs.feeds import Feed
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.context import RunContext
from trtbot.trial.load import LoadedModel


def by_branch(context: RunContext, model: LoadedModel, feeds: Sequence[Feed]) -> list[tuple[LoadedModel, list[Feed]]]:
    """Return each way as a model of its own with the same node names, and the feeds that take it."""

    def write() -> list[tuple[LoadedModel, list[Feed]]]:
        try:
            paths = context.graph.write_taken_branches(
                model.path, context.new_folder(), list(feeds), context.reference_libraries
            )
        except GraphProcessError:
            return [(model, list(feeds))]
        return [
            (replace(model, path=way), [feed for feed, path in zip(feeds, paths, strict=True) if path == way])
            for way in dict.fromkeys(paths)
        ]

    if "If" not in model.facts.operators:
        return [(model, list(feeds))]
    return context.once(("branches", model.digest, *(feed.digest for feed in feeds)), write)
