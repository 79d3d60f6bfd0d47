"""Tries remedies in turn. Where one only uncovers the next blocker, it goes on from there."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from trtbot.errors import RunnerError
from trtbot.investigate.blockers import got_further
from trtbot.investigate.equivalence import find_doubt
from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.remedies import Candidate, DeadEnd
from trtbot.investigate.remedies.graph import immovable_operator
from trtbot.investigate.remedies.registry import REMEDIES, remedies_for
from trtbot.investigate.search_limit import OutOfTimeError
from trtbot.results import Attempt, Result
from trtbot.trial.record import Trial

_MOST_STEPS = 6
_UNDOES = {"dequantize": "symmetric-int8"}  # taken alone, the first gets there with less error


@dataclass(frozen=True)
class Step:
    remedy: str
    summary: str
    gives_up: str | None = None
    nodes: Sequence[str] = ()


@dataclass(frozen=True)
class Solution:
    steps: Sequence[Step]  # none if the failure went away by itself
    trial: Trial  # with every step taken
    trials: FixTrials  # these know the failures that were met on the way


class Search:
    def __init__(self, trials: FixTrials) -> None:
        self.attempts: list[Attempt] = []
        self._trials = trials
        self._ruled_out: set[str] = set()
        self._is_hopeless = False  # on this release, whichever way the search goes
        self._combinations: set[tuple[str, ...]] = set()

    def find_fix(self, trial: Trial) -> Solution | None:
        return self._find(self._trials, trial, ())

    def _find(self, trials: FixTrials, trial: Trial, taken: Sequence[Step]) -> Solution | None:
        if not self._is_hopeless and (operator := immovable_operator(trials, trial, self._ruled_out)):
            self.attempts.append(Attempt(remedy="rewrites", outcome=f"No rewrite removes its {operator} nodes."))
            self._is_hopeless = True
        for remedy in remedies_for(trial.result):
            if remedy in self._ruled_out or (self._is_hopeless and remedy != "other-release"):
                continue
            # The same remedies in another order would mostly repeat the same builds.
            combination = tuple(sorted([remedy, *(step.remedy for step in taken)]))
            if combination in self._combinations or _UNDOES.get(remedy) in combination:
                continue
            # Out of time, a later remedy may still be answered by a trial that has been run.
            with contextlib.suppress(OutOfTimeError):
                for change in REMEDIES[remedy](trials, trial):
                    self._combinations.add(combination)
                    more = (change.gives_up, change.nodes) if isinstance(change, Candidate) else ()
                    if solution := self._follow(trials, trial, change, [*taken, Step(remedy, change.summary, *more)]):
                        return solution
        return None

    def _follow(
        self, trials: FixTrials, before: Trial, change: Candidate | DeadEnd, steps: Sequence[Step]
    ) -> Solution | None:
        name = " + ".join(step.remedy for step in steps)
        if isinstance(change, DeadEnd):
            self.attempts.append(Attempt(remedy=name, outcome=change.summary))
            if change.is_final:
                self._ruled_out.add(steps[-1].remedy)
            return None
        after = trials.run(change.job)
        if trials.is_fixed(after):
            if doubt := _doubt(trials, after):
                self.attempts.append(Attempt(remedy=name, outcome=f"Tried to {change.summary}, but {doubt}."))
                return None
            second_try = trials.recovers_unaided(before)
            return Solution(steps[:-1], second_try, trials) if second_try else Solution(steps, after, trials)
        is_progress = got_further(trials.context, before, after)
        if (
            is_progress
            and len(steps) < _MOST_STEPS
            and (solution := self._find(trials.having_met(after), after, steps))
        ):
            return solution
        if is_progress or len(steps) == 1:  # every miss down a blind alley would bury the rest
            outcome = _what_happened(before.result, after.result, is_progress)
            self.attempts.append(Attempt(remedy=name, outcome=f"Tried to {change.summary}. {outcome}"))
        return None


def _doubt(trials: FixTrials, fixed: Trial) -> str | None:
    """Rewrites are confirmed once, all together, since most never get past the parser."""
    if fixed.rewriting is None or fixed.job.entry.rewrites == trials.failure.job.entry.rewrites:
        return None
    try:
        return find_doubt(trials.context, replace(fixed.job, entry=fixed.entry or fixed.job.entry), fixed.rewriting)
    except RunnerError as error:
        return f"it could not be confirmed ({error})"


def _what_happened(before: Result, after: Result, is_progress: bool) -> str:
    if after.status != "failed":
        return f"It could not be judged: {after.reason or 'the runner failed.'}"
    cause = after.diagnoses[0].summary if after.diagnoses else ""
    if is_progress:
        return f"That helps, but then it fails at {after.stage}: {cause}"
    return f"It still fails at {after.stage}." if after.stage == before.stage else f"It fails at {after.stage}: {cause}"
