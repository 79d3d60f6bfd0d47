"""A repository on the stand-in for GitHub, and the jobs that its events start."""

import hashlib
import itertools
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.github_server import SERVERS_GIT, WRITE_TOKEN, GitHubServer
from tests.support.github_state import BOT

NAME = "example/models"
NUMBER = 7


def git(folder, *arguments):
    identity = ["-c", "user.name=trtbot tests", "-c", "user.email=tests@example.invalid"]
    done = subprocess.run(
        [SERVERS_GIT, *identity, "-C", folder, *arguments], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content.target)
        elif content is not None:
            path.write_bytes(as_bytes(content))


def as_bytes(content):
    if isinstance(content, Path):
        return content.read_bytes()
    if isinstance(content, str):
        return content.encode()
    return content if isinstance(content, bytes) else content.SerializeToString()


@dataclass
class Link:
    target: str


@dataclass
class Job:
    """One job of a workflow run, on a runner of its own."""

    folder: Path
    variables: dict

    @property
    def workspace(self):
        return self.folder / "workspace"

    @property
    def out(self):
        return self.folder / "trtbot"

    @property
    def outputs(self):
        return dict(line.split("=", 1) for line in (self.folder / "output").read_text().splitlines())

    @property
    def summary(self):
        return (self.folder / "summary").read_text()


class HostedRepository:
    def __init__(self, folder, described=False):
        self.folder = Path(folder)
        self.server = GitHubServer(self.folder / "hosted", described)
        self.github = self.server.state
        self.bare = self.folder / "hosted" / NAME
        self.clone = self.folder / "clone"
        self._run_ids = itertools.count(1)
        for path, options in ((self.bare, ["--bare"]), (self.clone, [])):
            path.mkdir(parents=True)
            git(path, "init", "--quiet", "--template=", "--initial-branch=main", *options)
        git(self.bare, "config", "uploadpack.allowFilter", "true")
        self.main = self.head = None

    def push_to_main(self, files):
        """Commit these files (text, bytes, a `Path`, an ONNX model, or None to delete one) and return the event."""
        before = self.main or "0" * 40
        self.main = self._commit(self.main, files, "refs/heads/main")
        return self._event(ref="refs/heads/main", before=before, after=self.main)

    def push_to_pull_request(self, files, fork=False, draft=False):
        action = "synchronize" if self.head else "opened"
        self.head = self._commit(self.head or self.main, files, f"refs/pull/{NUMBER}/head")
        if not fork:
            git(self.bare, "branch", "--force", "change", self.head)
        pull = self.github.pulls[NUMBER] = {
            "number": NUMBER,
            "state": "open",
            "draft": draft,
            "head": {"sha": self.head, "ref": "change", "repo": {"full_name": "outsider/models" if fork else NAME}},
            "base": {"sha": self.main, "ref": "main", "repo": {"full_name": NAME}},
        }
        return self._event(action=action, number=NUMBER, pull_request=pull)

    def comment(self, body, login="writer", action="created"):
        comment = self.github.add_comment(body, BOT if login == BOT["login"] else {"login": login, "type": "User"})
        return self._event(action=action, comment=comment, issue={"number": NUMBER, "pull_request": {"url": ""}})

    def in_lfs(self, content):
        """Store a file in Git LFS and return its pointer."""
        content = as_bytes(content)
        oid = hashlib.sha256(content).hexdigest()
        self.server.lfs_objects[oid] = content
        return f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(content)}\n"

    def job(self, event_name, event, token=WRITE_TOKEN, checkout=None):
        """Prepare a job. Its workspace is empty, or holds the commit `checkout` as actions/checkout leaves it."""
        run_id = next(self._run_ids)
        job = Job(self.folder / f"job-{run_id}", {})
        write_files(job.folder, {"event.json": json.dumps(event), "output": "", "summary": ""})
        job.workspace.mkdir()
        if checkout:
            git(job.workspace, "init", "--quiet", "--template=")
            git(job.workspace, "remote", "add", "origin", f"{self.server.url}/{NAME}")
            git(job.workspace, "fetch", "--quiet", "--depth=1", self.bare.as_uri(), checkout)
            git(job.workspace, "checkout", "--quiet", checkout)
        job.variables = {
            "GITHUB_API_URL": f"{self.server.url}/api/v3",
            "GITHUB_SERVER_URL": self.server.url,
            "GITHUB_REPOSITORY": NAME,
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(job.folder / "event.json"),
            "GITHUB_SHA": checkout or self.main,
            "GITHUB_REF": f"refs/pull/{NUMBER}/merge" if event_name == "pull_request" else "refs/heads/main",
            "GITHUB_RUN_ID": str(run_id),
            "GITHUB_WORKSPACE": str(job.workspace),
            "GITHUB_OUTPUT": str(job.folder / "output"),
            "GITHUB_STEP_SUMMARY": str(job.folder / "summary"),
            "GITHUB_TOKEN": token,
            "RUNNER_TEMP": str(job.folder),
        }
        return job

    def start(self, job, *arguments):
        command = [sys.executable, "-m", "trtbot", "ci", *arguments]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=job.workspace, env=os.environ | job.variables, **streams)

    def run(self, job, *arguments):
        process = self.start(job, *arguments)
        output = process.communicate()[0]
        return subprocess.CompletedProcess(process.args, process.returncode, output)

    @property
    def bot_comments(self):
        return [comment["body"] for comment in self.github.comments if comment["user"] == BOT]

    @property
    def report(self):
        """The sticky comment, of which there must not be two."""
        reports = [body for body in self.bot_comments if body.startswith("<!-- trtbot:report -->")]
        assert len(reports) <= 1
        return reports[0] if reports else None

    @property
    def check_run(self):
        return self.github.check_runs[-1]

    def _commit(self, parent, files, ref):
        if parent:
            git(self.clone, "checkout", "--quiet", "--detach", parent)
        write_files(self.clone, files)
        git(self.clone, "add", "--all", "--force")
        git(self.clone, "commit", "--quiet", "--allow-empty", "--message", "Change")
        git(self.clone, "push", "--quiet", self.bare, f"HEAD:{ref}")
        return git(self.clone, "rev-parse", "HEAD")

    def _event(self, **fields):
        return json.loads(json.dumps({"repository": {"full_name": NAME, "default_branch": "main"}, **fields}))
