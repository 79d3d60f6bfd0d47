"""`trtbot reduce`: shrink a failing model."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trtbot.cli import options

if TYPE_CHECKING:
    from trtbot.flows.reduce import Reduction


def reduce(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model that fails.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.onnx", help="Where to write the result.")],
    config: options.ConfigFile = None,
    precision: options.Precisions = None,
    target: options.Targets = None,
    tensorrt: options.TensorRT = None,
    strip_weights: Annotated[
        bool, typer.Option("--strip-weights", help="Replace its weights and names, and confirm that it still fails.")
    ] = False,
    seconds: Annotated[
        float | None, typer.Option(min=1, metavar="N", help="Stop after this long, with the smallest model so far.")
    ] = None,
    no_cache: options.NoCache = False,
) -> None:
    """Shrink a model to the smallest graph that fails in the same way."""
    from trtbot.config.project import open_project
    from trtbot.config.values import parse_precisions
    from trtbot.flows.reduce import reduce_model
    from trtbot.render.formats.escape import printable

    project = open_project(config)
    reduction = reduce_model(
        project,
        model,
        output,
        precisions=parse_precisions(precision),
        targets=target or (),
        tensorrt=tensorrt,
        strip_weights=strip_weights,
        seconds=seconds,
        cache=not no_cache,
    )
    typer.echo(printable("\n".join(_lines(reduction, project.root))))


def _lines(reduction: "Reduction", root: Path) -> Iterator[str]:
    reproducer = reduction.reproducer
    result = reproducer.trial.result
    yield f"Wrote {reproducer.model}: {reproducer.size}, down from {reduction.nodes_before:,}."
    yield from (f"It fails at {result.stage}: {cause.summary} [{cause.signature}]" for cause in result.diagnoses[:1])
    if not reduction.is_minimal:
        yield "The time ran out, so a smaller model may fail too."
    if config := reproducer.config_from(root):
        yield f"It was tried with these settings, for trtbot.yml:\n{config.rstrip()}"
    yield f"To see it fail: {reproducer.command_for(str(reproducer.model))}"
    if reduction.bug_report:
        yield f"This is likely a bug in TensorRT. A report for NVIDIA is in {reduction.bug_report}."
