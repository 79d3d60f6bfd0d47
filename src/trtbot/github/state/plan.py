"""What the plan stage decides, and hands to every later job."""

from typing import Any, Literal

from trtbot.github.client.payloads import Sha
from trtbot.github.state.commit_state import CommitState, JobState
from trtbot.results import Precision, Record


class Revision(Record):
    """The commits of one run. They are fixed when it is planned, whatever is pushed afterwards."""

    commit: Sha  # gets the verdict; on a pull request, the models come from its merge with `trusted`
    trusted: Sha  # holds everything else: on a pull request, the base branch
    since: Sha | None = None  # the commit before a push, or a pull request's merge base; None means check all
    merge_commit: Sha | None = None  # GitHub's own merge of the two, where it has one
    branch: str | None = None  # that is merged into, or pushed to
    pull_request: int | None = None
    fork: bool = False
    on_default_branch: bool = False  # only such a run writes history
    scheduled: bool = False

    @property
    def is_proposal(self) -> bool:
        """Whether the commit is still to be merged, from a pull request or a merge queue."""
        return self.commit != self.trusted


class CommandRequest(Record):
    """What a command asks for. The default is what a push asks for."""

    action: Literal["check", "fix", "reduce", "upgrade", "apply"] = "check"
    asked_by: str | None = None
    text: str | None = None
    comment: int | None = None
    commit: str | None = None
    precisions: list[Precision] = []
    names: list[str] = []  # of targets and models, as they were typed
    builder: dict[str, Any] = {}
    tensorrt: str | None = None
    use_cache: bool = True

    @property
    def is_full_run(self) -> bool:
        return self.action == "check" and not (self.precisions or self.names or self.builder)


class Plan(Record):
    id: str  # random, so that no other run's result can pass for this one's
    revision: Revision
    request: CommandRequest = CommandRequest()
    state: CommitState = CommitState()  # every row, without results
    check_run: int | None = None
    wait_for_runner: float = 0.0

    @property
    def rows(self) -> list[JobState]:
        """The rows that this run is to fill."""
        return [row for row in self.state.rows if row.attempt == self.state.attempt]

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(row.target for row in self.rows))

    @property
    def jobs(self) -> dict[str, list[JobState]]:
        """The rows of each check job, by the name that it has in the workflow's matrix."""
        jobs: dict[str, list[JobState]] = {}
        for row in self.rows:
            jobs.setdefault(f"{row.target}, shard {row.shard}" if row.shard else row.target, []).append(row)
        return jobs
