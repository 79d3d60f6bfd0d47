"""Turns records into the timeline that `trtbot history` shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from trtbot.history.store.history import History
from trtbot.history.store.records import Entry, MachineRecord, Run
from trtbot.results.timeline import Point, Series, Timeline


@dataclass(frozen=True)
class Selection:
    """Which results to show. An empty list means all."""

    paths: Sequence[str] = ()  # models or their folders, from the project's root
    targets: Sequence[str] = ()
    precisions: Sequence[str] = ()

    def has(self, entry: Entry) -> bool:
        return (
            (not self.paths or any(PurePosixPath(entry.model).is_relative_to(path) for path in self.paths))
            and (not self.targets or entry.target in self.targets)
            and (not self.precisions or entry.precision in self.precisions)
        )


def timeline_of(history: History, wanted: Selection, most_points: int) -> Timeline:
    """Lay out the wanted entries. A series keeps its newest points, and its newest result on every release."""
    found: dict[tuple[str, ...], Series] = {}
    machines: set[MachineRecord] = set()
    runs = 0
    for run in history.runs():
        entries = [entry for entry in run.entries if entry.machine.tensorrt and wanted.has(entry)]
        runs += bool(entries)
        for entry in entries:
            machines.add(entry.machine)
            series = _series(found, entry)
            if len(series.points) < most_points:
                series.points.append(_point(run, entry))
            if entry.machine.release not in series.by_release:
                series.by_release[entry.machine.release] = _point(run, entry)
    for series in found.values():
        series.points.reverse()
    return Timeline(
        runs=runs,
        releases=list(dict.fromkeys(machine.release for machine in sorted(machines, key=_release_order))),
        series=[found[key] for key in sorted(found)],
        warnings=history.warnings,
    )


def _series(found: dict[tuple[str, ...], Series], entry: Entry) -> Series:
    device = ", ".join(filter(None, (entry.machine.gpu, entry.machine.power_mode)))
    key = (*entry.job, device)
    if key not in found:
        found[key] = Series(model=entry.model, target=entry.target, precision=entry.precision, device=device or None)
    return found[key]


def _point(run: Run, entry: Entry) -> Point:
    shared = entry.model_dump(include=set(Point.model_fields) - {"machine"})
    return Point(time=run.time, commit=run.commit, release=entry.machine.release, machine=str(entry.machine), **shared)


def _release_order(machine: MachineRecord) -> tuple[str, list[int]]:
    return machine.product, [int(number) for number in re.findall(r"\d{1,9}", machine.tensorrt or "")]
