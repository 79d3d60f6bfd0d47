"""Notes on the model files in a pull request's "Files changed" tab."""

from typing import Any

from trtbot.github.state.commit_state import CommitState, JobState
from trtbot.render.formats.escape import one_line, shorten

_MOST_IN_ONE_REQUEST = 50


def annotations(state: CommitState) -> list[dict[str, Any]]:
    """Return one annotation for each failing model and cause, those that block first."""
    causes: dict[tuple[str, str], list[JobState]] = {}
    for row in sorted(state.verdict_rows, key=lambda row: not row.blocks):
        if (result := row.result) and result.status == "failed":
            cause = result.diagnoses[0].summary if result.diagnoses else f"Failed at the {result.stage} stage."
            causes.setdefault((row.model, cause), []).append(row)
    return [_annotation(model, cause, rows) for (model, cause), rows in list(causes.items())[:_MOST_IN_ONE_REQUEST]]


def _annotation(model: str, cause: str, rows: list[JobState]) -> dict[str, Any]:
    jobs = ", ".join(f"{row.target} {row.precision}" for row in rows)
    return {
        "path": model,
        "start_line": 1,  # GitHub wants a line, even in a binary file
        "end_line": 1,
        "annotation_level": "failure" if rows[0].blocks else "warning",
        "title": shorten(one_line(f"Fails on {jobs}"), 255),
        "message": shorten(one_line(cause), 2000),
    }
