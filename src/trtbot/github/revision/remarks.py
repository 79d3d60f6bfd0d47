"""What a reviewer is told about a revision, beside its results."""

from collections.abc import Collection
from pathlib import PurePosixPath

from trtbot.config.loader import CONFIG_NAMES
from trtbot.github.revision.files import RevisionFiles, libraries_of
from trtbot.github.revision.trust import postponed_sections
from trtbot.github.revision.weakened_checks import weakened_checks, weakened_files
from trtbot.render.summary.units import listing
from trtbot.sources.changed import touched_patterns


def callouts(sources: RevisionFiles, models: Collection[str]) -> list[str]:
    """Return what a reviewer must not miss. `models` are the ones that are checked."""
    found = _ignored_configs(sources, models)
    if not sources.revision.is_proposal:
        return found
    if (before := sources.config_before) is None:
        whose = "default settings and this pull request's `models`" if sources.revision.fork else "this pull request's"
        why = f"The base branch's trtbot.yml is not valid, so every model is checked with {whose}."
        return [*found, f"{why}\n{sources.base_config_error}"]
    if sources.proposed_config:
        untracked = [
            entry.path for entry in (*before.models, *sources.config.models) if entry.url or entry.exported_from
        ]
        found += weakened_checks(before, sources.config, [*sources.listing, *untracked])
    return found + weakened_files(sources.config, sources.changed_paths, sources.earlier_paths, sources.listing)


def notes(sources: RevisionFiles) -> list[str]:
    if not sources.revision.is_proposal:
        return []
    config = sources.config
    postponed = postponed_sections(config, sources.proposed_config) if sources.proposed_config else []
    postponed += sorted(touched_patterns([*libraries_of(config), *config.signatures], sources.changed_paths))
    if not postponed:
        return []
    names = listing((f"`{name}`" for name in postponed), 10)
    return [f"The changes to {names} take effect after the merge. Until then, the base branch's settings apply."]


def _ignored_configs(sources: RevisionFiles, models: Collection[str]) -> list[str]:
    folders = {str(folder) for model in models for folder in PurePosixPath(model).parents}
    changed = set(sources.changed_paths)
    return [
        f"`{path}` is not used: on GitHub, only the trtbot.yml at the root counts. Move its settings there."
        for path in sources.listing
        if path.endswith(tuple(f"/{name}" for name in CONFIG_NAMES))
        and (path in changed or path.rpartition("/")[0] in folders)
    ]
