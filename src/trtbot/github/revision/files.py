"""A revision's config and files, each taken from the commit that may be trusted for it."""

import os
import shutil
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from trtbot.config import Config
from trtbot.config.loader import CONFIG_NAMES, parse_config
from trtbot.config.project import Project
from trtbot.errors import UsageError
from trtbot.github.client.actions import ActionsJob
from trtbot.github.revision.trust import config_for_pull_request, on_known_targets
from trtbot.github.state.plan import Revision
from trtbot.model.weights import is_inside
from trtbot.sources.discovery import find_models
from trtbot.sources.entries import MODEL_SUFFIXES, entries_for
from trtbot.sources.fetch import Fetcher
from trtbot.sources.files import companions_of
from trtbot.sources.repository import Repository


class RevisionFiles:
    def __init__(self, job: ActionsJob, repository: Repository, revision: Revision, scratch: Path) -> None:
        self._job = job
        self._repository = repository
        self._scratch = scratch
        self.revision = revision
        self.base_config_error = ""

    @cached_property
    def tree(self) -> str:
        """What is checked: the commit, or for a proposal its merge with the base."""
        revision = self.revision
        if revision.is_proposal and revision.since and not revision.merge_commit:
            return self._repository.merge(revision.trusted, revision.commit, revision.since)
        return self._repository.tree_of(revision.merge_commit or revision.commit)

    @cached_property
    def base_config(self) -> Config:
        """The trusted settings."""
        try:
            where = " on the base branch" if self.revision.is_proposal else ""
            return on_known_targets(self._config_at(self.revision.trusted, where) or Config())
        except UsageError as error:
            if self.proposed_config is None:
                raise
            self.base_config_error = str(error)
            # This change mends the config. Its author can edit the workflow too, unless it comes from a fork.
            return Config() if self.revision.fork else on_known_targets(self.proposed_config)

    @cached_property
    def config(self) -> Config:
        if self.proposed_config is None:
            return self.base_config
        return config_for_pull_request(self.base_config, self.proposed_config)

    @cached_property
    def config_before(self) -> Config | None:
        """What `config` would be without the change. None if there is no such commit, or its config is broken."""
        try:
            return on_known_targets(self._config_at(self._before) or Config()) if self._before else None
        except UsageError:
            return None

    @cached_property
    def proposed_config(self) -> Config | None:
        """The merge's own config, if a proposal touches the file."""
        if not self.revision.is_proposal or not set(CONFIG_NAMES) & set(self.changed_paths):
            return None
        return self._config_at(self.tree) or Config()

    @cached_property
    def changed_paths(self) -> list[str]:
        return self._repository.changed_paths(self._before, self.tree) if self._before else []

    @property
    def listing(self) -> dict[str, str]:
        """The files in git, each with its mode, type and id."""
        return self._repository.listing(self.tree)

    @property
    def earlier_paths(self) -> Collection[str]:
        return self._repository.listing(self._before or self.tree)

    @property
    def committed_models(self) -> list[str]:
        names = (os.fsencode(path).decode(errors="replace") for path in self._models_in_git())
        return [name for name in names if os.path.lexists(self.project.root / name)]

    @property
    def renamed(self) -> dict[str, str]:
        return self._repository.renames(self._before, self.tree) if self._before else {}

    def ignored(self, paths: Sequence[str]) -> set[str]:
        return self._repository.ignored(self.project.root, paths)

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
        checked_out = self._repository.checked_out
        if not checked_out or self._repository.tree_of(checked_out) != self.tree or self._checkout_lacks_models():
            self._repository.extract(self.tree, folder := self._scratch / "models")
            if checked_out and self.revision.commit in (checked_out, *self._repository.parents(checked_out)[1:]):
                self._copy_exports(folder)
        return Project(folder, self.config, self.trusted_project.trusted_root)

    @cached_property
    def base_project(self) -> Project:
        """The base branch's own models."""
        self._repository.extract(self.revision.trusted, folder := self._scratch / "base")
        return Project(folder, self.base_config, self.trusted_project.trusted_root)

    @cached_property
    def fetcher(self) -> Fetcher:
        return Fetcher(self.base_config.limits, self._job.remote, write_cache=not self.revision.fork)

    @property
    def _before(self) -> str | None:
        return self.revision.trusted if self.revision.is_proposal else self.revision.since

    def _config_at(self, commit: str, where: str = "") -> Config | None:
        files = {name: text for name in CONFIG_NAMES if (text := self._repository.read(commit, name)) is not None}
        if len(files) > 1:
            raise UsageError(f"There are both {' and '.join(files)}{where}. Keep one of them.")
        return next((parse_config(text, name + where) for name, text in files.items()), None)

    def _models_in_git(self) -> list[str]:
        return list(entries_for(self.config, (path for path in self.listing if path.lower().endswith(MODEL_SUFFIXES))))

    def _checkout_lacks_models(self) -> bool:
        """A model that a sparse checkout leaves out would not be found, and so would never fail."""
        return not all(os.path.lexists(self._job.workspace / name) for name in self._models_in_git())

    def _copy_exports(self, folder: Path) -> None:
        """Add the files that an earlier step exported or pulled into a checkout of the pull request's head."""
        workspace = self._job.workspace
        in_checkout = self._repository.listing(self._repository.checked_out or self.tree)
        for model in find_models(Project(workspace, self.config, workspace)):
            for file in (model.path, *companions_of(workspace, model)):
                name = os.path.relpath(file, workspace)
                is_new = name not in in_checkout and not os.path.lexists(folder / name) and file.is_file()
                if is_new and is_inside(file, workspace) and is_inside(folder / name, folder):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, folder / name)


def libraries_of(config: Config) -> list[str]:
    of_targets = (plugin for target in config.targets.values() for plugin in target.plugins)
    return [*config.plugins, *config.onnxruntime_libraries, *of_targets]


def _trusted_paths(config: Config) -> Sequence[str]:
    # A library's whole folder, since it may be a link to, or depend on, its neighbours.
    folders = (str(PurePosixPath(library).parent) for library in libraries_of(config))
    paths = (config.templates, config.history.folder, *config.signatures, *folders)
    return [path for path in paths if path and not PurePosixPath(path).is_absolute()]
