"""Puts the verbs together, and turns every error into a message and an exit status."""

import contextlib
import gc
import importlib
import io
import os
import platform
import shlex
import signal
import sys
import tempfile
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from trtbot.cli.progress import show_progress
from trtbot.errors import TrtbotError
from trtbot.render.formats.escape import printable
from trtbot.resources import VERSION

VERBS = ("check", "fix", "build", "diagnose", "reduce", "upgrade", "history", "doctor", "init", "signatures", "ci")
_BUG = 3
_SYSTEM_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt")


def build_app(verbs: Sequence[str] = VERBS) -> typer.Typer:
    app = typer.Typer(
        name="trtbot",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_global_options)
    for verb in verbs:
        module = importlib.import_module(f"trtbot.cli.{verb}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=verb)
        else:
            command = getattr(module, verb)
            app.command(verb, short_help=command.__doc__)(command)  # or the list of verbs cuts it short
    return app


def main() -> None:
    # NumPy starts a BLAS thread per core as it loads, and this process multiplies no matrices.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Start-up makes many objects and little garbage, so collecting it often only slows a short run.
    gc.set_threshold(100_000)
    _trust_the_systems_certificates()
    show_progress()
    # A cancelled job or a closed terminal ends the run as Ctrl-C does.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            # Setting up the other verbs would be a tenth of a short run.
            build_app([verb for verb in VERBS if verb in sys.argv[1:2]] or VERBS)(prog_name="trtbot")
        finally:
            gc.freeze()  # or Python goes through every object several times as it exits
            sys.stdout.flush()
    except TrtbotError as error:
        _fail(str(error), error.exit_status)
    except OSError as error:
        _fail(f"{error.strerror or error}: {error.filename}" if error.filename else str(error.strerror or error), _BUG)
    except Exception:
        _fail(_bug_report(), _BUG)


def _trust_the_systems_certificates() -> None:
    """requests knows only certifi's authorities, and so not a company's own."""
    bundles = [os.environ.get("CURL_CA_BUNDLE"), os.environ.get("SSL_CERT_FILE"), *_SYSTEM_BUNDLES]
    if bundle := next((path for path in bundles if path and Path(path).is_file()), None):
        os.environ.setdefault("REQUESTS_CA_BUNDLE", bundle)


def _global_options(
    version: Annotated[
        bool,
        typer.Option("--version", is_eager=True, callback=lambda v: v and _print_version(), help="Print the version."),
    ] = False,
) -> None:
    """Check ONNX models on TensorRT, and explain and fix what fails."""


def _print_version() -> None:
    typer.echo(f"trtbot {VERSION}")
    raise typer.Exit


def _bug_report() -> str:
    report = (
        f"trtbot {VERSION}, Python {platform.python_version()}, {platform.platform()}\n"
        f"$ trtbot {shlex.join(sys.argv[1:])}\n{traceback.format_exc()}"
    )
    saved = ""
    with (
        contextlib.suppress(OSError),
        tempfile.NamedTemporaryFile("w", prefix="trtbot-error-", suffix=".log", errors="replace", delete=False) as file,
    ):
        file.write(report)
        saved = f" It is also in {file.name}."
    return f"this is a bug in trtbot. Please paste the log below into an issue.{saved}\n\n{report}"


def _fail(message: str, status: int) -> None:
    print(f"trtbot: {printable(message)}", file=sys.stderr, flush=True)
    # Output that a full disk refused would be tried again at exit, and would change the status.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(status)
