"""Tells which models a change can affect: by their files, their settings, or what they are built with."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePosixPath
from typing import Any

from trtbot.config import Config, Target
from trtbot.config.loader import parse_config
from trtbot.config.patterns import PatternSet, fixed_part
from trtbot.config.project import Project
from trtbot.config.targets import LOCAL_TARGET
from trtbot.errors import RunnerError, UsageError
from trtbot.git import ask_git, git, split_paths
from trtbot.sources.discovery import DVC_SUFFIX, FoundModel
from trtbot.sources.entries import Entries
from trtbot.sources.files import deployment_files_of, named_files, patterns_of, weights_of

# Everything that is not listed counts, so that a new key selects too much rather than too little.
_LEAVE_VERDICTS_ALONE: dict[str, Any] = {
    **dict.fromkeys(["models", "targets", "templates"], True),
    "limits": {"investigation", "parallel_jobs", "cache_size"},
    "history": {"folder", "branch"},
    "github": {"drafts", "upload", "wait_for_runner", "author"},
}


def changed_models(
    project: Project, models: Sequence[FoundModel], changed_paths: Collection[str], base_config: Config | None
) -> list[FoundModel]:
    """`changed_paths` are relative to the project's root. `base_config` is None where there was none."""
    changed, before = set(changed_paths), Entries(base_config or Config())
    patterns = {model.name: [*patterns_of(model.entry), *model.entry.exported_from] for model in models}
    touched = touched_patterns((each for named in patterns.values() for each in named), changed)
    has_new_entries = before.all != Entries(project.config).all

    def has_changed(model: FoundModel) -> bool:
        then, now = (entry.model_dump(exclude={"path"}) for entry in (before.of(model.name), model.entry))
        return (
            then != now
            or (has_new_entries and not before.is_model(model.name))
            or not touched.isdisjoint(patterns[model.name])
            or not changed.isdisjoint(_paths_behind(project, model, patterns[model.name]))
        )

    return [model for model in models if has_changed(model)]


def changed_targets(config: Config, before: Config, changed_paths: Collection[str]) -> set[str]:
    """Return the targets on which any verdict may now differ, since their settings or libraries have changed."""
    targets = config.targets or {LOCAL_TARGET: Target()}
    shared = [*config.plugins, *config.onnxruntime_libraries, *config.signatures]
    if shared_settings(config) != shared_settings(before) or touched_patterns(shared, changed_paths):
        return set(targets)
    earlier = before.targets or {LOCAL_TARGET: Target()}
    return {
        name
        for name, target in targets.items()
        if target != earlier.get(name) or touched_patterns(target.plugins, changed_paths)
    }


def shared_settings(config: Config) -> dict[str, Any]:
    """Return the settings, beside a model's entry and its target, that can change a verdict."""
    return config.model_dump(mode="json", exclude=_LEAVE_VERDICTS_ALONE)


def touched_patterns(patterns: Iterable[str], changed_paths: Collection[str]) -> set[str]:
    if not (distinct := list(set(patterns))):
        return set()
    together = PatternSet(distinct)
    return {distinct[number] for path in changed_paths for number in together.matching(path)}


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
    before = _config_at(project, commit)
    if changed_targets(project.config, before or Config(), paths):
        return list(models)
    tracked = set(split_paths(git(project.root, "ls-files", "-z")))
    changed_names = {model.name for model in changed_models(project, models, paths, before)}
    return [model for model in models if model.name in changed_names or may_change_unseen(model, tracked)]


def may_change_unseen(model: FoundModel, tracked: Collection[str]) -> bool:
    """Nothing tells when a file outside git has changed, unless it has a pointer or the config gives its origin."""
    is_known = model.entry.url or model.entry.exported_from or model.name in tracked
    return not is_known and not any(name + DVC_SUFFIX in tracked for name in with_parents(model.name))


def with_parents(name: str) -> list[str]:
    return [name, *map(str, PurePosixPath(name).parents)]


def _paths_behind(project: Project, model: FoundModel, patterns: Iterable[str]) -> set[str]:
    """Return what git may have in place of a model's files: they, a DVC pointer, a submodule or a linked folder."""
    root = project.root.resolve()
    names = {model.name, *(os.path.relpath(file, project.root) for file in weights_of(model))}
    names |= {*map(fixed_part, patterns), *deployment_files_of(project.root, model)}
    names |= {os.path.relpath(os.path.realpath(root / name), root) for name in names if "\0" not in name}
    names |= {os.path.relpath(os.path.realpath(file), root) for file in named_files(project.root, model.entry)}
    return {each + suffix for name in names for each in with_parents(name) for suffix in ("", DVC_SUFFIX)}


def _config_at(project: Project, commit: str) -> Config | None:
    if project.config_path is None or not project.config_path.absolute().is_relative_to(project.root):
        return project.config
    name = project.config_path.absolute().relative_to(project.root).as_posix()
    try:
        return parse_config(git(project.root, "show", f"{commit}:./{name}"), name)
    except (RunnerError, UsageError):
        return None  # the change may be the one that adds or mends it
