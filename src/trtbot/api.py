"""The Python API: `from trtbot import check, diagnose`."""

import io
import os
from collections.abc import Iterable
from pathlib import Path

from trtbot.config.project import open_project
from trtbot.config.values import parse_precisions
from trtbot.errors import UsageError
from trtbot.results import Findings, Report

PathLike = str | os.PathLike[str]


def check(
    *models: PathLike,
    config: PathLike | None = None,
    precisions: str | Iterable[str] = (),
    targets: str | Iterable[str] = (),
    tensorrt: str | None = None,
    changed_since: str | None = None,
    fix: bool = True,
    cache: bool = True,
    out: PathLike | None = None,
    also_for: str | Iterable[str] = (),
) -> Report:
    """Do what `trtbot check` does. A model that fails is a result; bad arguments or config raise `UsageError`."""
    from trtbot.flows.local import check_project

    report = check_project(
        open_project(_optional_path(config)),
        [Path(model) for model in models],
        precisions=parse_precisions(_as_list(precisions)),
        targets=_as_list(targets),
        tensorrt=tensorrt,
        changed_since=changed_since,
        fix=fix,
        cache=cache,
        out=_optional_path(out),
        also_for=_as_list(also_for),
    )
    if report.interrupted:
        raise KeyboardInterrupt
    return report


def diagnose(
    log: str | bytes | os.PathLike[str], *, model: PathLike | None = None, config: PathLike | None = None
) -> Findings:
    """Do what `trtbot diagnose` does. `log` is the log's content, or a `Path` to it."""
    from trtbot.diagnosis.signatures.database import load_signatures
    from trtbot.flows.diagnose import diagnose_saved_log

    project = open_project(_optional_path(config))
    signatures = load_signatures(project.trusted_paths(project.config.signatures))
    content = log.encode(errors="replace") if isinstance(log, str) else log
    try:
        with io.BytesIO(content) if isinstance(content, bytes) else Path(content).open("rb") as stream:
            return diagnose_saved_log(project, stream, _optional_path(model), signatures)
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename}: {error.strerror}.") from error


def _optional_path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
