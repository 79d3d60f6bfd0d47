"""Spreads a target's models over several jobs, and puts their reports together again."""

from collections.abc import Sequence
from pathlib import Path

from trtbot.config.project import Project
from trtbot.github.state.commit_state import JobState
from trtbot.github.state.plan import Plan
from trtbot.github.state.target_report import TargetReport, load_target_report
from trtbot.model.files import scan_weight_locations
from trtbot.model.weights import is_inside
from trtbot.sources.lfs import read_pointer

_LEAST_SIZE = 2**20  # even a tiny model costs a start-up


def assign_shards(rows: Sequence[JobState], project: Project) -> None:
    """A model's precisions stay together, since they share a reference and a fix. The largest model goes first."""
    for name, target in project.config.targets.items():
        own = [row for row in rows if row.target == name]
        sizes = {row.model: _size(project.root, row.model) for row in own} if target.shards > 1 else {}
        loads, shard_of = [0] * min(target.shards, len(sizes)), {}
        for model in sorted(sizes, key=lambda model: (-sizes[model], model)):
            shard_of[model] = loads.index(min(loads))
            loads[shard_of[model]] += sizes[model]
        for row in own:
            row.shard = shard_of[row.model] + 1 if len(loads) > 1 else 0


def load_reports(plan: Plan, out: Path) -> dict[str, TargetReport]:
    """Return one report for each target."""
    reports: dict[str, TargetReport] = {}
    for job, rows in plan.jobs.items():
        part, target = load_target_report(plan, out, job), rows[0].target
        if (whole := reports.setdefault(target, part)) is not part:
            whole.report.results += part.report.results
            whole.report.notes += part.report.notes
            whole.report.interrupted |= part.report.interrupted
            whole.experiments += part.experiments
            whole.trouble = whole.trouble or part.trouble
    return reports


def _size(root: Path, model: str) -> int:
    path = root / model
    if not (is_inside(path, root) and path.is_file()):
        return _LEAST_SIZE
    files = (path, *(path.parent / name for name in scan_weight_locations(path)))
    present = (file for file in files if is_inside(file, root) and file.is_file())
    return _LEAST_SIZE + sum((read_pointer(file) or ("", file.stat().st_size))[1] for file in present)
