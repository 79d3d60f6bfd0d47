"""A job's ways to GitHub, git and the history, each opened when a stage first needs it."""

import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from trtbot.config.github import ACTIONS_BOT
from trtbot.errors import TrtbotError
from trtbot.github.client.actions import ActionsJob
from trtbot.github.client.api import Api
from trtbot.github.client.endpoints import Client
from trtbot.github.publish.publisher import Publisher
from trtbot.github.revision.files import RevisionFiles
from trtbot.github.state.plan import Revision
from trtbot.history.store.history import History, open_history
from trtbot.sources.repository import Repository


@dataclass
class Services:
    job: ActionsJob
    scratch: Path  # removed at the end
    out: Path  # what the Action uploads and downloads
    single_job: bool
    _sources: RevisionFiles | None = None
    _publisher: Publisher | None = None

    @cached_property
    def client(self) -> Client:
        return Client(Api(self.job.api_url, self.job.token), self.job.repository)

    @cached_property
    def repository(self) -> Repository:
        return Repository(self.job.remote, self.job.workspace, self.scratch / "repository", self.job.has_fresh_checkout)

    def sources(self, revision: Revision) -> RevisionFiles:
        """A run has one revision, so the stages of a single job share its files."""
        if not self._sources:
            self._sources = RevisionFiles(self.job, self.repository, revision, self.scratch)
        return self._sources

    def about(self, revision: Revision) -> "Services":
        """Return services for another revision, which share this job's clone and client."""
        other = Services(self.job, Path(tempfile.mkdtemp(dir=self.scratch)), self.out, self.single_job)
        other.client, other.repository = self.client, self.repository
        return other

    def publisher(self, revision: Revision) -> Publisher:
        if not self._publisher:
            try:
                sources = self.sources(revision)
                author, templates = sources.base_config.github.author, sources.templates
            except TrtbotError:  # that the config cannot be read has to be published too
                author, templates = ACTIONS_BOT, None
            self._publisher = Publisher(self.job, self.client, revision, author, templates)
        return self._publisher

    @property
    def author(self) -> str:
        """The login that trtbot writes as."""
        return self._sources.base_config.github.author if self._sources else ACTIONS_BOT

    def history(self, revision: Revision) -> History | None:
        return open_history(self.sources(revision).trusted_project, self.repository.url, self.repository.environment)
