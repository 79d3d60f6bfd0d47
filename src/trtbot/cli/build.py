"""`trtbot build`: check a model, and hand over its engine."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from trtbot.cli import options
from trtbot.cli.options import ReportFormat


def build(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="An ONNX file.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where model.engine, model.onnx and manifest.json go.")],
    precision: Annotated[str | None, typer.Option(help="By default, the first that the model is checked in.")] = None,
    target: Annotated[str | None, typer.Option(metavar="NAME", help="A target of the config.")] = None,
    config: options.ConfigFile = None,
    tensorrt: options.TensorRT = None,
    format: Annotated[ReportFormat, typer.Option(case_sensitive=False, help="How to print.")] = ReportFormat.text,
) -> None:
    """Check a model, and write the very engine that was checked, with its graph and a manifest."""
    from trtbot.config.project import open_project
    from trtbot.config.values import parse_precisions
    from trtbot.flows.hand_over import build_model
    from trtbot.render.output import render_report

    project = open_project(config)
    report = build_model(project, model, out, parse_precisions([precision] if precision else []), target, tensorrt)
    templates = project.trusted_root / project.config.templates
    sys.stdout.write(render_report(report, format.value, templates, **options.terminal_style()))
    has_engine = (out / "model.engine").exists()
    typer.echo(f"Wrote {out / 'model.engine'}." if has_engine else "No engine was written.", err=True)
    raise typer.Exit(130 if report.interrupted else report.exit_status or int(not has_engine))
