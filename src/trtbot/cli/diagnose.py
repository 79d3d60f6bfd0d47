"""`trtbot diagnose`: name the cause of a failure from its log."""

import contextlib
import io
import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from trtbot.cli.options import ConfigFile, terminal_style
from trtbot.errors import UsageError


class FindingsFormat(str, Enum):
    text = "text"
    json = "json"
    markdown = "markdown"


def diagnose(
    log: Annotated[Path, typer.Argument(help="A TensorRT log, or - for standard input.", show_default=False)],
    model: Annotated[Path | None, typer.Option(help="The ONNX model, to map layers back to its nodes.")] = None,
    format: Annotated[FindingsFormat, typer.Option(case_sensitive=False, help="How to print.")] = FindingsFormat.text,
    config: ConfigFile = None,
) -> None:
    """Explain a TensorRT failure from its log. Needs no TensorRT."""
    from trtbot.config.project import open_project
    from trtbot.diagnosis.signatures.database import load_signatures
    from trtbot.flows.diagnose import diagnose_saved_log
    from trtbot.render.output import render_findings

    project = open_project(config)
    signatures = load_signatures(project.trusted_paths(project.config.signatures))
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if str(log) == "-" else log.open("rb") as stream:
            is_empty = isinstance(stream, io.BufferedReader) and not stream.peek(1)
            findings = diagnose_saved_log(project, stream, model, signatures)
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename or log}: {error.strerror}.") from error
    if is_empty:
        findings.notes.append("The log is empty. TensorRT writes its errors to stderr, so save them with `2>&1`.")
    templates = project.trusted_root / project.config.templates
    sys.stdout.write(render_findings(findings, format.value, templates, **terminal_style()))
