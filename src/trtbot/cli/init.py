"""`trtbot init`: set a repository up."""

from enum import Enum
from typing import Annotated

import typer

from trtbot.errors import UsageError


class Workflow(str, Enum):
    single_job = "single-job"
    fleet = "fleet"
    scheduled = "scheduled"
    release = "release"


def init(
    workflow: Annotated[
        Workflow | None,
        typer.Option(case_sensitive=False, help="Which workflow.", show_default="fleet if a target has runs-on"),
    ] = None,
    action: Annotated[str | None, typer.Option(metavar="OWNER/REPO@REF", help="Where the Action is.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the workflow. A config is never replaced.")] = False,
) -> None:
    """Write a GitHub workflow, and a trtbot.yml drawn from the models in this repository."""
    from trtbot.config.project import open_project
    from trtbot.github.init import config_file, installed_action, workflow_file

    project = open_project()
    has_fleet = any(target.runs_on for target in project.config.targets.values())
    workflow = workflow or (Workflow.fleet if has_fleet else Workflow.single_job)
    action = action or installed_action()
    files = [workflow_file(project, workflow.value, action)]
    if not project.config_path:
        files.append(config_file(project, with_targets=workflow != Workflow.single_job))
    for file in files:
        path = project.root / file.name
        if path.exists() and not force:
            typer.echo(f"Kept {file.name}, which exists. --force replaces it.")
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(file.content, encoding="utf-8")
        except OSError as error:
            raise UsageError(f"Cannot write {file.name}: {error.strerror}.") from error
        typer.echo(f"Wrote {file.name}")
    steps = [
        *([] if action else ["Replace OWNER/trtbot@REF in the workflow, or run this with --action and --force."]),
        "Give `runs-on` the labels of your GPU runner.",
        "Try it with `trtbot check`, then commit the files.",
        "In the branch's rules, require the status named `trtbot/verdict`.",
    ]
    typer.echo("\n".join(["\nNext:", *(f"  {number}. {step}" for number, step in enumerate(steps, start=1))]))
