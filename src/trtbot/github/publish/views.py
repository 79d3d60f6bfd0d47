"""A commit's state as a comment, a step summary and a check run's output."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trtbot.github.state.commit_state import CommitState, store
from trtbot.github.state.plan import Revision
from trtbot.render.formats.comment import CommentContext, Experiment, headline, render_comment
from trtbot.render.formats.escape import shorten
from trtbot.results import Report
from trtbot.trial.excuses import needless_excuses

_LARGEST_COMMENT = 59_800  # leaves room for the marker
_LARGEST_STEP_SUMMARY = 900_000
_TWIN = "The check stays red, since this commit is also the head of pull request {}, which has not passed."


@dataclass(frozen=True)
class View:
    state: CommitState
    revision: Revision
    templates: Path | None = None
    investigating: bool = False
    interrupted: bool = False
    blocked_twins: Sequence[int] = ()  # other pull requests with this head, which share its check

    @property
    def is_empty(self) -> bool:
        return not self.state.rows and not self.state.callouts

    @property
    def conclusion(self) -> str:
        if self.blocked_twins:
            return "failure"
        return "cancelled" if self.interrupted and self.state.conclusion == "failure" else self.state.conclusion

    @property
    def report(self) -> Report:
        results = [row.result for row in self.state.verdict_rows if row.result]
        pending = dict.fromkeys(row.target for row in self.state.experiments if not row.result)
        notes = [*(f"Waiting for `{target}` to run an experiment." for target in pending), *self.state.notes]
        return Report(results=results, notes=notes, interrupted=self.interrupted)

    def comment(self) -> str:
        return render_comment(self.report, self._context, self.templates, _LARGEST_COMMENT)

    def step_summary(self) -> str:
        return render_comment(self.report, self._context, self.templates, _LARGEST_STEP_SUMMARY)

    def check_output(self) -> dict[str, Any]:
        title = shorten(headline(self.report, self._context), 255)
        title = (
            f"Blocked in pull request {self.blocked_twins[0]}, which has this commit too"
            if self.blocked_twins
            else title
        )
        return {"title": title, "summary": self.comment(), "text": store(self.state)}

    @property
    def _context(self) -> CommentContext:
        state = self.state
        callouts = [callout.partition("\n") for callout in state.callouts]
        return CommentContext(
            commit=self.revision.commit,
            waiting=[row.key for row in state.waiting],
            blocking={row.key for row in state.verdict_rows if row.blocks} if self.revision.is_proposal else None,
            experiments=[Experiment(row.result, row.experiment or "") for row in state.experiments if row.result],
            attempt=state.attempt,
            asked_by=state.asked_by,
            request=state.request,
            callouts=[
                *(line for line, _, _ in callouts),
                *needless_excuses(state.results),
                *map(_TWIN.format, self.blocked_twins),
            ],
            quotes=[quote for _, _, quote in callouts if quote],
            investigating=self.investigating,
            run_url=state.run_url,
            downloads=state.downloads,
        )
