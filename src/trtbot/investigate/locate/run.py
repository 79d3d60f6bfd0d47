"""Locates the wrong answers of a trial, and puts the nodes and the kind of error on its diagnosis."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from trtbot.catalogue import diagnosis_for
from trtbot.investigate.blockers import nodes_of
from trtbot.investigate.locate import wording
from trtbot.investigate.locate.search import find_culprits, is_wrong
from trtbot.investigate.reduce.pieces import Pieces, failing_feed, usable_feeds
from trtbot.investigate.search_limit import OutOfTimeError, RunTrial, SearchLimit
from trtbot.model.inputs.feeds import Feed
from trtbot.model.outline import OutlineNode
from trtbot.results import Diagnosis, NodeOrigin, OutputComparison
from trtbot.runner.processes.graph_pool import GraphProcessError
from trtbot.trial.context import RunContext
from trtbot.trial.overflow import find_overflow, overflow_diagnosis
from trtbot.trial.record import Trial
from trtbot.trial.rounding import is_rounding, rounding_errors
from trtbot.trial.run import run_trial

_MOST_BUILDS = 32
# TensorRT fuses few nodes into one kernel. An error that needs more than this has built up along the way.
_LARGEST_FUSION = 8
_SAME_ERROR = 0.05  # an engine that is wrong by just what the simulation says needs no build to confirm it
_GROSS_ERROR = 5  # times the tolerance


def locate(context: RunContext, trial: Trial, deadline: float, run: RunTrial = run_trial) -> list[Diagnosis]:
    """Return the trial's diagnoses with the located one first, or as they were. `run` builds and runs each piece."""
    diagnoses, feed = trial.result.diagnoses, failing_feed(trial)
    if feed is None or not diagnoses:
        return diagnoses
    limit = SearchLimit(context, deadline, _MOST_BUILDS, run)
    with contextlib.suppress(OutOfTimeError, GraphProcessError):
        fixed = Pieces(limit, trial, [feed])
        found = _overflow(context, trial, fixed, feed) or _search(limit, trial, fixed)
        if found is None and trial.result.shapes:  # an engine with dynamic shapes has other kernels
            found = _search(limit, trial, Pieces(limit, trial, usable_feeds(trial, feed)))
        if found:
            return _merged(found.model_copy(update={"origins": _origins(context, trial, found.nodes)}), diagnoses)
    return diagnoses


def _overflow(context: RunContext, trial: Trial, pieces: Pieces, feed: Feed) -> Diagnosis | None:
    """Take the simulation's word only if the engine agrees, since a fused kernel may have more range inside."""
    overflow = find_overflow(context, trial, [feed])
    errors = [each.error for each in trial.result.comparisons if each.failed and each.inputs == feed.label]
    if overflow and overflow.error and any(error and abs(error / overflow.error - 1) < _SAME_ERROR for error in errors):
        return overflow_diagnosis(overflow).model_copy(update={"confidence": "high"})
    if overflow is None or not (nodes := pieces.outline.named(overflow.nodes)) or not is_wrong(pieces, nodes):
        return None
    found = overflow_diagnosis(overflow)
    found.evidence.append(_evidence(pieces.trial(nodes)))
    return found.model_copy(update={"confidence": "high"})


def _search(limit: SearchLimit, trial: Trial, pieces: Pieces) -> Diagnosis | None:
    wrong_outputs = list(dict.fromkeys(each.output for each in trial.result.comparisons if each.failed))
    culprits = find_culprits(pieces, wrong_outputs)
    if not culprits:
        return None
    piece, nodes = pieces.trial(culprits), [pieces.outline.nodes[position] for position in culprits]
    # A fused kernel can overflow in a piece that the whole model's simulation did not point to.
    if overflow := find_overflow(limit.context, piece, piece.inputs.feeds if piece.inputs else []):
        return overflow_diagnosis(overflow.model_copy(update={"inputs": "failing"}))
    kind = _kind(limit, piece, nodes)
    found = diagnosis_for(kind, place=wording.place(nodes), precision=trial.job.precision.upper())
    found.confidence = "medium" if limit.ran_out else "high"
    found.nodes, found.evidence = [node.name for node in nodes], [_evidence(piece)]
    return found


def _kind(limit: SearchLimit, piece: Trial, nodes: Sequence[OutlineNode]) -> str:
    """Return the catalogue's id for the way in which these nodes are wrong."""
    worst, precision = _worst(piece), piece.job.precision
    if worst.outcome == "unstable":
        return "outputs-unstable"
    is_gross = worst.outcome != "values" or (worst.error or 0) > _GROSS_ERROR * (worst.tolerance or 0)
    if len(nodes) > _LARGEST_FUSION and not is_gross:
        return "accumulated-rounding"
    if precision == "fp32" or any(each.failed for each in _in_fp32(limit, piece).result.comparisons):
        return "operator-computed-wrongly"
    rounding = rounding_errors(limit.context, piece)
    return "half-precision-kernel-wrong" if rounding and not is_rounding(worst, rounding) else "accumulated-rounding"


def _in_fp32(limit: SearchLimit, piece: Trial) -> Trial:
    """This one build is made even out of budget, as all the others would be wasted without it."""
    return limit.run_anyway(replace(piece.job, precision="fp32", deadline=None))


def _worst(piece: Trial) -> OutputComparison:
    failed = (comparison for comparison in piece.result.comparisons if comparison.failed)
    return max(failed, key=lambda each: (each.outcome == "unstable", each.outcome != "values", each.error or 0))


def _evidence(piece: Trial) -> str:
    worst = _worst(piece)
    return f"Built alone and given the right inputs, the located part gets '{worst.output}' wrong: {worst.detail}."


def _origins(context: RunContext, trial: Trial, names: Sequence[str]) -> list[NodeOrigin]:
    return [
        NodeOrigin(node=node.name, op_type=node.op_type, module=node.module, source=node.source)
        for node in nodes_of(context, trial)
        if node.name in names and (node.module or node.source)
    ]


def _merged(found: Diagnosis, diagnoses: Sequence[Diagnosis]) -> list[Diagnosis]:
    """A signature that suspected the located node is confirmed. Else the finding takes the bare symptom's place."""
    suspicions = [diagnosis for diagnosis in diagnoses if diagnosis.nodes]
    for suspicion in suspicions:
        if not set(suspicion.nodes).isdisjoint(found.nodes):
            confirmed = suspicion.model_copy(
                update=found.model_dump(include={"confidence", "summary", "nodes"})
                | {
                    "origins": found.origins,
                    "evidence": [*found.evidence, *suspicion.evidence],
                    "remedies": list(dict.fromkeys([*suspicion.remedies, *found.remedies])),
                }
            )
            return [confirmed, *(other for other in suspicions if other is not suspicion)]
    for symptom in [diagnosis for diagnosis in diagnoses if not diagnosis.nodes][:1]:
        found.signature = symptom.signature  # history compares it with runs that were not investigated
        found.evidence += symptom.evidence
        found.fixes = found.fixes or symptom.fixes
    return [found, *suspicions]
