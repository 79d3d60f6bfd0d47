"""Gathers what the Action uploads. Files that hold weights go only where the config allows it."""

import shutil
from pathlib import Path

from trtbot.config.github import GitHubSettings
from trtbot.render.output import render_report
from trtbot.results import Report
from trtbot.trial.build import ENGINE_NAME

_TEXT_SUFFIXES = (".log", ".md", ".sh")
_REPORTS = {"report.json": "json", "report.html": "html", "junit.xml": "junit"}


def gather_files(work: Path, out: Path, settings: GitHubSettings) -> None:
    for file in (path for path in work.rglob("[!.]*") if path.is_file() and not path.is_symlink()):
        kind = "engines" if file.name == ENGINE_NAME else "models"
        if file.suffix in _TEXT_SUFFIXES or kind in settings.upload:
            destination = out / "files" / file.relative_to(work)
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, destination)


def write_reports(report: Report, out: Path, templates: Path | None) -> Path:
    folder = out / "files"
    folder.mkdir(parents=True, exist_ok=True)
    for name, format in _REPORTS.items():
        (folder / name).write_text(render_report(report, format, templates), encoding="utf-8")
    return folder
