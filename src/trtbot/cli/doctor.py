"""`trtbot doctor`: is this machine fit to check models?"""

import sys
from enum import Enum
from typing import Annotated

import typer

from trtbot.cli import options


class CheckupFormat(str, Enum):
    text = "text"
    json = "json"


def doctor(
    config: options.ConfigFile = None,
    target: options.Targets = None,
    tensorrt: options.TensorRT = None,
    format: Annotated[CheckupFormat, typer.Option(case_sensitive=False, help="How to print.")] = CheckupFormat.text,
) -> None:
    """Show the GPU, the driver and the TensorRT in use, then build and run a model of one Conv."""
    from trtbot.config.project import open_project
    from trtbot.flows.doctor import examine
    from trtbot.render.pages.doctor import render_checkup

    checkup = examine(open_project(config), target or (), tensorrt)
    if format is CheckupFormat.json:
        sys.stdout.write(checkup.model_dump_json(indent=2) + "\n")
    else:
        sys.stdout.write(render_checkup(checkup, **options.terminal_style()))
    raise typer.Exit(checkup.exit_status)
