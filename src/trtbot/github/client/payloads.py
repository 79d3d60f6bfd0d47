"""The fields that trtbot reads from GitHub's events and replies."""

from typing import Annotated

from pydantic import Field

from trtbot.results import Record

# Commit ids end up on git's command line, so nothing else may pass for one.
Sha = Annotated[str, Field(pattern="^[0-9a-f]{40}([0-9a-f]{24})?$")]


class User(Record):
    login: str
    type: str = "User"


class RepositoryInfo(Record):
    full_name: str = ""
    default_branch: str = "main"


class BranchRef(Record):
    sha: Sha
    ref: str = ""
    repo: RepositoryInfo | None = None  # as once a fork is deleted


class PullRequest(Record):
    number: int
    head: BranchRef
    base: BranchRef
    state: str = "open"
    draft: bool = False


class Post(Record):
    """A comment or an issue."""

    id: int
    body: str | None = None
    user: User | None = None


class Issue(Post):
    id: int = 0
    number: int
    pull_request: dict[str, object] | None = None


class App(Record):
    slug: str | None = None


class CheckOutput(Record):
    text: str | None = None


class CheckRun(Record):
    id: int
    status: str = "queued"
    external_id: str | None = None
    app: App | None = None
    output: CheckOutput | None = None


class WorkflowJob(Record):
    name: str
    status: str
    labels: list[str] = []


class MergeGroup(Record):
    head_sha: Sha
    base_sha: Sha


class Event(Record):
    action: str = ""
    inputs: dict[str, object] | None = None  # of a dispatch
    changes: dict[str, object] = {}  # what an edit changed
    repository: RepositoryInfo = RepositoryInfo()
    pull_request: PullRequest | None = None
    issue: Issue | None = None
    comment: Post | None = None
    merge_group: MergeGroup | None = None
    ref: str | None = None
    before: Sha | None = None
    after: Sha | None = None
    deleted: bool = False
