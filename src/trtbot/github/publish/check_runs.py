"""The states that a commit's check runs hold."""

from dataclasses import dataclass

from trtbot.config.github import ACTIONS_BOT
from trtbot.github.client.endpoints import Client
from trtbot.github.client.payloads import CheckRun
from trtbot.github.state.commit_state import CommitState, merge, restore

CHECK_NAME = "trtbot"


@dataclass(frozen=True)
class StoredRun:
    run: CheckRun
    state: CommitState


def stored_runs(client: Client, commit: str, author: str) -> list[StoredRun]:
    """Return them oldest first. Any App can name a check run as trtbot does, so the others' are left out."""
    runs = client.check_runs(commit, CHECK_NAME)
    own = [run for run in runs if run.app is None or f"{run.app.slug}[bot]" in (ACTIONS_BOT, author)]
    return [StoredRun(run, state) for run in own if run.output and (state := restore(run.output.text))]


def state_of(runs: list[StoredRun], pull_request: int | None) -> CommitState | None:
    """With no pull request, return the state of the commit itself, as a push or a merge queue checked it."""
    states = [each.state for each in runs if each.state.pull_request == pull_request]
    return merge(states) if states else None


def blocked_twins(client: Client, runs: list[StoredRun], commit: str, pull_request: int | None) -> list[int]:
    """GitHub keeps checks by commit, so one run's green would also count for these pull requests."""
    others = {each.state.pull_request for each in runs} - {pull_request}
    blocked = [number for number in others if number and (state := state_of(runs, number)) and state.exit_status]
    pulls = map(client.pull_request, sorted(blocked))
    return [pull.number for pull in pulls if pull.state == "open" and pull.head.sha == commit]
