"""Tries a reproducer without its private weights and names."""

from trtbot.investigate.reduce.pieces import job_for_piece, own_samples
from trtbot.investigate.reduce.same_failure import fails_alike
from trtbot.investigate.remedies import with_settings
from trtbot.trial.context import RunContext
from trtbot.trial.record import Trial
from trtbot.trial.run import run_trial


def stripped(context: RunContext, trial: Trial) -> Trial | None:
    """Return the trial of the stripped model, if that still fails alike."""
    if trial.model is None:
        return None
    folder, entry = context.new_folder(), trial.job.entry
    samples = own_samples(trial)
    names = context.graph.strip_file(source=trial.model.path, samples=samples, folder=folder)
    job = with_settings(
        job_for_piece(trial.job, folder / trial.model.path.name, samples),
        dims={names[name]: sizes for name, sizes in entry.dims.items() if name in names},
        inputs={names[name]: settings for name, settings in entry.inputs.items() if name in names},
        keep_fp32=[names.get(n, n) for n in entry.keep_fp32 if n in names or n in trial.model.facts.operators],
    )
    after = run_trial(context, job)
    return after if fails_alike(trial, after) else None
