"""The repository's commits, read through a scratch clone so that the job's checkout is never changed."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from trtbot.errors import RunnerError
from trtbot.git import ask_git, git, head_commit, origin_url, split_paths
from trtbot.sources.remote import Remote

# Most pull requests branched off recently. The second depth is git's own word for "all of it".
_HISTORY_DEPTHS = (200, 2**31 - 1)
_SSH_URL = re.compile(r"ssh://|[\w.-]+@")


class Repository:
    """Borrows the checkout's objects if there is one, and fetches only the commits and files that are still missing."""

    def __init__(self, server: Remote, workspace: Path, folder: Path) -> None:
        self._present: set[str] = set()
        self._folder = folder
        self.environment = _git_environment(server, workspace)
        has_checkout = (workspace / ".git").exists()
        self.checked_out = head_commit(workspace, self.environment) if has_checkout else None
        urls = _remote_urls(server, origin_url(workspace, self.environment) if has_checkout else None)
        self.url = urls[0]
        self._remotes = [f"remote-{number}" for number in range(len(urls))]
        folder.mkdir(parents=True)
        self._git("init", "--quiet", "--bare", "--template=")
        for remote, url in zip(self._remotes, urls, strict=True):
            self._git("remote", "add", remote, url)
        if has_checkout:
            self._borrow_objects(workspace)

    def fetch(self, commit: str) -> None:
        if commit not in self._present and not self._has(commit):
            self._fetch(commit, depth=1)
        self._present.add(commit)

    def branch_tip(self, branch: str) -> str | None:
        ref = f"refs/heads/{branch}"
        for remote in self._remotes:
            words = (self._try("ls-remote", remote, ref) or "").split()  # it lists any name that ends like this
            if ref in words:
                return words[words.index(ref) - 1]
        return None

    def merge_base(self, base: str, head: str) -> str:
        """Return where `head` branched off. Failing that, `base`, against which too much counts as changed."""
        found = self._has(base) and self._has(head) and self._try("merge-base", base, head)
        with suppress(RunnerError):
            for depth in _HISTORY_DEPTHS:
                if not found:
                    self._fetch(base, head, depth=depth)
                    found = self._try("merge-base", base, head)
        return found or base

    def changed_paths(self, old: str, new: str) -> list[str]:
        """A rename counts as both of its paths. Unlike the REST API, git has no pages and no cap of 3,000 files."""
        self.fetch(old)
        self.fetch(new)
        return split_paths(self._git("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))

    def renames(self, old: str, new: str) -> dict[str, str]:
        """Map each file that moved unchanged to where it was."""
        listing = self._git("diff-tree", "-r", "-z", "--name-status", "-M100%", "--diff-filter=R", old, new)
        fields = split_paths(listing)
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def tracked_paths(self, commit: str) -> list[str]:
        self.fetch(commit)
        return split_paths(self._git("ls-tree", "-r", "-z", "--name-only", commit))

    def read(self, commit: str, path: str) -> bytes | None:
        self.fetch(commit)
        return self._git("cat-file", "blob", f"{commit}:{path}") if self._git("ls-tree", commit, "--", path) else None

    def parents(self, commit: str) -> list[str]:
        header = self._git("cat-file", "commit", commit).partition(b"\n\n")[0].decode(errors="replace")
        return [line.split()[1] for line in header.splitlines() if line.startswith("parent ")]

    def extract(self, commit: str, destination: Path, only: Sequence[str] | None = None) -> None:
        """Write a commit's files, or `only` these files and folders, to a new folder. LFS files stay pointers."""
        self.fetch(commit)
        destination.mkdir(parents=True)
        (self._folder / "index").unlink(missing_ok=True)
        if only is None:
            self._git("read-tree", "--reset", "-u", commit, work_tree=destination)
        elif present := [path for path in only if self._try("ls-tree", commit, "--", path)]:
            self._git("checkout", "--quiet", commit, "--", *present, work_tree=destination)

    def _borrow_objects(self, checkout: Path) -> None:
        if not (git_folder := ask_git(checkout, "rev-parse", "--git-common-dir", env=self.environment)):
            return
        objects, shallow = checkout / git_folder / "objects", checkout / git_folder / "shallow"
        (self._folder / "objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
        if shallow.is_file():
            shutil.copy(shallow, self._folder)
        if ask_git(checkout, "config", "remote.origin.promisor", env=self.environment):  # it lacks files too
            for remote in self._remotes:
                self._git("config", f"remote.{remote}.promisor", "true")

    def _has(self, commit: str) -> bool:
        # Any other way to ask would fetch a missing commit, with all its history.
        return self._try("rev-list", "--missing=allow-any", "--no-walk", commit, "--") == commit

    def _fetch(self, *commits: str, depth: int) -> None:
        errors = []
        for remote in self._remotes:
            try:
                self._git("fetch", "--quiet", "--no-tags", "--filter=blob:none", f"--depth={depth}", remote, *commits)
                return
            except RunnerError as error:
                errors.append(error)
        raise errors[0]

    def _try(self, *arguments: str) -> str | None:
        try:
            return self._git(*arguments).decode().strip()
        except RunnerError:
            return None

    def _git(self, *arguments: str, work_tree: Path | None = None) -> bytes:
        folders = {"GIT_DIR": str(self._folder)} | ({"GIT_WORK_TREE": str(work_tree)} if work_tree else {})
        # No timeout, since writing out a commit may mean downloading every model in it.
        return git(self._folder, *arguments, env={**self.environment, **folders}, timeout=None)


def _remote_urls(server: Remote, origin: str | None) -> list[str]:
    """Either may serve no git, or lack a commit, as a mirror can. SSH comes last, since we have a token and no key."""
    urls = dict.fromkeys(filter(None, (origin, server.url)))
    return sorted(urls, key=lambda url: bool(_SSH_URL.match(url)))


def _git_environment(server: Remote, workspace: Path) -> dict[str, str]:
    """Hand git the token in its environment, so that it is neither on disk nor on a command line."""
    settings = {"protocol.version": "2", "gc.auto": "0", "safe.directory": str(workspace)}
    for name, value in server.headers.items():
        settings[f"http.{server.server}/.extraheader"] = f"{name}: {value}"
    # GIT_CONFIG_COUNT would be tidier, but JetPack 5's git is too old for it.
    parameters = " ".join("'" + f"{key}={value}".replace("'", "'\\''") + "'" for key, value in settings.items())
    return {"GIT_CONFIG_PARAMETERS": parameters, "GIT_LFS_SKIP_SMUDGE": "1"}
