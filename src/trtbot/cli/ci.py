"""`trtbot ci`: what the GitHub Action runs."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer


class CiStage(str, Enum):
    plan = "plan"
    check = "check"
    build = "build"
    watch = "watch"
    report = "report"
    record = "record"
    apply = "apply"


def ci(
    stage: Annotated[CiStage | None, typer.Argument(help="With none, everything happens in this job.")] = None,
    plan: Annotated[str | None, typer.Option(envvar="TRTBOT_PLAN", help="The plan stage's `plan` output.")] = None,
    target: Annotated[str | None, typer.Option(envvar="TRTBOT_TARGET", help="The check stage's target.")] = None,
    out: Annotated[Path | None, typer.Option(help="Where artifacts go.", show_default="$RUNNER_TEMP/trtbot")] = None,
) -> None:
    """Check the models of a GitHub Actions event, and report on the pull request."""
    from trtbot.github.ci import run_ci

    raise typer.Exit(run_ci(stage.value if stage else None, plan, target, out))
