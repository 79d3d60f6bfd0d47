"""The apply stage: commits the verified fixes to a pull request's branch. It runs hosted, and opens no model."""

from trtbot.config.loader import CONFIG_NAMES
from trtbot.errors import RunnerError, UsageError
from trtbot.flows.fix_edits import Edits, collect_edits
from trtbot.github.client.api import ApiError
from trtbot.github.client.payloads import PullRequest
from trtbot.github.commands.base import CommandError, render_reply
from trtbot.github.services import Services
from trtbot.github.state.plan import CommandRequest, Revision
from trtbot.github.state.selection import rows_named
from trtbot.investigate.remedies.registry import REMEDIES
from trtbot.sources.entries import Entries


def apply_fixes(
    services: Services, revision: Revision, pull: PullRequest, request: CommandRequest, default_branch: str
) -> str:
    """Return the reply."""
    if revision.fork:
        raise CommandError("trtbot cannot push to a fork. Run `trtbot fix --write` there, or paste the fix.")
    edits = _edits(services, revision, request)
    repository, sources = services.repository, services.sources(revision)
    name = next((name for name in CONFIG_NAMES if name in repository.listing(revision.commit)), None)
    if name is None and any(each in sources.listing for each in CONFIG_NAMES):
        raise CommandError("This branch does not have the base branch's trtbot.yml yet. Merge the base branch first.")
    name = name or CONFIG_NAMES[0]
    content = edits.applied_to(repository.read(revision.commit, name) or b"", name)
    message = f"Apply the TensorRT fixes that trtbot verified\n\nAsked for by {request.asked_by}.\n"
    commit = repository.commit_file(revision.commit, name, content, message)
    try:
        repository.push(commit, pull.head.ref, expected=revision.commit)
    except RunnerError as error:
        raise CommandError(f"Nothing was committed. Has the branch moved, or is it protected? {error}") from error
    try:  # a push with GITHUB_TOKEN starts no workflow, but a dispatch does
        services.client.dispatch(services.job.workflow_file, default_branch, {"pull_request": str(pull.number)})
        is_checking = True
    except ApiError as error:
        services.job.announce("warning", f"The new commit's check could not be started. {error}")
        is_checking = False
    return render_reply("applied", sources.trusted_project, commit=commit, edits=edits, is_checking=is_checking)


def _edits(services: Services, revision: Revision, request: CommandRequest) -> Edits:
    state = services.publisher(revision).stored_state()
    if state is None or not state.results:
        raise CommandError(
            f"There is no report for `{revision.commit[:7]}` yet. Wait for it, or comment `/trtbot run`."
        )
    accepted = [word.lower() for word in request.names if word.lower() in REMEDIES]
    names = [word for word in request.names if word.lower() not in REMEDIES]
    results = [
        row.result for row in rows_named(names, state.verdict_rows, ()) if row.result and row.result.key == row.key
    ]
    try:
        edits = collect_edits(results, accepted, Entries(services.sources(revision).config))
    except UsageError as error:
        raise CommandError(str(error)) from error
    if edits.to_accept and not edits.settings:
        command = " ".join(["/trtbot apply", *names, *accepted, *edits.to_accept])
        raise CommandError(f"That fix gives something up. To accept that, comment `{command}`.")
    if not edits.settings:
        raise CommandError("There is no verified fix to apply. `/trtbot fix` looks for longer.")
    return edits
