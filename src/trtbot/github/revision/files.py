"""A revision's config and files, each taken from the commit that may be trusted for it."""

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from trtbot.config import Config
from trtbot.config.loader import CONFIG_NAMES, parse_config
from trtbot.config.project import Project
from trtbot.errors import UsageError
from trtbot.github.client.actions import ActionsJob
from trtbot.github.revision.trust import config_for_pull_request, on_known_targets, postponed_sections
from trtbot.github.revision.weakened_checks import weakened_checks
from trtbot.github.state.plan import Revision
from trtbot.render.summary.units import listing
from trtbot.sources.discovery import MODEL_SUFFIXES, entries_for
from trtbot.sources.fetch import Fetcher
from trtbot.sources.repository import Repository


class RevisionFiles:
    def __init__(self, job: ActionsJob, repository: Repository, revision: Revision, scratch: Path) -> None:
        self._job = job
        self._repository = repository
        self._scratch = scratch
        self.revision = revision

    @cached_property
    def base_config(self) -> Config:
        where = " on the base branch" if self.revision.is_proposal else ""
        return on_known_targets(self._config_at(self.revision.trusted, where) or Config())

    @cached_property
    def earlier_config(self) -> Config:
        """The config that the change started from. One that cannot be read is the change's to mend."""
        try:
            return (self.revision.since and self._config_at(self.revision.since)) or Config()
        except UsageError:
            return Config()

    @cached_property
    def config(self) -> Config:
        if self._proposed_config is None:
            return self.base_config
        return config_for_pull_request(self.base_config, self._proposed_config, self.earlier_config)

    @property
    def config_before(self) -> Config:
        """What `config` would be without the change."""
        return self.base_config if self.revision.is_proposal else on_known_targets(self.earlier_config)

    @property
    def callouts(self) -> list[str]:
        if self._proposed_config is None:
            return []
        tracked = self._repository.tracked_paths(self.revision.commit)
        entries = (*self.base_config.models, *self.config.models)
        untracked = [entry.path for entry in entries if entry.url or entry.exported_from]
        return weakened_checks(self.base_config, self.config, [*tracked, *untracked])

    @property
    def notes(self) -> list[str]:
        proposed = self._proposed_config
        if not proposed or not (sections := postponed_sections(self.config, proposed, self.earlier_config)):
            return []
        names = listing((f"`{name}`" for name in sections), 10)
        return [f"The changes to {names} take effect after the merge. Until then, the base branch's settings apply."]

    @cached_property
    def changed_paths(self) -> list[str] | None:
        """None if there is nothing to compare with."""
        since = self.revision.since
        return self._repository.changed_paths(since, self.revision.commit) if since else None

    @cached_property
    def tracked_paths(self) -> set[str]:
        """The files in git, those that only the base branch has included."""
        commits = {self.revision.commit, self.revision.trusted}
        return {path for commit in commits for path in self._repository.tracked_paths(commit)}

    @property
    def committed_models(self) -> list[str]:
        """The models that are both in the commit and in `project`."""
        names = (os.fsencode(path).decode(errors="replace") for path in self._models_in(self.revision.commit))
        return [name for name in names if os.path.lexists(self.project.root / name)]

    @property
    def earlier_paths(self) -> set[str]:
        return set(self._repository.tracked_paths(self.revision.since or self.revision.commit))

    @property
    def renamed(self) -> dict[str, str]:
        return self._repository.renames(self.revision.since, self.revision.commit) if self.revision.since else {}

    @cached_property
    def trusted_project(self) -> Project:
        """The base branch's config, templates, signatures and plugins, and nothing of the pull request."""
        folder = self._job.workspace
        if self._repository.checked_out != self.revision.trusted:
            folder = self._scratch / "trusted"
            self._repository.extract(self.revision.trusted, folder, only=_trusted_paths(self.base_config))
        return Project(folder, self.base_config, folder)

    @property
    def templates(self) -> Path:
        return self.trusted_project.trusted_root / self.base_config.templates

    @cached_property
    def project(self) -> Project:
        """The models to check. The job's checkout is used if it holds them, since exported ones are only there."""
        folder = self._job.workspace
        if not self._is_checked_out() or self._checkout_lacks_models():
            self._repository.extract(self.revision.commit, folder := self._scratch / "models")
        return Project(folder, self.config, self.trusted_project.trusted_root)

    @cached_property
    def base_project(self) -> Project:
        """The base branch's own models."""
        self._repository.extract(self.revision.trusted, folder := self._scratch / "base")
        return Project(folder, self.base_config, self.trusted_project.trusted_root)

    @cached_property
    def fetcher(self) -> Fetcher:
        return Fetcher(self.base_config.limits, self._job.remote, write_cache=not self.revision.fork)

    @cached_property
    def _proposed_config(self) -> Config | None:
        """The pull request's own config, if it touches the file."""
        if not self.revision.is_proposal or not set(CONFIG_NAMES) & set(self.changed_paths or ()):
            return None
        return self._config_at(self.revision.commit) or Config()

    def _config_at(self, commit: str, where: str = "") -> Config | None:
        files = {name: text for name in CONFIG_NAMES if (text := self._repository.read(commit, name)) is not None}
        if len(files) > 1:
            raise UsageError(f"There are both {' and '.join(files)}{where}. Keep one of them.")
        return next((parse_config(text, name + where) for name, text in files.items()), None)

    def _models_in(self, commit: str) -> list[str]:
        paths = (path for path in self._repository.tracked_paths(commit) if path.lower().endswith(MODEL_SUFFIXES))
        return list(entries_for(self.config, paths))

    def _checkout_lacks_models(self) -> bool:
        """A model that a sparse checkout leaves out would not be found, and so would never fail."""
        models = self._models_in(self._repository.checked_out or self.revision.commit)
        return not all(os.path.lexists(self._job.workspace / name) for name in models)

    def _is_checked_out(self) -> bool:
        checked_out = self._repository.checked_out
        if checked_out and checked_out == self._job.sha and self._job.event_name == "pull_request":
            # By default, actions/checkout takes GitHub's trial merge of the pull request.
            return self.revision.commit in (checked_out, *self._repository.parents(checked_out)[1:])
        return checked_out == self.revision.commit


def libraries_of(config: Config) -> list[str]:
    of_targets = (plugin for target in config.targets.values() for plugin in target.plugins)
    return [*config.plugins, *config.onnxruntime_libraries, *of_targets]


def _trusted_paths(config: Config) -> Sequence[str]:
    # A library's whole folder, since it may be a link to, or depend on, its neighbours.
    folders = (str(PurePosixPath(library).parent) for library in libraries_of(config))
    paths = (config.templates, config.history.folder, *config.signatures, *folders)
    return [path for path in paths if path and not PurePosixPath(path).is_absolute()]
