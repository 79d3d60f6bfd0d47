"""`trtbot check`: build, run and compare models."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from trtbot.cli import options
from trtbot.cli.options import ReportFormat

_INTERRUPTED = 130


def check(
    models: options.Models = None,
    config: options.ConfigFile = None,
    precision: options.Precisions = None,
    target: options.Targets = None,
    tensorrt: options.TensorRT = None,
    changed_since: Annotated[str | None, typer.Option(metavar="REF", help="Only models changed since this.")] = None,
    also_for: Annotated[
        list[str] | None, typer.Option(metavar="RELEASE", help="Predict what this refuses: jetpack-6.2, 10.3.")
    ] = None,
    no_fix: Annotated[bool, typer.Option("--no-fix", help="Diagnose failures, but try no fixes.")] = False,
    no_cache: options.NoCache = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the report, logs and fixes here.")] = None,
    keep_engines: Annotated[bool, typer.Option("--keep-engines", help="Keep engines and converted graphs.")] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Print every measurement, fix and log line.")
    ] = False,
    format: Annotated[ReportFormat, typer.Option(case_sensitive=False, help="How to print.")] = ReportFormat.text,
) -> None:
    """Build models with TensorRT, compare them with ONNX Runtime, and explain and fix what fails."""
    from trtbot.config.project import open_project
    from trtbot.config.values import parse_precisions
    from trtbot.flows.local import check_project
    from trtbot.render.output import render_report

    project = open_project(config)
    report = check_project(
        project,
        models or (),
        precisions=parse_precisions(precision),
        targets=target or (),
        tensorrt=tensorrt,
        changed_since=changed_since,
        fix=not no_fix,
        cache=not no_cache,
        out=out,
        keep_engines=keep_engines,
        also_for=also_for or (),
    )
    templates = project.trusted_root / project.config.templates
    sys.stdout.write(render_report(report, format.value, templates, verbose=verbose, **options.terminal_style()))
    raise typer.Exit(_INTERRUPTED if report.interrupted else report.exit_status)
