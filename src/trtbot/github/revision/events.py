"""Works out from the event which commits a run is about."""

from pydantic import ValidationError

from trtbot.errors import UsageError
from trtbot.github.client.actions import ActionsJob
from trtbot.github.client.payloads import Event, PullRequest
from trtbot.github.state.plan import Revision
from trtbot.sources.repository import Repository


def read_event(job: ActionsJob) -> Event:
    try:
        return Event.model_validate_json(job.event_path.read_bytes())
    except (OSError, ValidationError) as error:
        raise UsageError(f"Cannot read the event in {job.event_path}: {error}") from error


def revision_of_event(job: ActionsJob, event: Event, repository: Repository) -> Revision | None:
    """Return None for an event that leaves nothing to check. Comments are read in `commands`."""
    ref = (event.ref if job.event_name == "push" else None) or job.ref
    on_default_branch = ref == f"refs/heads/{event.repository.default_branch}"
    if job.event_name in ("pull_request", "workflow_dispatch") and (pull := event.pull_request):
        has_no_effect = event.action == "closed" or (event.action == "edited" and "base" not in event.changes)
        return None if has_no_effect else revision_of_pull_request(job, pull, repository)
    if job.event_name == "merge_group" and (group := event.merge_group):
        return Revision(commit=group.head_sha, trusted=group.base_sha, since=group.base_sha)
    if job.event_name == "push":
        if event.deleted:
            return None
        # On another branch, a verdict on the last push alone would replace that of its whole pull request.
        since = _if_it_exists(event.before, repository) if on_default_branch else None
        commit = event.after or _own_commit(job, repository)
        return Revision(
            commit=commit,
            trusted=commit,
            since=since,
            on_default_branch=on_default_branch,
            branch=ref.removeprefix("refs/heads/"),
        )
    if job.event_name in ("workflow_dispatch", "schedule"):
        commit, scheduled = _own_commit(job, repository), job.event_name == "schedule"
        return Revision(
            commit=commit, trusted=commit, on_default_branch=on_default_branch or scheduled, scheduled=scheduled
        )
    raise UsageError(
        f"trtbot does not handle this `{job.event_name}` event. "
        "Use pull_request, issue_comment, push, merge_group, workflow_dispatch or schedule."
    )


def revision_of_pull_request(job: ActionsJob, pull: PullRequest, repository: Repository) -> Revision:
    # The event's base commit is as old as the last push, and the merge will be with the branch as it is now.
    base, head = repository.branch_tip(pull.base.ref) or pull.base.sha, pull.head.sha
    has_merge = job.event_name == "pull_request" and job.sha not in ("", base, head) and repository.exists(job.sha)
    merge_commit = job.sha if has_merge and repository.parents(job.sha) == [base, head] else None
    since = base if merge_commit else repository.merge_base(base, head)
    return as_announced(job, pull).model_copy(update={"trusted": base, "since": since, "merge_commit": merge_commit})


def as_announced(job: ActionsJob, pull: PullRequest) -> Revision:
    """Return what is known without git, which is enough to say that git has failed."""
    return Revision(
        commit=pull.head.sha,
        trusted=pull.base.sha,
        branch=pull.base.ref,
        pull_request=pull.number,
        fork=pull.head.repo is None or pull.head.repo.full_name.lower() != job.repository.lower(),
    )


def _own_commit(job: ActionsJob, repository: Repository) -> str:
    if commit := job.sha or repository.checked_out:
        return commit
    raise UsageError("GITHUB_SHA is not set and there is no checkout, so it is not known which commit to check.")


def _if_it_exists(commit: str | None, repository: Repository) -> str | None:
    """A new branch has no commit before it, and after a forced push that commit may be gone."""
    return commit if commit and commit.strip("0") and repository.exists(commit) else None
