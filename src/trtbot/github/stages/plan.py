"""The plan stage: reads the event, obeys or refuses a command, and says what is being waited for."""

import logging
import secrets
import time
from contextlib import AbstractContextManager, nullcontext

from trtbot.errors import UsageError
from trtbot.github.client.payloads import Event, PullRequest
from trtbot.github.commands.base import CommandError, render_reply
from trtbot.github.commands.dispatch import call_in_event, require_right_commit
from trtbot.github.commands.reader import Call
from trtbot.github.commands.registry import find_command
from trtbot.github.publish.errors import report_errors_on_pull_request
from trtbot.github.revision import remarks
from trtbot.github.revision.events import as_announced, read_event, revision_of_event, revision_of_pull_request
from trtbot.github.revision.inventory import take_inventory
from trtbot.github.services import Services
from trtbot.github.stages.outdated import may_affect_pull_requests, recall_if_base_moved, recall_outdated_checks
from trtbot.github.state.commit_state import CommitState
from trtbot.github.state.plan import CommandRequest, Plan, Revision
from trtbot.github.state.selection import next_attempt, rows_named, still_open
from trtbot.github.state.shards import assign_shards

_log = logging.getLogger(__name__)


def plan_run(services: Services, may_apply: bool = False) -> Plan | None:
    """Return what the later stages are to do, or None if the event has been dealt with."""
    event = read_event(services.job)
    if services.job.event_name == "issue_comment":
        return _plan_comment(services, event, may_apply)
    if services.job.event_name == "workflow_dispatch" and (
        number := str((event.inputs or {}).get("pull_request") or "")
    ):
        if not number.isdecimal():
            raise UsageError(f"The input `pull_request` takes a number, and not '{number}'.")
        event.pull_request = services.client.pull_request(int(number))
    with _reporting_outage(services, event.pull_request):
        revision = revision_of_event(services.job, event, services.repository)
    if revision is None:
        return None
    with report_errors_on_pull_request(services, revision):
        drafts = services.sources(revision).base_config.github.drafts
        if event.pull_request and event.pull_request.draft and not drafts:
            services.job.announce("notice", "Drafts are not checked. Mark it as ready, or comment `/trtbot run`.")
            return None
        if revision.fork:
            _refuse_fork(services, revision, comment=False)
            return None
        return _plan(services, revision, CommandRequest(), services.publisher(revision).stored_state())


def open_check(services: Services, plan: Plan) -> None:
    """Open the check run, and say in the comment what is being waited for."""
    if plan.request.action != "upgrade":
        plan.check_run = services.publisher(plan.revision).start(plan.state)


def _reporting_outage(
    services: Services, pull: PullRequest | None, command: int | None = None
) -> AbstractContextManager[None]:
    return (
        report_errors_on_pull_request(services, as_announced(services.job, pull), command=command)
        if pull
        else nullcontext()
    )


def _plan_comment(services: Services, event: Event, may_apply: bool) -> Plan | None:
    call = call_in_event(event)
    if not (call and event.issue and event.comment and event.comment.user):
        _log.info("This comment holds no command.")
        return None
    client, comment, login = services.client, event.comment.id, event.comment.user.login
    if not client.may_write(login):
        client.react(comment, "-1")  # and no reply, or anyone could make the bot fill the page
        services.job.announce("notice", f"{login} has no write access, so the command was not carried out.")
        return None
    pull = client.pull_request(event.issue.number)
    with _reporting_outage(services, pull, comment):
        revision = revision_of_pull_request(services.job, pull, services.repository)
    with report_errors_on_pull_request(services, revision, command=comment):
        try:
            if may_apply:
                _apply(services, revision, pull, call, comment, login, event.repository.default_branch)
                return None
            return _obey(services, revision, call, comment, login, is_open=pull.state == "open")
        except CommandError as error:
            client.react(comment, "confused")
            reply = render_reply("mistake", services.sources(revision).trusted_project, message=str(error))
            services.publisher(revision).reply(comment, reply)
            return None


