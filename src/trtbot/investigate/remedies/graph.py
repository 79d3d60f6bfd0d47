"""Remedies that add to `rewrites`. One is built only if it touches the cause."""

from collections.abc import Collection, Iterator

from trtbot.config.rewrites import TAKES_OPERATORS, RewriteCall
from trtbot.errors import RunnerError, UsageError
from trtbot.investigate.blockers import BY_THE_NODE_ALONE, blamed_operators, leaves_the_cause, nodes_of
from trtbot.investigate.equivalence import measure_error
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.remedies import Candidate, DeadEnd, Remedy, with_settings
from trtbot.model.graph_facts import NodeFacts
from trtbot.model.rewritten import DATA_DEPENDENT_OPERATORS
from trtbot.trial.diagnose import graph_facts
from trtbot.trial.load import load
from trtbot.trial.record import Trial
from trtbot.trial.rewrites import CUT, Rewriting, apply_rewrites

_WORTH_A_FORECAST = 300  # nodes; with fewer, trying each combination costs little
_LARGEST_STATED_ERROR = 0.15  # the least that an INT8 engine is allowed


def rewriting(*rewrites: str) -> Remedy:
    """Return a remedy that tries each of these, as the config's `rewrites` spells them."""

    def remedy(trials: FixTrials, trial: Trial) -> Iterator[Candidate | DeadEnd]:
        for rewrite in rewrites:
            trials.limit.check()
            if change := try_rewrite(trials, trial, rewrite):
                yield change

    return remedy


def try_rewrite(trials: FixTrials, trial: Trial, text: str) -> Candidate | DeadEnd | None:
    try:
        return _rewritten(trials, trial, text)
    except (RunnerError, UsageError, OSError) as error:
        return DeadEnd(f"The graph could not be rewritten: {error}")


def immovable_operator(trials: FixTrials, trial: Trial, ruled_out: Collection[str]) -> str | None:
    """Name an operator that the parser lacks and no rewrite removes. Mending other faults is then in vain."""
    context, job = trials.context, trial.job
    if trial.result.stage != "parse" or trial.model is None or trial.model.facts.node_count < _WORTH_A_FORECAST:
        return None
    causes = {name: each.category for each in reversed(trial.result.diagnoses) for name in each.nodes}
    # These are the nodes of the model itself, since one that a rewrite made may not be there on another way to a fix.
    left = {
        (node.name, node.op_type)
        for node in nodes_of(context, trials.failure)
        if _is_lacking(node, causes.get(node.name))
    }
    original, operators = load(context, job.path, job.boundary), " ".join(blamed_operators(context, trial))
    for text in (
        CUT,
        "decompose-contrib",
        f"replace-operator {operators}",
        f"inline-functions {operators}",
        "fold-constants",
        "symmetric-int8",
        "dequantize",
    ):
        if left and text not in ruled_out and _may_apply(text, trial):
            after = graph_facts(context, apply_rewrites(context, original, [*job.entry.rewrites, text]).model)
            left &= {(node.name, node.op_type) for node in after.nodes} if after else set()
    return min(left)[1] if left else None


def _is_lacking(node: NodeFacts, category: str | None) -> bool:
    """ONNX's own quantization may be refused just for its form, but ONNX Runtime's is refused in any."""
    return category in BY_THE_NODE_ALONE or (category == "quantization" and node.domain == "com.microsoft")


def _rewritten(trials: FixTrials, trial: Trial, text: str) -> Candidate | DeadEnd | None:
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
            return DeadEnd(f"Tried to {summary}, but its outputs are then too far from the original's.", is_final=True)
        summary = f"{summary} (its outputs move by {error:.1%} in ONNX Runtime)"
    return Candidate(summary, changed, outcome.gives_up, outcome.nodes)


def _may_apply(text: str, trial: Trial) -> bool:
    """Loading a large model for a rewrite takes seconds, so those that plainly have nothing to do are skipped."""
    operators = set(trial.model.facts.operators if trial.model else ())
    if text == CUT:
        return not operators.isdisjoint(DATA_DEPENDENT_OPERATORS)
    if text == "symmetric-int8" and any(name.startswith("DynamicQuantize") for name in operators):
        return False  # its ranges are known only as it runs
    if text in ("symmetric-int8", "dequantize"):
        return any("uantize" in name or name.startswith("QLinear") for name in operators)
    if text == "dynamic-batch":
        return bool(trial.reference and trial.reference.refused_feeds)
    return True
