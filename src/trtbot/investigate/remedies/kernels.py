"""Remedies for a kernel that TensorRT generates wrongly. Each needs a change in the user's application too."""

from collections import Counter
from collections.abc import Iterator, Sequence

from trtbot.config.rewrites import RewriteCall
from trtbot.investigate.blockers import blamed_nodes, nodes_of
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.minimal_subset import minimal_subset
from trtbot.investigate.remedies import Candidate, DeadEnd, with_builder
from trtbot.investigate.remedies.graph import try_rewrite
from trtbot.model.rewritten import FUSED_OPERATORS
from trtbot.trial.record import Trial


def generic_kernels(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    is_dynamic = any(low != high for low, _, high in trial.result.shapes.values()) or trial.result.more_profiles
    is_available = "generic_kernels" in trials.machine.capabilities.settings and trials.machine.can_run
    if is_dynamic and is_available and not trial.job.entry.builder.generic_kernels:
        yield Candidate(
            "run the engine with the kernels that suit every shape",
            with_builder(trial.job, generic_kernels=True),
            gives_up="the speed of kernels that are compiled for each shape, which your application must turn off too",
        )


def split_fusions(trials: FixTrials, trial: Trial) -> Iterator[Candidate | DeadEnd]:
    """Split after every operator that may be at fault, and then leave out those that add the most outputs."""
    if not trial.result.comparisons:  # a simulated overflow has nothing to do with kernels
        return
    counts = Counter(node.op_type for node in nodes_of(trials.context, trial))
    blamed = {node.op_type for node in blamed_nodes(trials.context, trial)}
    suspects = (blamed & FUSED_OPERATORS) or blamed or (counts.keys() & FUSED_OPERATORS)

    def splitting(operators: Sequence[str]) -> Candidate | DeadEnd | None:
        return try_rewrite(trials, trial, str(RewriteCall("split-fusions", tuple(operators))))

    def suffices(operators: Sequence[str]) -> bool:
        return isinstance(change := splitting(operators), Candidate) and trials.works(change.job)

    operators = sorted(suspects, key=lambda operator: (counts[operator], operator))
    if operators and (change := splitting(minimal_subset(operators, suffices) if suffices(operators) else operators)):
        yield change
