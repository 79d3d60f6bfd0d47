"""Remedies that add to `rewrites`. One is built only if it touches the cause."""

from collections.abc import Iterator

from trtbot.config.rewrites import TAKES_OPERATORS, RewriteCall
from trtbot.errors import RunnerError, UsageError
from trtbot.investigate.blockers import blamed_operators, leaves_the_cause
from trtbot.investigate.equivalence import measure_error
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.remedies import Candidate, DeadEnd, Remedy, with_settings
from trtbot.model.rewritten import DATA_DEPENDENT_OPERATORS
from trtbot.trial.load import load
from trtbot.trial.record import Trial
from trtbot.trial.rewrites import CUT, Rewriting, apply_rewrites

_LARGEST_STATED_ERROR = 0.15  # the least that an INT8 engine is allowed


def rewriting(*rewrites: str) -> Remedy:
    """Return a remedy that tries each of these, as the config's `rewrites` spells them."""

    def remedy(trials: FixTrials, trial: Trial) -> Iterator[Candidate | DeadEnd]:
        for rewrite in rewrites:
            trials.limit.check()
            try:
                change = _try_rewrite(trials, trial, rewrite)
            except (RunnerError, UsageError, OSError) as error:
                change = DeadEnd(f"The graph could not be rewritten: {error}")
            if change:
                yield change

    return remedy


def _try_rewrite(trials: FixTrials, trial: Trial, text: str) -> Candidate | DeadEnd | None:
    context, job = trials.context, trial.job
    if trial.model is None or trial.inputs is None or not _may_apply(text, trial):
        return None
    original = load(context, job.path, job.boundary)

    def applied(last: str) -> Rewriting:
        return apply_rewrites(context, original, [*job.entry.rewrites, last])

    if text in TAKES_OPERATORS and (operators := blamed_operators(context, trial)):
        aimed = str(RewriteCall(text, tuple(operators)))
        text = text if applied(text).model.digest == applied(aimed).model.digest else aimed
    if text in job.entry.rewrites or not (outcome := (after := applied(text)).steps[text]):
        return None
    if leaves_the_cause(context, trial, after.model):
        return None
    changed, summary = with_settings(job, rewrites=[*job.entry.rewrites, text]), outcome.summary
    if not outcome.is_exact:
        error = measure_error(context, changed, after)
        if error is None or error > _LARGEST_STATED_ERROR:
            return DeadEnd(f"Tried to {summary}, but its outputs are then too far from the original's.")
        summary = f"{summary} (its outputs move by {error:.1%} in ONNX Runtime)"
    return Candidate(summary, changed, outcome.gives_up, outcome.nodes)


def _may_apply(text: str, trial: Trial) -> bool:
    """Loading a large model for a rewrite takes seconds, so those that plainly have nothing to do are skipped."""
    operators = set(trial.model.facts.operators if trial.model else ())
    if text == CUT:
        return not operators.isdisjoint(DATA_DEPENDENT_OPERATORS)
    if text in ("symmetric-int8", "dequantize"):
        return any("uantize" in name or name.startswith("QLinear") for name in operators)
    if text == "dynamic-batch":
        return bool(trial.reference and trial.reference.refused_feeds)
    return True
