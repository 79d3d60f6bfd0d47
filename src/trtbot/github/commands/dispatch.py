"""Decides whether a comment is a command that may be obeyed, and whether a fork's commit may be built."""

from trtbot.github.client.payloads import Event
from trtbot.github.commands.base import CommandError
from trtbot.github.commands.reader import Call, read_call
from trtbot.github.state.plan import CommandRequest, Revision


def call_in_event(event: Event) -> Call | None:
    """An edit would replay an old command, and a bot's comment may quote one, so neither counts."""
    comment, issue = event.comment, event.issue
    if event.action != "created" or not comment or not issue or issue.pull_request is None:
        return None
    if comment.user is None or comment.user.type == "Bot" or comment.user.login.endswith("[bot]"):
        return None
    body = comment.body or ""
    return None if body.startswith("<!-- trtbot:") else read_call(body)  # with a personal token, we are no bot


def require_right_commit(request: CommandRequest, revision: Revision, approved: bool) -> None:
    """The author can push between a review and a command, so on a fork the command has to say what was reviewed."""
    head = revision.commit
    if request.commit and not head.startswith(request.commit):
        raise CommandError(
            f"The pull request is now at `{head}`, and not at `{request.commit}`, so nothing was built. "
            "Read what has changed, and name that commit."
        )
    # A short id will not do: making another commit with the same first digits takes seconds.
    if revision.fork and not approved and request.commit != head:
        raise CommandError(
            "This pull request comes from a fork, so it is built only once its exact commit is named in full. "
            f"When you have read its files, comment `/trtbot run {head}`"
        )
