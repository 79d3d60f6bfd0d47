"""`trtbot signatures`: list, show and test the signatures, built-in and your own."""

import contextlib
import functools
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trtbot.cli.options import ConfigFile
from trtbot.errors import UsageError, did_you_mean

if TYPE_CHECKING:
    from trtbot.catalogue.entries import Entry
    from trtbot.diagnosis.signatures.schema import Signature
    from trtbot.model.graph_ops import GraphOps

app = typer.Typer(help="List, show and test the failure signatures.")


@app.callback(invoke_without_command=True)
def signatures(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_signatures()


@app.command("list")
def list_signatures(
    category: Annotated[str | None, typer.Option(help="Only this category.")] = None, config: ConfigFile = None
) -> None:
    """Print each signature's id, category and summary."""
    from trtbot.diagnosis.signatures.reference_page import plain_summary

    known = list(_every_entry(config).values())
    shown = [signature for signature in known if category in (None, signature.category)]
    if category and not shown:
        hint = did_you_mean(category, {signature.category for signature in known})
        raise UsageError(f"No signature has the category '{category}'.{hint}")
    width = max(len(signature.id) for signature in shown)
    for signature in shown:
        typer.echo(f"{signature.id:{width}}  {signature.category:20}  {plain_summary(signature)}")


@app.command()
def show(id: Annotated[str, typer.Argument(help="The signature's id.")], config: ConfigFile = None) -> None:
    """Print a signature as YAML, ready to copy and override."""
    import yaml

    from trtbot.catalogue.entries import Entry

    by_id = _every_entry(config)
    if id not in by_id:
        raise UsageError(f"There is no signature '{id}'.{did_you_mean(id, by_id)}")
    if isinstance(by_id[id], Entry):
        typer.echo("# trtbot raises this itself, so it has no `match`, and a copy cannot override it.")
    typer.echo(yaml.safe_dump([by_id[id].model_dump(exclude_unset=True)], sort_keys=False, width=110), nl=False)


@app.command("test")
def run_examples(
    files: Annotated[list[Path] | None, typer.Argument(help="Signature files or folders. By default, all.")] = None,
    config: ConfigFile = None,
) -> None:
    """Check that each signature is the first diagnosis of its own examples."""
    from trtbot.diagnosis.examples import failed_examples
    from trtbot.diagnosis.signatures.database import load_own_signatures, load_signatures

    known = load_signatures(files) if files else _load(config)
    tested = load_own_signatures(files) if files else known
    with contextlib.ExitStack() as stack:
        graph = functools.cache(lambda: _start_graph_process(stack, config))  # few examples have a model
        outcomes = [(each, failed_examples(each, known, lambda text: graph().describe_text(text))) for each in tested]
    failures = 0
    for signature, complaints in outcomes:
        failures += bool(complaints)
        for complaint in complaints if signature.examples else ["it has no example, so it was not tested"]:
            typer.echo(f"{signature.id}: {complaint}")
    with_examples = sum(bool(signature.examples) for signature in tested)
    typer.echo(f"{with_examples - failures} of {with_examples} signatures pass their examples.")
    if failures:
        raise typer.Exit(1)


@app.command()
def catalogue(config: ConfigFile = None) -> None:
    """Print the catalogue and the format's reference as Markdown."""
    from trtbot.diagnosis.signatures.reference_page import render_catalogue

    sys.stdout.write(render_catalogue(_load(config)))


def _start_graph_process(stack: contextlib.ExitStack, config: Path | None) -> "GraphOps":
    from trtbot.config.project import open_project
    from trtbot.runner.processes.graph_proxy import graph_process

    return stack.enter_context(graph_process(open_project(config)))


def _every_entry(config: Path | None) -> "dict[str, Signature | Entry]":
    from trtbot.catalogue.entries import raised_entries

    signatures = {signature.id: signature for signature in _load(config)}
    return signatures | {id: entry for id, entry in raised_entries().items() if id not in signatures}


def _load(config: Path | None) -> "list[Signature]":
    from trtbot.config.project import open_project
    from trtbot.diagnosis.signatures.database import load_signatures

    project = open_project(config)
    return load_signatures(project.trusted_paths(project.config.signatures))
