"""`trtbot reduce`: find a job in which a model fails, shrink the model, and write it out."""

import logging
import math
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from trtbot.config.project import Project
from trtbot.errors import RunnerError, TrtbotError, UsageError
from trtbot.flows.plan import plan_jobs
from trtbot.investigate.locate.run import locate
from trtbot.investigate.reduce.bug_report import is_likely_bug, write_bug_report
from trtbot.investigate.reduce.reproducer import Reproducer, write_reproducer
from trtbot.investigate.reduce.search import reduce_trial
from trtbot.investigate.reduce.stripping import stripped
from trtbot.investigate.search_limit import SearchLimit
from trtbot.results import Precision
from trtbot.sources.fetch import fetch_one
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.record import Trial
from trtbot.trial.run import run_trial

logger = logging.getLogger("trtbot")


class NotReproducedError(TrtbotError):
    """The stripped model does not fail."""

    exit_status = 1


@dataclass(frozen=True)
class Reduction:
    nodes_before: int
    reproducer: Reproducer
    bug_report: Path | None
    is_minimal: bool  # the search ended before its time did


def reduce_model(
    project: Project,
    model: Path,
    output: Path,
    *,
    precisions: Sequence[Precision] = (),
    targets: Sequence[str] = (),
    tensorrt: str | None = None,
    strip_weights: bool = False,
    seconds: float | None = None,
    cache: bool = True,
) -> Reduction:
    found = fetch_one(project, model, write_cache=cache)
    _check_paths(model, output)
    jobs = plan_jobs(project, [found], precisions, targets, tensorrt)
    with RunContext(project, read_cache=cache, write_cache=cache) as context:
        # While the model loads, get ready for its failure and for the first piece.
        context.background.submit(lambda: context.signatures)
        context.background.submit(lambda: context.machine(jobs[0].target).warm_up())
        whole = _first_failure(context, jobs)
        if whole.model is None or whole.build is None:
            raise UsageError(f"{model} fails before TensorRT sees it. {whole.result.diagnoses[0].summary}")
        _check_paths(model, output, [model.parent / name for name in whole.model.facts.external_weights])
        logger.info("Reducing: %s fails on %s in %s", *whole.job.key)
        deadline = time.monotonic() + (seconds or math.inf)
        if whole.result.stage == "compare":
            whole.result.diagnoses = locate(context, whole, deadline)
        limit = SearchLimit(context, deadline)
        smallest = reduce_trial(limit, whole)
        if strip_weights:
            smallest = _stripped(context, smallest)
        reproducer = write_reproducer(context, smallest, output)
        # A stripped model's report must not quote the names in the original's diagnosis.
        is_bug = is_likely_bug(whole.result.diagnoses[0], whole.result)
        report = write_bug_report(context, reproducer, smallest.result.diagnoses[0]) if is_bug else None
        return Reduction(whole.model.facts.node_count, reproducer, report, not limit.ran_out)


def _check_paths(model: Path, output: Path, weights: Sequence[Path] = ()) -> None:
    if output.is_dir():
        raise UsageError(f"{output} is a folder. Give --output the name of a file, such as reduced.onnx.")
    if output.exists() and any(file.exists() and output.samefile(file) for file in (model, *weights)):
        raise UsageError(f"{output} belongs to the model, which trtbot never changes. Give --output another file.")
    folder = next(parent for parent in output.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UsageError(f"Cannot write to {output}: {folder} is not a folder that can be written to.")


def _first_failure(context: RunContext, jobs: Sequence[Job]) -> Trial:
    results = []
    for job in jobs:
        trial = run_trial(context, job)
        if trial.result.status == "failed":
            return trial
        results.append(trial.result)
    for result in results:
        if result.status == "error":
            raise RunnerError(result.reason or result.diagnoses[0].summary)
    outcomes = ", ".join(dict.fromkeys(f"{result.status} in {result.precision}" for result in results))
    reasons = "".join(dict.fromkeys(f" {result.reason}" for result in results if result.reason))
    raise UsageError(f"{jobs[0].name} does not fail, so there is nothing to reduce: it {outcomes}.{reasons}")


def _stripped(context: RunContext, trial: Trial) -> Trial:
    if after := stripped(context, trial):
        return after
    raise NotReproducedError(
        "With other weights and names the model no longer fails in the same way, so nothing was written. "
        "Leave out --strip-weights to get the reduced model with its own."
    )
