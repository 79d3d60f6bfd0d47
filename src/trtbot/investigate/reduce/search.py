"""Shrinks a failed trial's model, one level of nesting at a time."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from trtbot.config import InputSettings
from trtbot.investigate.locate.search import find_culprits
from trtbot.investigate.minimal_subset import minimal_subset
from trtbot.investigate.reduce.pieces import PIECE_NAME, Pieces, failing_feed, job_for_piece, usable_feeds
from trtbot.investigate.reduce.same_failure import fails_alike, may_fail_alike
from trtbot.investigate.reduce.shrink import shrink
from trtbot.investigate.remedies import with_settings
from trtbot.investigate.search_limit import OutOfTimeError, SearchLimit
from trtbot.model.inputs.feeds import Feed
from trtbot.model.outline import spread
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.record import Trial

_FIRST_NAMED = 2
_NEARBY = 8


def reduce_trial(limit: SearchLimit, whole: Trial) -> Trial:
    """Return the trial of the smallest model that was seen to fail alike. That may be `whole` itself."""
    smallest = whole
    with contextlib.suppress(OutOfTimeError):
        smallest = _cut_down(limit, whole)
        while flatter := next((each for each in _unnested(limit, smallest) if fails_alike(smallest, each)), None):
            smallest = flatter
            smallest = _cut_down(limit, flatter)
        smallest = _hollowed(limit, smallest)
        if smallest is not whole and smallest.job.entry.samples and whole.result.stage != "parse":
            smallest = _without_samples(limit, smallest)
    return smallest


def _cut_down(limit: SearchLimit, whole: Trial) -> Trial:
    for feeds in _feed_choices(whole):
        pieces = Pieces(limit, whole, feeds)
        if kept := _fewest_nodes(limit.context, pieces, whole):
            return pieces.trial(kept)
    return whole


def _feed_choices(whole: Trial) -> Iterator[Sequence[Feed]]:
    """Fixed shapes make the simplest reproducer of wrong answers, but other failures often need the profile."""
    feed = failing_feed(whole)
    if feed:
        yield [feed]
    if whole.result.stage == "parse":
        yield usable_feeds(whole)[:2]  # enough to tell which dimensions vary, and the largest may be slow to run
    elif not feed or whole.result.shapes:
        yield usable_feeds(whole, feed)
    if not feed and whole.result.stage != "parse":
        yield []  # the declared types, for a failure that needs something not to be constant


def _fewest_nodes(context: RunContext, pieces: Pieces, whole: Trial) -> list[int] | None:
    outline, result = pieces.outline, whole.result

    def fails(nodes: Sequence[int]) -> bool:
        names = {name for at in nodes for name in (outline.nodes[at].name, *outline.nodes[at].inner_names)}
        is_worth_a_build = len(nodes) == len(outline.nodes) or may_fail_alike(context, whole, names)
        return is_worth_a_build and fails_alike(whole, pieces.trial(nodes))

    named = outline.named(name for diagnosis in result.diagnoses[:1] for name in diagnosis.nodes)
    if result.stage == "compare":
        wrong_outputs = [comparison.output for comparison in result.comparisons if comparison.failed]
        return minimal_subset(sorted(named), fails) if named and fails(named) else find_culprits(pieces, wrong_outputs)
    everything = list(range(len(outline.nodes)))
    if named:
        # A cause may name hundreds of nodes, and then the first few with their neighbours are the better guess.
        near = spread(named[:_FIRST_NAMED], outline.neighbours)[:_NEARBY]
        return shrink(list(dict.fromkeys([*near, *spread(named, outline.neighbours), *everything])), fails)
    return minimal_subset(everything, fails) if everything and fails(everything) else None


def _unnested(limit: SearchLimit, trial: Trial) -> Iterator[Trial]:
    context = limit.context
    if trial.model is None or not _inner_nodes(limit, trial):
        return
    paths: list[Path] = []
    with contextlib.suppress(GraphProcessError):
        paths = context.graph.unnest_file(source=trial.model.path, folder=context.new_folder())
    for path in paths:
        yield limit.run(_with_shapes(trial, job_for_piece(trial.job, path)))


def _hollowed(limit: SearchLimit, trial: Trial) -> Trial:
    """No body fails on its own, so the control flow stays and its bodies are emptied."""
    context, model, smallest = limit.context, trial.model, trial
    if model is None or not (count := _inner_nodes(limit, trial)):
        return trial

    def fails(kept: Sequence[int]) -> bool:
        nonlocal smallest
        path = context.new_folder() / PIECE_NAME
        context.graph.empty_bodies_in_file(source=model.path, destination=path, kept=list(kept))
        candidate = limit.run(_with_shapes(trial, job_for_piece(trial.job, path)))
        is_alike = fails_alike(trial, candidate)
        smallest = candidate if is_alike else smallest
        return is_alike

    with contextlib.suppress(GraphProcessError):
        if not fails([]):
            minimal_subset(list(range(count)), fails)
    return smallest


def _inner_nodes(limit: SearchLimit, trial: Trial) -> int:
    return sum(len(node.inner_names) for node in Pieces(limit, trial, []).outline.nodes)


def _without_samples(limit: SearchLimit, trial: Trial) -> Trial:
    """A reproducer that fails on generated inputs needs no files beside it."""
    plain = limit.run(_with_shapes(trial, with_settings(trial.job, samples=[])))
    return plain if fails_alike(trial, plain) else trial


def _with_shapes(trial: Trial, job: Job) -> Job:
    """Spell out the profile that the trial's samples gave it."""
    shapes = {name: InputSettings(shape=profile) for name, profile in trial.result.shapes.items()}
    return with_settings(job, inputs=shapes | job.entry.inputs) if trial.result.stage != "parse" else job
