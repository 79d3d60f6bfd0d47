"""`trtbot history`: show how models fared over time and across releases."""

import logging
import os
import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from trtbot.cli import options
from trtbot.errors import UsageError


class HistoryFormat(str, Enum):
    text = "text"
    json = "json"
    html = "html"


def history(
    models: Annotated[list[Path] | None, typer.Argument(metavar="[MODEL|DIR]...", help="By default, all.")] = None,
    config: options.ConfigFile = None,
    folder: Annotated[Path | None, typer.Option(metavar="DIR", help="A history other than the config's.")] = None,
    precision: options.Precisions = None,
    target: options.Targets = None,
    last: Annotated[int, typer.Option(min=1, metavar="N", help="Results to list or chart for each job.")] = 200,
    format: Annotated[HistoryFormat, typer.Option(case_sensitive=False, help="html has charts.")] = HistoryFormat.text,
) -> None:
    """Show recorded results: models by TensorRT releases, and latency and accuracy over time."""
    from trtbot.config.project import open_project
    from trtbot.config.values import parse_precisions
    from trtbot.history.analysis.timeline import Selection, timeline_of
    from trtbot.history.store.history import History, open_history
    from trtbot.history.store.storage import Folder
    from trtbot.render.output import render_timeline

    project = open_project(config)
    if folder and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    store = History(Folder(folder)) if folder else open_history(project)
    if store is None:
        raise UsageError(
            "There is no history yet. Add `history: {folder: .trtbot/history}` or `history: {branch: trtbot-history}` "
            "to trtbot.yml, or name one with --folder."
        )
    paths = [os.path.relpath(model, project.root) for model in models or ()]
    timeline = timeline_of(store, Selection(paths, target or (), parse_precisions(precision)), last)
    for warning in timeline.warnings:
        logging.getLogger("trtbot").warning(warning)
    templates = project.trusted_root / project.config.templates
    sys.stdout.write(render_timeline(timeline, format.value, templates, **options.terminal_style()))
