"""A check from a terminal or a script: find the models, check them, and record and keep the report."""

from collections.abc import Sequence
from pathlib import Path

from trtbot.config.project import Project
from trtbot.errors import UsageError
from trtbot.flows.plan import plan_jobs
from trtbot.results import Precision, Report
from trtbot.sources import changed
from trtbot.sources.discovery import FoundModel, find_models, left_out
from trtbot.trial.context import RunContext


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
) -> Report:
    models = find_models(project, paths, skip=[out] if out else [])
    gaps = left_out(project, paths, models)
    if changed_since:
        models = changed.changed_since(project, models, changed_since)
    elif not models:
        raise UsageError(" ".join(gaps) or f"No ONNX model was found in {project.root}. Name a file or folder.")
    jobs = plan_jobs(project, models, precisions, targets, tensorrt)
    _download(project, models, cache)
    with RunContext(project, out, read_cache=cache, write_cache=cache, keep_engines=keep_engines) as context:
        if jobs:
            context.start_early(jobs[0].target)
        from trtbot.flows.check import check_jobs

        report = check_jobs(context, jobs, fix)
        if (project.config.history.folder or project.config.history.branch) and not report.interrupted:
            from trtbot.flows.baseline import with_history

            report = with_history(context, jobs, report)
    report.notes += gaps
    if changed_since and not models:
        report.notes.append(f"No model has changed since {changed_since}.")
    elsewhere = [name for name, target in project.config.targets.items() if target.runs_on]
    if elsewhere and not targets:
        report.notes.append(f"Not checked, as they are other runners: {', '.join(elsewhere)}. On one, use --target.")
    if out:
        _keep_report(project, report, out)
    return report


def _download(project: Project, models: Sequence[FoundModel], cache: bool) -> None:
    if any(model.entry.url for model in models):
        from trtbot.sources.downloads import Downloads, download_model

        for model in models:
            download_model(project, model, Downloads(project.config.limits, write_cache=cache))


def _keep_report(project: Project, report: Report, out: Path) -> None:
    from trtbot.render.output import render_report

    templates = project.trusted_root / project.config.templates
    try:
        (out / "report.json").write_text(render_report(report, "json"), encoding="utf-8")
        (out / "report.md").write_text(render_report(report, "markdown", templates), encoding="utf-8")
    except OSError as error:
        report.notes.append(f"The report could not be kept in {out}: {error.strerror}.")
