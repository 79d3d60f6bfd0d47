"""Judges outputs by the metrics that the entry's `outputs` sets, in place of the tolerance."""

import importlib.util
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from trtbot.compare.tasks import cosine, detections, mask_iou, top_k
from trtbot.compare.tasks.samples import Batch, Measurement, RowScore, UnsuitableMetric
from trtbot.config import ModelEntry
from trtbot.config.outputs import OutputSettings
from trtbot.config.preprocess import Preprocess
from trtbot.errors import did_you_mean
from trtbot.model.facts import ModelFacts
from trtbot.model.inputs.feeds import Feed
from trtbot.model.problems import ModelProblem
from trtbot.model.reference import Reference
from trtbot.results import OutputComparison
from trtbot.results.scores import SampleScore, Score
from trtbot.trial.build import Build

_Measure = Callable[[str, OutputSettings, Sequence[Batch]], Measurement]
# Each with the lowest score that passes by default.
_METRICS: Mapping[str, tuple[_Measure, float]] = {
    "top_k": (top_k.measure, 0.99),
    "cosine": (cosine.measure, 0.999),
    "mask_iou": (mask_iou.measure, 0.99),
    "detections": (detections.measure, 0.98),
}
_MOST_SHOWN = 4
_GROSS_ERROR = 0.25  # at a shape that no sample has, an output that is this wrong fails whatever its metric says


def require_known_outputs(entry: ModelEntry, facts: ModelFacts) -> None:
    """A gate on a name that does not exist would be no gate. Under a glob, it may be meant for another model."""
    names = [port.name for port in facts.outputs]
    wanted = [*entry.outputs, *(name for each in entry.outputs.values() for name in (each.scores, each.labels) if name)]
    for name in (name for name in wanted if name not in names and entry.is_for_one_file):
        hint = did_you_mean(name, names) or f" It has: {', '.join(names)}."
        raise ModelProblem(
            "config-unknown-name", mistakes=f"`outputs` names '{name}', which this model does not have.{hint}"
        )


def apply_metrics(
    entry: ModelEntry, comparisons: list[OutputComparison], feeds: Sequence[Feed], build: Build, reference: Reference
) -> tuple[list[OutputComparison], list[Score]]:
    ran = [feed for feed in feeds if feed.label in build.outcome.runs and reference.runs[feed.label].outputs]
    judged = [feed for feed in ran if feed.is_sample] or ran
    ignored = {name for name, settings in entry.outputs.items() if settings.metric == "ignore"}
    comparisons, scores = [each for each in comparisons if each.output not in ignored], []
    present = {each.output for each in comparisons} - {each.output for each in comparisons if each.outcome == "missing"}
    for name, settings in entry.outputs.items():
        if settings.metric not in _METRICS or name not in present:
            continue
        measure, default = _METRICS[settings.metric]
        is_malformed = any(each.output == name and each.outcome == "shape" for each in comparisons)
        if is_malformed and settings.metric != "detections":
            continue
        try:
            found = measure(name, settings, [_batch(feed, build, reference) for feed in judged])
        except UnsuitableMetric as error:
            raise ModelProblem("metric-unsuitable", metric=settings.metric, output=name, reason=error) from error
        labels, outputs = {feed.label for feed in judged}, {name, *found.also_judged}
        comparisons = [each for each in comparisons if each.output not in outputs or _stands(each, labels)]
        verdict = OutputComparison(
            output=name, inputs=judged[0].label, outcome="inconclusive", detail=found.summary, vacuous=True
        )
        if found.value is not None:
            worst = sorted((row for row in found.rows if row.value < 1), key=lambda row: row.value)[:_MOST_SHOWN]
            least = default if settings.at_least is None else settings.at_least
            shown = [_shown(row, judged, entry) for row in worst]
            scores.append(
                Score(
                    output=name,
                    metric=settings.metric,
                    value=found.value,
                    at_least=least,
                    summary=found.summary,
                    worst=shown,
                )
            )
            verdict.outcome, verdict.vacuous = "match" if scores[-1].is_met else "values", False
            if not scores[-1].is_met:
                verdict.inputs = worst[0].row.feed if worst else verdict.inputs
                verdict.detail += f", and `at_least` is {least:g}"
        comparisons.append(verdict)
    return comparisons, scores


def _stands(comparison: OutputComparison, judged: set[str]) -> bool:
    if comparison.outcome in ("non-finite", "unstable", "missing"):
        return True
    return comparison.inputs not in judged and comparison.outcome == "values" and (comparison.error or 0) > _GROSS_ERROR


def _batch(feed: Feed, build: Build, reference: Reference) -> Batch:
    expected = {
        name: np.load(reference.folder / file, "r") for name, file in reference.runs[feed.label].outputs.items()
    }
    actual = {name: np.load(build.folder / files[0], "r") for name, files in build.outcome.runs[feed.label].items()}
    size = next((len(array) for file in feed.files.values() if (array := np.load(file, "r")).ndim), 1)
    names = feed.rows or ([f"{feed.label}[{row}]" for row in range(size)] if size > 1 else [feed.label])
    return Batch(feed.label, names, expected, actual)


def _shown(score: RowScore, feeds: Sequence[Feed], entry: ModelEntry) -> SampleScore:
    shown = SampleScore(sample=score.row.name, value=score.value, detail=score.detail)
    feed = next(feed for feed in feeds if feed.label == score.row.feed)
    pixels = next((array for file in feed.files.values() if (array := np.load(file, "r")).ndim == 4), None)
    if feed.rows and pixels is not None and importlib.util.find_spec("PIL"):
        from trtbot.compare.tasks.pictures import pictures_of

        is_bgr = isinstance(entry.preprocess, Preprocess) and entry.preprocess.channels == "bgr"
        shown.image, shown.engine_image = pictures_of(score, np.array(pixels[score.row.index]), is_bgr) or (None, None)
    return shown
