"""`trtbot fix`: check, and put the verified fixes into trtbot.yml."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from trtbot.config.editor import unified_diff
from trtbot.config.loader import CONFIG_NAMES
from trtbot.config.project import Project
from trtbot.flows.fix_edits import Edits, collect_edits
from trtbot.results import Report
from trtbot.scratch import scratch_folder
from trtbot.sources.entries import Entries


@dataclass(frozen=True)
class ConfigFix:
    path: Path
    edits: Edits
    diff: str


def fix_config(project: Project, report: Report, accepted: Collection[str], write: bool) -> ConfigFix:
    path = project.config_path or project.root / CONFIG_NAMES[0]
    edits = collect_edits(report.results, accepted, Entries(project.config))
    before = path.read_bytes() if path.exists() else b""
    after = edits.applied_to(before, path.name)
    if write and after != before:
        _replace(path.resolve(), after)
    return ConfigFix(path, edits, unified_diff(before, after, path.name))


def _replace(path: Path, content: bytes) -> None:
    """A full disk must not leave half a config."""
    with scratch_folder(path.parent, ".trtbot-") as folder:
        (draft := folder / path.name).write_bytes(content)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
