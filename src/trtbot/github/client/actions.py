"""The Actions runner's side of a job: its variables, its files and its log commands."""

import os
import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from trtbot.errors import UsageError
from trtbot.sources.remote import Remote

Level = Literal["notice", "warning", "error"]


@dataclass(frozen=True)
class ActionsJob:
    repository: str
    event_name: str
    event_path: Path
    sha: str
    ref: str
    workspace: Path
    api_url: str
    server_url: str
    run_id: int
    workflow_file: str
    output_path: str | None
    summary_path: str | None
    temporary: Path | None
    outside_container: bool  # only the Action can tell, so False may also mean unknown
    token: str = field(repr=False)
    _messages: list[str] = field(default_factory=list)

    @classmethod
    def from_environment(cls) -> "ActionsJob":
        variables = os.environ
        missing = [name for name in ("REPOSITORY", "EVENT_NAME", "EVENT_PATH") if not variables.get(f"GITHUB_{name}")]
        if missing:
            raise UsageError(
                f"GITHUB_{missing[0]} is not set. `trtbot ci` runs in GitHub Actions; elsewhere, use `trtbot check`."
            )
        api_url = (variables.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
        # The token goes to this server too, so it must not default to github.com for an API that is elsewhere.
        server_url = variables.get("GITHUB_SERVER_URL") or api_url.removesuffix("/api/v3").replace("//api.", "//")
        temporary = variables.get("RUNNER_TEMP")
        return cls(
            repository=variables["GITHUB_REPOSITORY"],
            event_name=variables["GITHUB_EVENT_NAME"],
            event_path=Path(variables["GITHUB_EVENT_PATH"]),
            sha=variables.get("GITHUB_SHA", ""),
            ref=variables.get("GITHUB_REF", ""),
            workspace=Path(variables.get("GITHUB_WORKSPACE") or ".").resolve(),
            api_url=api_url,
            server_url=server_url.rstrip("/"),
            run_id=int(variables.get("GITHUB_RUN_ID") or 0),
            workflow_file=variables.get("GITHUB_WORKFLOW_REF", "trtbot.yml").partition("@")[0].rpartition("/")[2],
            output_path=variables.get("GITHUB_OUTPUT"),
            summary_path=variables.get("GITHUB_STEP_SUMMARY"),
            temporary=Path(temporary) if temporary and Path(temporary).is_dir() else None,
            outside_container=variables.get("TRTBOT_JOB_CONTAINER") == "",
            token=variables.get("GITHUB_TOKEN", ""),
        )

    @property
    def repository_url(self) -> str:
        return f"{self.server_url}/{self.repository}"

    @property
    def remote(self) -> Remote:
        return Remote(self.server_url, self.repository, self.token)

    @property
    def has_fresh_checkout(self) -> bool:
        """A self-hosted runner keeps its workspace, so what is there may be another workflow's leavings."""
        try:  # the runner makes the event's folder as the job starts
            started = min(path.stat().st_mtime_ns for path in (self.event_path, self.event_path.parent))
            return (self.workspace / ".git").stat().st_mtime_ns >= started
        except OSError:
            return False

    @property
    def run_url(self) -> str | None:
        return f"{self.repository_url}/actions/runs/{self.run_id}" if self.run_id else None

    def set_outputs(self, outputs: Mapping[str, str]) -> None:
        for name, value in outputs.items():
            if "\n" in value or "\r" in value:
                raise ValueError(f"A line break in the output {name} would set other outputs.")
            _append(self.output_path, f"{name}={value}\n")

    def add_summary(self, markdown: str) -> None:
        _append(self.summary_path, markdown.rstrip() + "\n\n")

    def announce(self, level: Level, message: str) -> None:
        """Show a message on the run's page. It is written when `guarded_log` ends."""
        escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A").replace("##[", "## [")
        command = f"::{level} title=trtbot::{escaped}"
        if command not in self._messages:
            self._messages.append(command)

    @contextmanager
    def guarded_log(self) -> Iterator[None]:
        """Keep the runner from obeying commands in what is printed, such as a node named `::error::`.

        After an exception the guard stays up, since the traceback is still to come. It ends with the step.
        """
        token = secrets.token_hex(16)
        print(f"::stop-commands::{token}", flush=True)
        yield
        sys.stderr.flush()
        print(f"\n::{token}::", *self._messages, sep="\n", flush=True)


def _append(path: str | None, text: str) -> None:
    if path:
        with Path(path).open("a", encoding="utf-8", errors="replace") as file:
            file.write(text)
