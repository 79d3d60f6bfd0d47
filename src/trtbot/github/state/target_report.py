"""What the check stage hands to the report stage. Having met the pull request's files, it is not trusted."""

import hashlib
import re
from pathlib import Path

from trtbot.github.state.plan import Plan
from trtbot.results import Record, Report, Result
from trtbot.results.upgrade import Upgrade

_LARGEST_FILE = 64 * 2**20


class TargetReport(Record):
    plan: str
    attempt: int
    report: Report = Report()
    experiments: list[Result] = []
    upgrades: dict[str, Upgrade] = {}  # by target
    missed_upgrade: bool = False  # the search for a newer release failed
    trouble: str | None = None  # why the rows without a result have none

    @classmethod
    def empty(cls, plan: Plan, trouble: str | None = None) -> "TargetReport":
        return cls(plan=plan.id, attempt=plan.state.attempt, trouble=trouble)


def slug(target: str) -> str:
    """Return a name for a target's files and artifacts, which allow few characters."""
    return f"{re.sub('[^A-Za-z0-9_-]', '_', target)[:40]}-{hashlib.sha256(target.encode()).hexdigest()[:6]}"


def save_target_report(outcome: TargetReport, out: Path, target: str) -> None:
    path = _path(out, target)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".partial").write_text(outcome.model_dump_json(exclude_defaults=True), encoding="utf-8")
    path.with_suffix(".partial").replace(path)


def load_target_report(plan: Plan, out: Path, target: str) -> TargetReport:
    """Return a target's outcome, or an empty one that says what is wrong with it."""
    path = _path(out, target)
    if not path.exists():
        return TargetReport.empty(
            plan,
            f"No result came from `{target}`: its runner is offline or busy, or its job was cancelled or broke down. "
            "See the run, then comment `/trtbot retry`.",
        )
    try:
        if path.is_symlink() or path.stat().st_size > _LARGEST_FILE:
            raise ValueError
        outcome = TargetReport.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return TargetReport.empty(plan, f"The result from `{target}` is not a valid report, and was set aside.")
    if (outcome.plan, outcome.attempt) != (plan.id, plan.state.attempt):
        return TargetReport.empty(
            plan, f"The result from `{target}` is for another commit or attempt, and was set aside."
        )
    return outcome


def _path(out: Path, target: str) -> Path:
    return out / "results" / f"{slug(target)}.json"
