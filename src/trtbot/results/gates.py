"""Whether a result fails a run or blocks a merge. Exit statuses, JUnit, the comment and the check run all ask here."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from trtbot.results.report import Result

Conclusion = Literal["success", "neutral", "failure"]

MODEL_AT_FAULT = 1
RUNNER_AT_FAULT = 3


@dataclass(frozen=True)
class Gate:
    name: str  # as `github.block_on` spells it
    exit_status: int  # of `trtbot check`; with 0, the gate counts only on GitHub
    shown_as: Literal["failed", "error", "regressed", "built"]
    is_tripped: Callable[["Result"], bool]


def _has_regressed(result: "Result") -> bool:
    return result.attribution is not None and result.attribution.fails


# A result that trips several gates is shown under the first.
GATES = (
    Gate("error", RUNNER_AT_FAULT, "error", lambda result: result.status == "error"),
    Gate("failed", MODEL_AT_FAULT, "failed", lambda result: result.status == "failed"),
    Gate("regression", MODEL_AT_FAULT, "regressed", _has_regressed),
    Gate("built", 0, "built", lambda result: result.status == "built"),
)


@dataclass(frozen=True)
class MergePolicy:
    block_on: Collection[str]
    build_only_targets: Collection[str] = ()  # these never run an engine, so `built` is all that they can reach

    def blocks(self, result: "Result") -> bool:
        waived = "built" if result.target in self.build_only_targets else None
        return any(gate.name in self.block_on and gate.name != waived for gate in failed_gates(result))


def is_excused(result: "Result") -> bool:
    return result.status == "failed" and result.expected_failure is not None


def failed_gates(result: "Result") -> list[Gate]:
    return [] if is_excused(result) else [gate for gate in GATES if gate.is_tripped(result)]


def exit_status(results: Iterable["Result"]) -> int:
    """Return the exit status of a run where no merge is at stake."""
    return max((gate.exit_status for result in results for gate in failed_gates(result)), default=0)


def merge_exit_status(blocking: Collection["Result"]) -> int:
    """Return the exit status of a job on GitHub, which fails only for the results that block."""
    return max(exit_status(blocking), MODEL_AT_FAULT) if blocking else 0


def conclusion(results: Iterable["Result"], is_blocked: bool) -> Conclusion:
    """The check is neutral where `trtbot check` would fail, but `block_on` lets that through."""
    if is_blocked:
        return "failure"
    return "neutral" if exit_status(results) else "success"
