"""The report stage, which publishes what the targets found, and the record stage, which adds it to the history."""

import sys
from collections.abc import Mapping

from trtbot.errors import TrtbotError
from trtbot.github.publish.artifacts import write_reports
from trtbot.github.publish.errors import report_errors_on_pull_request
from trtbot.github.publish.tracking import update_tracking_issue
from trtbot.github.services import Services
from trtbot.github.stages.outdated import recall_if_base_moved
from trtbot.github.state.plan import Plan
from trtbot.github.state.target_report import TargetReport
from trtbot.github.state.update import settle
from trtbot.render.formats.templating import render_template
from trtbot.render.output import render_report, render_upgrade
from trtbot.results import Report
from trtbot.results.gates import RUNNER_AT_FAULT


def report(services: Services, plan: Plan, outcomes: Mapping[str, TargetReport]) -> int:
    """Publish the outcomes, and return the exit status."""
    if plan.request.action == "upgrade":
        return _answer_upgrade(services, plan, outcomes)
    sources, publisher = services.sources(plan.revision), services.publisher(plan.revision)
    interrupted = any(outcome.report.interrupted for outcome in outcomes.values())
    with report_errors_on_pull_request(services, plan.revision, check_run=plan.check_run):
        base_config = sources.config_before if plan.revision.is_proposal else None
        view = publisher.finish(settle(plan, outcomes, sources.config, True, base_config), plan.check_run, interrupted)
        recall_if_base_moved(services, plan.revision)
    if plan.revision.scheduled:
        update_tracking_issue(services.job, publisher, view, outcomes)
    folder = write_reports(view.report, services.out, sources.templates)
    services.job.set_outputs({"report": str(folder), "files-artifact": "trtbot-report"})
    sys.stdout.write(render_report(view.report, "text"))
    if publisher.why_unpublished:
        services.job.announce("error", publisher.why_unpublished)
        return view.state.exit_status or RUNNER_AT_FAULT
    return view.state.exit_status


def record(services: Services, plan: Plan, outcomes: Mapping[str, TargetReport]) -> None:
    """Add a trusted run to the history. That this fails says nothing about the models, so it only warns."""
    if not plan.revision.on_default_branch:
        return
    results = settle(plan, outcomes, services.sources(plan.revision).config, final=False).results
    try:
        if history := services.history(plan.revision):
            history.record(Report(results=results), plan.revision.commit)
    except TrtbotError as error:
        services.job.announce("warning", f"The history was not written. A branch needs `contents: write`. {error}")


def _answer_upgrade(services: Services, plan: Plan, outcomes: Mapping[str, TargetReport]) -> int:
    """Reply for each target. The verdict is left alone, since the pull request itself does not upgrade."""
    publisher, templates = services.publisher(plan.revision), services.sources(plan.revision).templates
    status = 0
    for number, (target, outcome) in enumerate(outcomes.items()):
        heading = render_template(
            "replies/upgrade.md.j2", templates, target=target, request=plan.request, trouble=outcome.trouble
        )
        upgrade = outcome.upgrades.get(target)
        findings = render_upgrade(upgrade, "markdown", templates) if upgrade else ""
        status = max(status, upgrade.exit_status if upgrade else 3)
        publisher.reply(f"{plan.request.comment}.{number}", f"{heading}\n{findings}")
    return status
