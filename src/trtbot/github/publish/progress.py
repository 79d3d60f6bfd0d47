"""Shows the first verdicts while slow jobs still run, in a job that may write. A run makes only a few updates."""

import time

from trtbot.github.services import Services
from trtbot.github.state.plan import Plan
from trtbot.github.state.target_report import TargetReport
from trtbot.github.state.update import settle

_PAUSES_SECONDS = (0.0, 60.0, 600.0)


class Progress:
    def __init__(self, services: Services, plan: Plan) -> None:
        self._services = services
        self._plan = plan
        self._pauses = list(_PAUSES_SECONDS)
        self._shown_at = time.monotonic()
        self._rows_left = len(plan.rows)

    def show(self, outcome: TargetReport) -> None:
        results = [*outcome.report.results, *outcome.experiments]
        was_complete, self._rows_left = not self._rows_left, max(0, len(self._plan.rows) - len(results))
        if self._rows_left:
            if self._pauses and time.monotonic() - self._shown_at >= self._pauses[0]:
                del self._pauses[0]
                self._publish(outcome, investigating=False)
        elif not was_complete and any(result.unexpected_failure for result in results):  # or else the report is next
            self._publish(outcome, investigating=True)

    def _publish(self, outcome: TargetReport, investigating: bool) -> None:
        plan, sources = self._plan, self._services.sources(self._plan.revision)
        base_config = sources.config_before if plan.revision.is_proposal else None
        state = settle(plan, dict.fromkeys(plan.targets, outcome), sources.config, False, base_config)
        self._services.publisher(plan.revision).show_progress(state, investigating)
        self._shown_at = time.monotonic()
