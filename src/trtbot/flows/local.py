"""A check from a terminal or a script: find the models, check them, and record and keep the report."""

from collections.abc import Sequence
from pathlib import Path

from trtbot.config.project import Project
from trtbot.flows.plan import plan_jobs
from trtbot.results import Precision, Report
from trtbot.sources.fetch import fetch
from trtbot.trial.context import RunContext
from trtbot.trial.excuses import needless_excuses


def check_project(
    project: Project,
    paths: Sequence[Path] = (),
    *,
    precisions: Sequence[Precision] = (),
    targets: Sequence[str] = (),
    tensorrt: str | None = None,
    changed_since: str | None = None,
    fix: bool = True,
    cache: bool = True,
    out: Path | None = None,
    keep_engines: bool = False,
    also_for: Sequence[str] = (),
) -> Report:
    fetched = fetch(project, paths, changed_since=changed_since, skip=[out] if out else [], write_cache=cache)
    jobs = plan_jobs(project, fetched.models, precisions, targets, tensorrt, also_for)
    with RunContext(project, out, read_cache=cache, write_cache=cache, keep_engines=keep_engines) as context:
        if jobs:
            context.start_early(jobs[0].target)
        from trtbot.flows.check import check_jobs

        report = check_jobs(context, jobs, fix)
        if (project.config.history.folder or project.config.history.branch) and not report.interrupted:
            from trtbot.flows.baseline import with_history

            report = with_history(context, jobs, report)

    report.notes += [*fetched.notes, *needless_excuses(report.results)]
    elsewhere = [name for name, target in project.config.targets.items() if target.runs_on]
    if elsewhere and not targets:
        report.notes.append(f"Not checked, as they are other runners: {', '.join(elsewhere)}. On one, use --target.")
    if out:
        _keep_report(project, report, out)
    return report


def _keep_report(project: Project, report: Report, out: Path) -> None:
    from trtbot.render.output import render_report

    templates = project.trusted_root / project.config.templates
    try:
        (out / "report.json").write_text(render_report(report, "json"), encoding="utf-8")
        (out / "report.md").write_text(render_report(report, "markdown", templates), encoding="utf-8")
    except OSError as error:
        report.notes.append(f"The report could not be kept in {out}: {error.strerror}.")
