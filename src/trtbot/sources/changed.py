"""Tells which models a change touches: their file, external weights, samples or config entry."""

import os
from collections.abc import Collection, Sequence

from trtbot.config import Config
from trtbot.config.loader import parse_config
from trtbot.config.patterns import matches
from trtbot.config.project import Project
from trtbot.errors import RunnerError, UsageError
from trtbot.git import ask_git, git, split_paths
from trtbot.sources.discovery import DVC_SUFFIX, FoundModel, entries_for, entry_for
from trtbot.sources.files import patterns_of, weights_of


def changed_models(
    project: Project, models: Sequence[FoundModel], changed_paths: Collection[str], base_config: Config | None
) -> list[FoundModel]:
    """`changed_paths` are relative to the project's root. `base_config` is None where there was none."""
    changed, base = set(changed_paths), base_config or Config()
    listed_before = entries_for(base, [model.name for model in models])

    def has_changed(model: FoundModel) -> bool:
        before, now = (entry.model_dump(exclude={"path"}) for entry in (entry_for(base, model.name), model.entry))
        patterns = [*patterns_of(model.entry), *model.entry.exported_from]
        return (
            before != now
            or (base != project.config and model.name not in listed_before)
            or any(matches(pattern, path) for pattern in patterns for path in changed)
            or any(name in changed or name + DVC_SUFFIX in changed for name in _files_of(project, model))
        )

    return [model for model in models if has_changed(model)]


def changed_since(project: Project, models: Sequence[FoundModel], ref: str) -> list[FoundModel]:
    """Compare the working tree, new files included, with where it branched from `ref`."""
    commit = ask_git(project.root, "merge-base", "--end-of-options", ref, "HEAD")
    if commit is None:
        raise UsageError(
            f"Cannot compare with '{ref}': this is not a git repository, or it has no such commit in common with HEAD. "
            "It needs git, and in a shallow clone more history."
        )
    changed = git(project.root, "diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--")
    paths = split_paths(changed + git(project.root, "ls-files", "--others", "--exclude-standard", "-z"))
    return changed_models(project, models, paths, _config_at(project, commit))


def _files_of(project: Project, model: FoundModel) -> set[str]:
    """Return the model's file and weights, both as named and as their links resolve."""
    root = project.root.resolve()
    names = {model.name, *(os.path.relpath(file, project.root) for file in weights_of(model))}
    return names | {os.path.relpath(os.path.realpath(root / name), root) for name in names if "\0" not in name}


def _config_at(project: Project, commit: str) -> Config | None:
    if project.config_path is None or not project.config_path.absolute().is_relative_to(project.root):
        return project.config
    name = project.config_path.absolute().relative_to(project.root).as_posix()
    try:
        return parse_config(git(project.root, "show", f"{commit}:./{name}"), name)
    except (RunnerError, UsageError):
        return None  # the change may be the one that adds or mends it
