"""Chooses the rows that an attempt runs, from what the commit needs, what is known already and what was asked."""

from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import get_args

from trtbot.config import BuilderSettings, Config
from trtbot.config.builder import command_name
from trtbot.config.patterns import PatternSet, matches
from trtbot.config.targets import LOCAL_TARGET
from trtbot.errors import did_you_mean
from trtbot.github.commands.base import CommandError
from trtbot.github.state.commit_state import CommitState, JobState
from trtbot.github.state.plan import CommandRequest
from trtbot.results import Precision
from trtbot.sources.entries import Entries, entries_for


def next_attempt(
    required: Sequence[JobState],
    possible: Sequence[JobState],
    previous: CommitState | None,
    request: CommandRequest,
    config: Config,
    base: str | None = None,
) -> CommitState:
    """Return the state that an attempt starts with. Its own rows carry its number, and wait.

    `required` are the rows of the changed models, which make the verdict. `possible` are those of all models.
    """
    attempt = previous.attempt + 1 if previous else 1
    required = [*required, *_out_of_sight(previous, possible, config)] if previous else required
    if previous is None or request.is_full_run or previous.base != base or not _fits(previous, required):
        previous = CommitState(base=base, first_attempt=attempt)
    required = [known for row in required for known in _expanded(row, previous)]
    known = {row.key for row in previous.verdict_rows}
    chosen = [row for row in required if row.key not in known]
    if not request.is_full_run:
        chosen += _requested(required, possible, previous, request, config)
    fresh = (row.model_copy(update={"attempt": attempt}) for row in chosen)
    rows = {(row.key, row.experiment): row for row in (*previous.rows, *fresh)}
    fields = {"attempt": attempt, "asked_by": request.asked_by, "request": request.text, "rows": list(rows.values())}
    return previous.model_copy(update=fields)


def still_open(earlier: CommitState | None, possible: Sequence[JobState]) -> list[JobState]:
    """Return the rows that a push inherits: those not settled on the commit before, or all if it has no verdict."""
    if earlier is None:
        return list(possible)
    open_rows = earlier.unsettled
    keys = {row.key for row in open_rows}
    return [
        row
        for row in possible
        if row.key in keys or (row.exported and any(matches(row.model, known.model) for known in open_rows))
    ]


def _out_of_sight(previous: CommitState, possible: Sequence[JobState], config: Config) -> list[JobState]:
    """Return the rows of exported models that an earlier attempt had and this checkout lacks. They must not vanish."""
    seen, entries = {row.model for row in possible}, Entries(config)
    expandable = PatternSet(row.model for row in possible if row.exported)
    return [
        JobState(model=row.model, target=row.target, precision=row.precision, exported=True, outside_git=True)
        for row in previous.verdict_rows
        if row.outside_git
        and row.model not in seen
        and not expandable.matching(row.model)
        and entries.is_model(row.model)
        and row.target in (config.targets or [LOCAL_TARGET])
    ]


def rows_named(names: Sequence[str], usual: Sequence[JobState], possible: Sequence[JobState]) -> list[JobState]:
    """Return the rows on the named targets: those of the named models or, if there are none, the usual ones."""
    targets, models = _resolve_names(names, [*usual, *possible])
    pool = [row for row in (*usual, *possible) if row.model in models] if models else usual
    if not (rows := [row for row in pool if row.target in (targets or [row.target])]):
        raise CommandError("There is nothing to build for that. To try a model that has not changed, name it.")
    return rows


def _resolve_names(names: Sequence[str], rows: Sequence[JobState]) -> tuple[set[str], set[str]]:
    """Return the targets and the models that these words mean."""
    all_targets, all_models = {row.target for row in rows}, {row.model for row in rows}
    targets: set[str] = set()
    models: set[str] = set()
    for name in names:
        spellings = [name.lower().removeprefix("./"), name.lower().rstrip(".!")]
        if found := {target for target in all_targets if target.lower() in spellings}:
            targets |= found
        elif found := {model for model in all_models if any(_names(word, model) for word in spellings)}:
            models |= found
        else:
            stems = (PurePosixPath(model).stem for model in all_models)
            hint = did_you_mean(name, [*get_args(Precision), *all_targets, *all_models, *stems])
            raise CommandError(f"`{name}` is not a precision, a target or a model here.{hint}")
    return targets, models


def _names(word: str, model: str) -> bool:
    path = PurePosixPath(model.lower())
    return word in (str(path), path.name, path.stem) or matches(word, str(path)) or matches(word, path.name)


def _fits(previous: CommitState, required: Sequence[JobState]) -> bool:
    """The base branch's config may have lost a target or a model since, whose rows must not linger."""
    keys = {known.key for row in required for known in _expanded(row, previous)}
    return all(row.key in keys for row in previous.verdict_rows)


def _expanded(row: JobState, previous: CommitState) -> list[JobState]:
    """Replace an exported entry with the files that it turned out to match."""
    if not row.exported:
        return [row]
    same_job = (known for known in previous.verdict_rows if known.key[1:] == row.key[1:] and not known.exported)
    files = [known.model for known in same_job if matches(row.model, known.model)]
    return [row.model_copy(update={"model": name, "exported": False}) for name in files] or [row]


def _requested(
    required: Sequence[JobState],
    possible: Sequence[JobState],
    previous: CommitState,
    request: CommandRequest,
    config: Config,
) -> list[JobState]:
    pool = rows_named(request.names, required, possible)
    rows = [
        row.model_copy(update={"precision": name}) for row in pool for name in request.precisions or [row.precision]
    ]
    if request.action != "check" and previous.rows:
        failed = {row.key for row in previous.rows if row.result and row.result.status == "failed"}
        if not (rows := [row for row in rows if row.key in failed]):
            raise CommandError(f"Nothing there has failed, so there is nothing to {request.action}.")
    verdict_keys = {row.key for row in required}
    return [_as_experiment_if_new(row, verdict_keys, request, config) for row in rows]


def _as_experiment_if_new(
    row: JobState, verdict_keys: Collection[object], request: CommandRequest, config: Config
) -> JobState:
    entry = entries_for(config, [row.model]).get(row.model)
    configured = (entry.builder if entry else BuilderSettings()).model_dump()
    changed = {name: value for name, value in request.builder.items() if value != configured[name]}
    if row.key in verdict_keys and not changed:
        return row
    settings = (f"{command_name(name)}={value}" for name, value in sorted(changed.items()))
    return row.model_copy(update={"experiment": " ".join(settings)})
