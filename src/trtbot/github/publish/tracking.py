"""The scheduled workflow's one issue: open while a model is in trouble, or a new release would break one."""

from collections.abc import Mapping

from markupsafe import Markup

from trtbot.github.client.actions import ActionsJob
from trtbot.github.publish.publisher import Publisher
from trtbot.github.publish.views import View
from trtbot.github.state.target_report import TargetReport
from trtbot.render.formats.templating import render_template
from trtbot.render.output import render_upgrade

MARKER = "<!-- trtbot:tracking -->"
_LARGEST_BODY = 64_000


def update_tracking_issue(
    job: ActionsJob, publisher: Publisher, view: View, outcomes: Mapping[str, TargetReport]
) -> None:
    in_trouble = view.conclusion != "success"
    upgrades = {target: found for target, outcome in outcomes.items() if (found := outcome.upgrades.get(target))}
    harmful = any(upgrade.exit_status for upgrade in upgrades.values())
    sections = {name: Markup(render_upgrade(found, "markdown", view.templates)) for name, found in upgrades.items()}
    for details in (sections, {}):
        values = {"report": Markup(view.comment()), "upgrades": upgrades, "details": details}
        body = f"{MARKER}\n{render_template('replies/tracking.md.j2', view.templates, **values)}"
        if len(body.encode()) <= _LARGEST_BODY:
            break
    for section in sections.values():
        job.add_summary(section)
    title = "TensorRT: models need attention" if in_trouble else "TensorRT: a new release is not safe to upgrade to"
    is_cut_short = any(each.missed_upgrade or each.trouble or each.report.interrupted for each in outcomes.values())
    if is_cut_short and not (in_trouble or harmful):
        return  # an outage is no news, so the issue stays as it is
    publisher.keep_issue(MARKER, title, body, is_open=in_trouble or harmful)
