"""`trtbot fix`: put the verified fixes into trtbot.yml."""

from typing import Annotated

import typer

from trtbot.cli import options
from trtbot.errors import UsageError, did_you_mean


def fix(
    models: options.Models = None,
    write: Annotated[bool, typer.Option("--write", help="Edit trtbot.yml. Without this, print the diff.")] = False,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="REMEDY", help="Allow a fix that gives something up. Repeat it for several."),
    ] = None,
    config: options.ConfigFile = None,
    precision: options.Precisions = None,
    target: options.Targets = None,
    tensorrt: options.TensorRT = None,
    no_cache: options.NoCache = False,
) -> None:
    """Find fixes for the models that fail, and put them into trtbot.yml."""
    from trtbot.config.project import open_project
    from trtbot.config.values import parse_precisions
    from trtbot.flows.fix import fix_config
    from trtbot.flows.local import check_project
    from trtbot.investigate.remedies.registry import REMEDIES
    from trtbot.render.formats.escape import one_line, printable
    from trtbot.trial.blame import describe_failure

    for name in set(accept or ()) - REMEDIES.keys():
        raise UsageError(f"There is no remedy named '{name}'.{did_you_mean(name, REMEDIES)}")
    project = open_project(config)
    precisions = parse_precisions(precision)
    report = check_project(
        project, models or (), precisions=precisions, targets=target or (), tensorrt=tensorrt, cache=not no_cache
    )
    done = fix_config(project, report, accept or (), write)
    edits = done.edits
    errors = {
        r.model: describe_failure(r) for r in report.results if r.status == "error" and r.model not in edits.settings
    }
    lines = [f"{model}: {summary}" for model, summaries in edits.summaries.items() for summary in summaries]
    lines += [f"{model} is not fixed. {why}" for model, why in (edits.left_out | errors).items()]
    if edits.to_accept:
        lines.append(f"To accept that, add: {' '.join(f'--accept {remedy}' for remedy in edits.to_accept)}")
    if done.diff:
        lines.append(f"Wrote {done.path.name}." if write else f"To make this change to {done.path.name}, add --write.")
    typer.echo(printable(done.diff), nl=False)
    typer.echo("\n".join(map(one_line, lines or ["There is nothing to fix."])), err=True)
    raise typer.Exit(130 if report.interrupted else 3 if errors else 1 if edits.left_out else 0)
