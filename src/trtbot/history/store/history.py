"""The history: one JSON file for each run, and an index that finds a model's records without opening the others.

The index is a set of empty files. Like the records, they are never rewritten, so writers cannot conflict and two
histories merge by copying one over the other.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path

from trtbot.config.project import Project
from trtbot.history.store.branch import Branch, default_remote
from trtbot.history.store.records import RECORD_VERSION, Content, Entry, MachineRecord, Run
from trtbot.history.store.storage import Folder, Storage
from trtbot.results import JobKey, Report

_RECORD_NAME = re.compile(r"runs/\d{6}/([\w-]+)\.json", re.ASCII)
_INDEX_NAME = re.compile(r"index/\w+/\d{6}/([\w-]+)\.\w+\.\w+", re.ASCII)
_MOST_RUNS_SEARCHED = 500
_LARGEST_BATCH = 512


@dataclass(frozen=True)
class Past:
    """A recorded result, with the run that it came from."""

    entry: Entry
    run: Run


class History:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._runs: dict[str, Run | None] = {}
        self._indexes: dict[str, list[str]] = {}
        self.warnings: list[str] = []  # one for each record that had to be skipped

    def record(self, report: Report, commit: str | None = None, time: datetime | None = None) -> None:
        """Add a run. One with nothing but runner errors is not worth a record."""
        run = Run.of(report, commit, time)
        if run.entries:
            self._storage.add(files_of(run))
            self._indexes.clear()

    def runs(self) -> Iterator[Run]:
        """Yield every run, newest first."""
        return self._load(_newest_ids(_RECORD_NAME, self._storage.names("runs")))

    def past(self, job: JobKey, content: Content | None = None, machine: MachineRecord | None = None) -> Iterator[Past]:
        """Yield a job's recorded results, newest first; if given, only those of that content or from that machine."""
        folder = _index_folder(*job[:2])
        if folder not in self._indexes:
            self._indexes[folder] = self._storage.names(folder)
        names = self._indexes[folder]
        for tag in (_content_tag(content) if content else "", _machine_tag(machine) if machine else ""):
            names = [name for name in names if tag in name]
        for run in self._load(_newest_ids(_INDEX_NAME, names)[:_MOST_RUNS_SEARCHED]):
            for entry in run.entries:
                if entry.job == job and content in (None, entry.content) and machine in (None, entry.machine):
                    yield Past(entry, run)

    def last_environment(self, target: str) -> MachineRecord | None:
        """Return the machine that a target's newest record was made on."""
        entries = (entry for run in islice(self.runs(), _MOST_RUNS_SEARCHED) for entry in run.entries)
        return next((entry.machine for entry in entries if entry.target == target and entry.machine.tensorrt), None)

    def _load(self, ids: list[str]) -> Iterator[Run]:
        # Most searches end within the first few records, and a listing reads them all.
        start, size = 0, 16
        while batch := ids[start : start + size]:
            if new := [run_id for run_id in batch if run_id not in self._runs]:
                contents = self._storage.read([_record_name(run_id) for run_id in new])
                self._runs.update(zip(new, map(self._parse, new, contents), strict=True))
            yield from filter(None, (self._runs[run_id] for run_id in batch))
            start, size = start + size, min(2 * size, _LARGEST_BATCH)

    def _parse(self, run_id: str, content: bytes | None) -> Run | None:
        problem = "it is missing or unreadable" if content is None else "it is damaged"
        try:
            data = json.loads(content or b"")
            if data["version"] == RECORD_VERSION:
                return Run.model_validate(data)
            if data["version"] > RECORD_VERSION:
                problem = "a later trtbot wrote it"
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        self.warnings.append(f"Skipped the history record {_record_name(run_id)}: {problem}.")
        return None


def open_history(project: Project, remote: str | None = None, env: Mapping[str, str] | None = None) -> History | None:
    """Open the project's history, if it has one. `env` holds git variables, such as those that authenticate."""
    settings = project.config.history
    if settings.folder:
        return History(Folder(project.root / Path(settings.folder).expanduser()))
    if settings.branch:
        return History(Branch(remote or default_remote(project.root), settings.branch, env))
    return None


def files_of(run: Run) -> dict[str, bytes]:
    """Return a run's record, and then its index files."""
    index = (
        f"{_index_folder(entry.model, entry.target)}/{run.id[:6]}/{run.id}"
        f"{_content_tag(entry.content)}{_machine_tag(entry.machine)}"
        for entry in run.entries
    )
    record = run.model_dump_json(exclude_none=True).encode() + b"\n"
    return {_record_name(run.id): record, **dict.fromkeys(index, b"")}


def _newest_ids(pattern: re.Pattern[str], names: Iterable[str]) -> list[str]:
    return sorted({match[1] for name in names if (match := pattern.fullmatch(name))}, reverse=True)


def _record_name(run_id: str) -> str:
    return f"runs/{run_id[:6]}/{run_id}.json"


def _index_folder(model: str, target: str) -> str:
    return f"index/{_hash(model, target)}"


def _content_tag(content: Content) -> str:
    return f".c{_hash(*content)}"


def _machine_tag(machine: MachineRecord) -> str:
    return f".m{_hash(machine.product, machine.tensorrt, machine.gpu, machine.power_mode, machine.driver)}"


def _hash(*values: str | None) -> str:
    return hashlib.sha256("\n".join(value or "" for value in values).encode(errors="replace")).hexdigest()[:12]
