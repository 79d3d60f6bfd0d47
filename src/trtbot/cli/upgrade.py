"""`trtbot upgrade`: find out what another TensorRT release would change."""

import sys
from typing import Annotated

import typer

from trtbot.cli import options
from trtbot.cli.options import ReportFormat


def upgrade(
    to: Annotated[str, typer.Option(metavar="REQUIREMENT", help="The release to move to: tensorrt-rtx==1.7.1.116.")],
    models: options.Models = None,
    from_: Annotated[
        str | None, typer.Option("--from", metavar="REQUIREMENT", help="By default, the target's present TensorRT.")
    ] = None,
    config: options.ConfigFile = None,
    precision: options.Precisions = None,
    target: Annotated[str | None, typer.Option(metavar="NAME", help="A target of the config.")] = None,
    no_cache: options.NoCache = False,
    format: Annotated[ReportFormat, typer.Option(case_sensitive=False, help="How to print.")] = ReportFormat.text,
) -> None:
    """Check models on two TensorRT releases, find the release behind each change, and say whether to upgrade."""
    from trtbot.config.project import open_project
    from trtbot.config.values import parse_precisions
    from trtbot.flows.upgrade import check_upgrade
    from trtbot.render.output import render_upgrade
    from trtbot.sources.fetch import fetch

    project = open_project(config)
    precisions = parse_precisions(precision)
    fetched = fetch(project, models or (), write_cache=not no_cache)
    outcome = check_upgrade(
        project, fetched.models, from_, to, precisions, target, read_cache=not no_cache, write_cache=not no_cache
    )
    outcome.notes += fetched.notes
    templates = project.trusted_root / project.config.templates
    sys.stdout.write(render_upgrade(outcome, format.value, templates, **options.terminal_style()))
    raise typer.Exit(outcome.exit_status)
