"""Takes a pull request's green check back when its base branch changes something that the check rests on.

GitHub starts no run for that, so a push looks at the open pull requests, and each run looks at its base as it ends.
"""

import time
from collections.abc import Sequence

from trtbot.config.loader import CONFIG_NAMES
from trtbot.errors import UsageError
from trtbot.github.client.api import ApiError
from trtbot.github.client.payloads import PullRequest
from trtbot.github.publish.check_runs import state_of, stored_runs
from trtbot.github.revision.events import revision_of_pull_request
from trtbot.github.revision.files import RevisionFiles
from trtbot.github.revision.inventory import take_inventory
from trtbot.github.services import Services
from trtbot.github.state.commit_state import CommitState, JobState
from trtbot.github.state.plan import Revision
from trtbot.render.formats.templating import render_template
from trtbot.sources.changed import touched_patterns
from trtbot.sources.files import patterns_of


def may_affect_pull_requests(sources: RevisionFiles, required: Sequence[JobState]) -> bool:
    """Most pushes touch nothing that trtbot reads, and must not cost a request for each open pull request."""
    named = (pattern for entry in sources.config.models for pattern in patterns_of(entry))
    return bool(required or touched_patterns([*CONFIG_NAMES, "**/config.pbtxt", *named], sources.changed_paths))


def recall_outdated_checks(services: Services, branch: str) -> None:
    try:
        for pull in services.client.open_pull_requests(branch):
            _recall_if_outdated(services, pull)
    except ApiError as error:
        if not error.forbidden:
            raise
        services.job.announce("warning", f"The open pull requests' checks may be out of date. {error}")


def recall_if_base_moved(services: Services, revision: Revision) -> None:
    """The push may have looked before this run had left a state to find."""
    if not (revision.pull_request and revision.branch):
        return
    if services.repository.branch_tip(revision.branch) not in (None, revision.trusted):
        _recall_if_outdated(services, services.client.pull_request(revision.pull_request))


def _recall_if_outdated(services: Services, pull: PullRequest) -> None:
    author = services.author
    known = state_of(stored_runs(services.client, pull.head.sha, author), pull.number)
    if known is None or (known.unsettled and not known.waiting):  # it is not green, and is not about to be
        return
    revision = revision_of_pull_request(services.job, pull, services.repository)
    if revision.trusted == known.base or not revision.is_proposal:
        return
    other = services.about(revision)
    try:
        required = take_inventory(other.sources(revision), sees_exports=False).required
    except UsageError:  # a conflict, or a broken config: the merge cannot be checked as it is
        required = [row.model_copy(update={"content": "unknown"}) for row in known.verdict_rows]
    checked = {(row.key, row.content) for row in known.verdict_rows}
    if all((row.key, row.content) in checked for row in required if not row.outside_git):
        return
    attempt = known.attempt + 1
    state = CommitState(
        pull_request=pull.number,
        base=revision.trusted,
        planned_at=time.time(),
        attempt=attempt,
        first_attempt=attempt,
        callouts=["The base branch changed while this was checked. Comment `/trtbot run` to check the new merge."],
        rows=[row.model_copy(update={"attempt": attempt, "result": None, "blocks": False}) for row in required],
    )
    publisher = other.publisher(revision)
    publisher.invalidate(state, render_template("replies/outdated.md.j2", None, revision=revision))
    publisher.require_published()
