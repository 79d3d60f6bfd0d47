"""Places where models may be that the checkout does not show: DVC pointers, submodules, exports and empty entries.

Each becomes a row that the check job expands, after its own steps have pulled or exported files. If it finds no
model there either, the row fails.
"""

import posixpath
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from trtbot.config import Config
from trtbot.config.patterns import PatternSet, fixed_part, is_glob
from trtbot.github.revision.files import RevisionFiles
from trtbot.model.weights import is_inside
from trtbot.sources.changed import touched_patterns
from trtbot.sources.discovery import DVC_SUFFIX
from trtbot.sources.entries import MODEL_SUFFIXES, Entries


@dataclass
class Unseen:
    places: dict[str, bool] = field(default_factory=dict)  # paths and globs, and whether the change affects each
    notes: list[str] = field(default_factory=list)


def pointed_to_models(sources: RevisionFiles) -> list[str]:
    entries = Entries(sources.config)
    names = (path.removesuffix(DVC_SUFFIX) for path in sources.listing if path.endswith(DVC_SUFFIX))
    return [name for name in names if entries.is_model(name)]


def find_unseen(sources: RevisionFiles, models: Collection[str]) -> Unseen:
    unseen = Unseen()
    _add_empty_entries(unseen, sources, models)
    _add_closed_folders(unseen, sources, models)
    return unseen


def _add_empty_entries(unseen: Unseen, sources: RevisionFiles, models: Collection[str]) -> None:
    empty = [entry.path for entry in Entries(sources.config).unmatched(models) if not entry.exported_from]
    if not empty:
        return
    before = sources.config_before
    earlier_models = (path for path in sources.earlier_paths if path.lower().endswith(MODEL_SUFFIXES))
    was_empty = {entry.path for entry in Entries(before).unmatched(earlier_models)} if before else set()
    # A leading slash is meant as in .gitignore, and then matches nothing.
    homes = {path: fixed_part(path).lstrip("/") for path in empty}
    touched = touched_patterns(filter(None, homes.values()), sources.changed_paths)
    examples = {path: _example_of(path) for path in empty}
    ignored = sources.ignored(list(examples.values()))
    for path in empty:
        is_export = examples[path] in ignored
        is_emptied = before is not None and path not in was_empty and (homes[path] or path in _paths_of(before))
        unseen.places[path] = bool(is_export or is_emptied or homes[path] in touched)
        if not is_export:
            unseen.notes.append(f"The entry `{path}` in trtbot.yml matches no model in git.")


def _add_closed_folders(unseen: Unseen, sources: RevisionFiles, models: Collection[str]) -> None:
    """Submodules, folders in DVC, and links that lead out of the repository or nowhere."""
    entries, changed, root = Entries(sources.config), set(sources.changed_paths), sources.project.root
    closed = {}
    for path, content in sources.listing.items():
        if content.startswith("160000") or (content.startswith("120000") and _leads_away(root, path)):
            closed[path] = path
        elif path.endswith(DVC_SUFFIX):
            closed[path.removesuffix(DVC_SUFFIX)] = path
    folders = [folder for folder in closed if not posixpath.splitext(folder)[1] or closed[folder] == folder]
    holding = PatternSet(folders)
    open_folders = {folders[number] for name in models for number in holding.matching(name)}
    for folder in folders:
        reaching = [entries.all[number].path for number in entries.patterns.reaching(folder)]
        if not reaching or folder in open_folders or closed[folder] not in changed:
            continue
        if named := [path for path in reaching if fixed_part(path)]:
            inner = [path for path in named if holding.matching(fixed_part(path)) == [folders.index(folder)]]
            unseen.places |= dict.fromkeys(inner or [folder], True)
        else:  # most submodules hold no model, so a pattern for the whole repository is no reason to block
            unseen.notes.append(
                f"`{folder}` changed, and was not looked into. If it holds models, list it in `models`."
            )


def _leads_away(root: Path, link: str) -> bool:
    return not posixpath.splitext(link)[1] and not (is_inside(root / link, root) and (root / link).exists())


def _paths_of(config: Config) -> set[str]:
    return {entry.path for entry in config.models}


def _example_of(pattern: str) -> str:
    """Return a path of the kind that the pattern would match."""
    is_file = not is_glob(pattern) and pattern.lower().endswith(MODEL_SUFFIXES)
    return pattern if is_file else posixpath.join(fixed_part(pattern).lstrip("/"), "model.onnx")
