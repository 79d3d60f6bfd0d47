"""Adds a minimal reproducer, and for a likely TensorRT bug a report, to a failure's diagnosis."""

from dataclasses import replace

from trtbot.errors import RunnerError
from trtbot.investigate.reduce.bug_report import is_likely_bug, write_bug_report
from trtbot.investigate.reduce.reproducer import write_reproducer
from trtbot.investigate.reduce.search import reduce_trial
from trtbot.investigate.search_limit import SearchLimit
from trtbot.results import Diagnosis, Result
from trtbot.trial.artifacts import job_folder, shown_path
from trtbot.trial.context import RunContext
from trtbot.trial.record import Trial

REPRODUCER_NAME = "reproducer.onnx"


def with_reproducer(context: RunContext, trial: Trial, diagnosis: Diagnosis, deadline: float) -> Diagnosis:
    """Return the diagnosis with its files, or as it was if no part of the model was seen to fail alike in time."""
    if trial.result.status != "failed" or trial.build is None:
        return diagnosis
    whole = replace(trial, result=trial.result.model_copy(update={"diagnoses": [diagnosis]}))
    try:
        smallest = reduce_trial(SearchLimit(context, deadline), whole)
        if smallest is whole:
            return diagnosis
        reproducer = write_reproducer(context, smallest, job_folder(context, trial.job) / REPRODUCER_NAME)
        if config := reproducer.config_from(context.project.root):
            reproducer.model.with_suffix(".yml").write_text(config, encoding="utf-8")
        report = write_bug_report(context, reproducer, diagnosis) if is_likely_bug(diagnosis, trial.result) else None
    except (RunnerError, OSError):
        return diagnosis
    settings = ", with the settings in reproducer.yml" if config else ""
    return diagnosis.model_copy(
        update={
            "reproducer": shown_path(reproducer.model),
            "bug_report": report and shown_path(report),
            "evidence": [*diagnosis.evidence, f"It still fails when cut down to {reproducer.size}{settings}."],
        }
    )


def add_reproducer(context: RunContext, trial: Trial, deadline: float) -> Result:
    """Return a copy of the trial's result, with a reproducer of its root cause if it failed."""
    result = trial.result.model_copy(deep=True)
    if result.status == "failed" and result.diagnoses:
        result.diagnoses[0] = with_reproducer(context, trial, result.diagnoses[0], deadline)
        if not result.diagnoses[0].reproducer:
            why = "no part of it failed alike in the time" if trial.build else "it fails before TensorRT sees it"
            result.notes.append(f"The model could not be reduced: {why}.")
    return result
