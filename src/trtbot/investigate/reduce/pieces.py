"""Tries pieces of a failed trial's model as jobs of their own, within a budget."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from trtbot.config.budget import Budget
from trtbot.investigate.search_limit import SearchLimit
from trtbot.model.inputs.feeds import Feed
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.job import Job
from trtbot.trial.record import Trial
from trtbot.trial.run import unfinished_result

PIECE_NAME = "trtbot-piece.onnx"


class Pieces:
    """Each piece gets the values that ONNX Runtime computes from `feeds`. With one feed, its shapes are fixed."""

    def __init__(self, limit: SearchLimit, whole: Trial, feeds: Sequence[Feed]) -> None:
        if whole.model is None:
            raise ValueError("a model that did not load has no pieces")
        self._limit = limit
        self._whole = whole
        self._model = whole.model
        self._feeds = feeds
        self._trials: dict[tuple[frozenset[int], frozenset[str]], Trial] = {}
        self.outline = limit.context.once(
            ("outline", self._model.digest),
            lambda: limit.context.graph.outline_file(path=self._model.path),
        )

    def trial(self, kept: Collection[int], watched: Collection[str] = ()) -> Trial:
        """Try these nodes, with the watched tensors as extra outputs. A repeat is answered even out of budget."""
        # TensorRT takes no quantized tensor as an input, so the cut never falls right before a DequantizeLinear.
        readers = (self.outline.nodes[position] for position in kept)
        kept = {
            *kept,
            *self.outline.makers(n for r in readers if r.op_type == "DequantizeLinear" for n in r.inputs[:1]),
        }
        key = frozenset(kept), frozenset(watched)
        if key not in self._trials:
            self._limit.check()
            try:
                self._trials[key] = self._limit.run(self._job(sorted(kept), sorted(watched)))
            except GraphProcessError as error:
                self._trials[key] = Trial(self._whole.job, unfinished_result(self._whole.job, str(error)))
        return self._trials[key]

    def _job(self, kept: list[int], watched: list[str]) -> Job:
        context = self._limit.context
        path = context.new_folder() / PIECE_NAME
        samples = context.graph.write_piece(
            source=self._model.path,
            destination=path,
            kept=kept,
            watched=watched,
            feeds=list(self._feeds),
            libraries=context.reference_libraries,
            needs_values=self._whole.result.stage != "parse",
        )
        job = job_for_piece(replace(self._whole.job, entry=self._whole.entry or self._whole.job.entry), path, samples)
        # A quantized model is built as it is typed, and so must a piece be that has none of its Q/DQ nodes.
        facts = self._model.facts
        return replace(job, precision="fp32") if facts.is_quantized and facts.float_types == ["float32"] else job


def job_for_piece(job: Job, path: Path, samples: Sequence[Path] = ()) -> Job:
    """Return the job for another model in a folder of its own. Samples there replace the job's shapes and values."""
    # Under a glob, settings that name what the piece lacks are no mistake.
    settings: dict[str, object] = {
        "path": "*",
        "samples": [sample.name for sample in samples],
        "expect_failure": None,
        "rewrites": [],
        "outputs": {},
        "budget": Budget(),
        "preprocess": None,
        "tokenizer": None,
    }
    settings["builder"] = job.entry.builder.for_a_piece()
    entry = job.entry.model_copy(update=settings | ({"dims": {}, "profiles": [], "inputs": {}} if samples else {}))
    return replace(job.on_piece(path, entry), deadline=None)


def own_samples(trial: Trial) -> list[Path]:
    """Return the samples that were made for a piece. The user's own are never copied."""
    job = trial.job
    return [job.root / name for name in job.entry.samples] if job.path.name == PIECE_NAME else []


def usable_feeds(trial: Trial, needed: Feed | None = None) -> list[Feed]:
    """Return the feeds that span the trial's profile: the smallest, opt and the largest."""
    feeds = sorted(trial.inputs.feeds if trial.inputs else [], key=_bytes)
    spanning = [*feeds[:1], *[feed for feed in feeds if feed.is_opt][:1], *feeds[-1:], *filter(None, [needed])]
    return list({feed.label: feed for feed in spanning}.values())


def failing_feed(trial: Trial) -> Feed | None:
    """Return the smallest feed on which an output was wrong."""
    labels = {comparison.inputs for comparison in trial.result.comparisons if comparison.failed}
    feeds = trial.inputs.feeds if trial.inputs else []
    return min((feed for feed in feeds if feed.label in labels), key=_bytes, default=None)


def _bytes(feed: Feed) -> int:
    return sum(file.stat().st_size for file in feed.files.values())
