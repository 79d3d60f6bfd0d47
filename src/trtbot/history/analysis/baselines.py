"""Finds the recorded results that a new one can be compared with."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from trtbot.history.analysis.changes import got_past
from trtbot.history.store.history import History, Past
from trtbot.history.store.records import Content, Entry, MachineRecord
from trtbot.results import JobKey

_MOST_BUILDS = 10


@dataclass(frozen=True)
class Baseline:
    name: str
    builds: list[Entry]  # of one model on one machine, newest first

    @property
    def entry(self) -> Entry:
        return self.builds[0]


@dataclass(frozen=True)
class Lookup:
    """The records of one version of one job. Without a history there are none."""

    history: History | None
    job: JobKey
    content: Content

    def on(self, machine: MachineRecord) -> Baseline | None:
        return _baseline(self._past(machine))

    def on_last_machine(self) -> Baseline | None:
        newest = next(iter(self._past()), None)
        return self.on(newest.entry.machine) if newest else None

    def last_success(self, failure: Entry) -> Baseline | None:
        """Return the newest record that got past the step at which `failure` failed."""
        return _baseline(islice((past for past in self._past() if got_past(past.entry, failure)), 1))

    def _past(self, machine: MachineRecord | None = None) -> Iterable[Past]:
        return self.history.past(self.job, self.content, machine) if self.history else ()


def _baseline(found: Iterable[Past]) -> Baseline | None:
    builds = list(islice(found, _MOST_BUILDS))
    if not builds:
        return None
    run, machine = builds[0].run, builds[0].entry.machine
    commit = f" at {run.commit[:7]}" if run.commit else ""
    return Baseline(f"the run of {run.time:%Y-%m-%d}{commit} ({machine})", [past.entry for past in builds])