def _obey(services: Services, revision: Revision, call: Call, comment: int, login: str, is_open: bool) -> Plan | None:
    publisher = services.publisher(revision)
    answer = find_command(call.name).handle(call, services.sources(revision).trusted_project)
    if isinstance(answer, str):
        services.client.react(comment, "+1")
        publisher.reply(comment, answer)
        return None
    if answer.action == "apply":
        raise CommandError("This workflow has no `apply` job. `trtbot init --force` writes one that has.")
    if not is_open:
        raise CommandError("This pull request is closed. Reopen it first.")
    request = answer.model_copy(update={"asked_by": login, "text": call.text[:200], "comment": comment})
    previous = publisher.stored_state()
    # Only a run that was allowed to build a commit leaves a state on it.
    require_right_commit(request, revision, approved=previous is not None)
    plan = _plan(services, revision, request, previous)
    services.client.react(comment, "eyes")
    return plan


def _apply(
    services: Services, revision: Revision, pull: PullRequest, call: Call, comment: int, login: str, default_branch: str
) -> None:
    from trtbot.github.stages.apply import apply_fixes

    request = find_command(call.name).handle(call, services.sources(revision).trusted_project)
    if isinstance(request, str) or request.action != "apply":
        raise CommandError("Send that command in a comment that does not mention the one that applies fixes.")
    if pull.state != "open":
        raise CommandError("This pull request is closed. Reopen it first.")
    reply = apply_fixes(services, revision, pull, request.model_copy(update={"asked_by": login}), default_branch)
    services.client.react(comment, "+1")
    services.publisher(revision).reply(comment, reply)


def _plan(services: Services, revision: Revision, request: CommandRequest, previous: CommitState | None) -> Plan | None:
    sources, publisher = services.sources(revision), services.publisher(revision)
    inventory = take_inventory(sources, sees_exports=services.single_job)
    if request.action == "upgrade":
        state = CommitState(rows=rows_named(request.names, inventory.possible, inventory.possible))
    else:
        previous = previous or publisher.blank_state()
        required = inventory.required
        if revision.since and not revision.is_proposal:  # or a push that changes no model would turn the branch green
            keys = {row.key for row in (*required, *still_open(publisher.state_before_push(), inventory.possible))}
            required = [row for row in inventory.possible if row.key in keys]
        base = revision.trusted if revision.is_proposal else None
        state = next_attempt(required, inventory.possible, previous, request, sources.config, base)
        state.pull_request, state.planned_at = revision.pull_request, time.time()
        if revision.branch and not revision.is_proposal and may_affect_pull_requests(sources, required):
            recall_outdated_checks(services, revision.branch)
    github = sources.config.github
    state.callouts = remarks.callouts(sources, {row.model for row in state.rows})
    state.notes = [*inventory.notes, *remarks.notes(sources)]
    state.run_url, state.downloads = services.job.run_url, "models" in github.upload
    bare = state.map_results(lambda result: None)  # the check runs have them, and a job's output is small
    plan = Plan(
        id=secrets.token_hex(8), revision=revision, request=request, state=bare, wait_for_runner=github.wait_for_runner
    )
    if not services.single_job and not revision.scheduled and request.action != "upgrade":  # those judge a whole target
        assign_shards(plan.rows, sources.project)
    if plan.rows and services.single_job and revision.fork:
        _refuse_fork(services, revision, comment=True)
        return None
    if not plan.rows:
        publisher.finish(state, None)
        recall_if_base_moved(services, revision)
        publisher.require_published()
        _log.info("No model has changed.")
        return None
    if services.single_job and len({tuple(sources.project.target(name).runs_on) for name in plan.targets} - {()}) > 1:
        plan.state.callouts.append("All targets ran on one runner, whatever their `runs-on`. Use the fleet workflow.")
    return plan


def _refuse_fork(services: Services, revision: Revision, comment: bool) -> None:
    project = services.sources(revision).trusted_project
    markdown = render_reply("fork", project, commit=revision.commit, single_job=services.single_job)
    services.publisher(revision).decline("Not checked: this comes from a fork", markdown, "action_required", comment)
    services.job.announce("notice", "This pull request comes from a fork, and was not checked. See the summary.")
