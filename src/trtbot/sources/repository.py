"""The repository's commits, read through a scratch clone so that the job's checkout is never changed."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from trtbot.errors import RunnerError, UsageError
from trtbot.git import GitUnreachableError, ask_git, git, head_commit, origin_url, split_paths
from trtbot.scratch import scratch_folder
from trtbot.sources.remote import Remote

# Most pull requests branched off recently. The second depth is git's own word for "all of it".
_HISTORY_DEPTHS = (200, 2**31 - 1)
_LONGEST_COMMAND = 3600  # seconds; writing out a commit may mean downloading every model in it
_SSH_URL = re.compile(r"ssh://|[\w.-]+@")


class Repository:
    """Borrows the checkout's objects if there is one, and fetches only the commits and files that are still missing."""

    def __init__(self, server: Remote, workspace: Path, folder: Path, is_checkout_fresh: bool = True) -> None:
        self._outages: dict[str, GitUnreachableError] = {}  # by remote, so that each is waited for only once
        self._listings: dict[str, dict[str, str]] = {}
        self._present: set[str] = set()
        self._folder = folder
        self.environment = _git_environment(server, workspace)
        has_checkout = (workspace / ".git").exists()
        self.checked_out = head_commit(workspace, self.environment) if has_checkout and is_checkout_fresh else None
        urls = _remote_urls(server, origin_url(workspace, self.environment) if has_checkout else None)
        self.url = urls[0]
        self._remotes = [f"remote-{number}" for number in range(len(urls))]
        folder.mkdir(parents=True)
        self._git("init", "--quiet", "--bare", "--template=")
        for remote, url in zip(self._remotes, urls, strict=True):
            self._git("remote", "add", remote, url)
            self._git("config", f"remote.{remote}.promisor", "true")  # before 2.28, `--filter` needs this
        if has_checkout:
            self._borrow_objects(workspace)

    def fetch(self, commit: str) -> None:
        if commit not in self._present and not self._has(commit):
            self._fetch(commit, depth=1)
        self._present.add(commit)

    def branch_tip(self, branch: str) -> str | None:
        ref = f"refs/heads/{branch}"
        try:
            words = self._ask_a_remote("ls-remote", "--exit-code", after=[ref]).decode().split()
        except GitUnreachableError:
            raise
        except RunnerError:
            return None
        return words[words.index(ref) - 1] if ref in words else None  # it lists any name that ends like this

    def merge_base(self, base: str, head: str) -> str:
        """Return where `head` branched off. Failing that, `base`, against which too much counts as changed."""
        found = self._has(base) and self._has(head) and self._try("merge-base", base, head)
        for depth in _HISTORY_DEPTHS:
            if not found and self._can_fetch(base, head, depth=depth):
                found = self._try("merge-base", base, head)
        return found or base

    def exists(self, commit: str) -> bool:
        return self._has(commit) or self._can_fetch(commit, depth=1)

    def merge(self, base: str, head: str, since: str) -> str:
        """Return the tree that merging `head` into `base` gives. `since` is their merge base."""
        for commit in (base, head, since):
            self.fetch(commit)
        if since == base:
            return self.tree_of(head)
        # `merge-tree --write-tree` needs git 2.38, which no JetPack has. This writes out only the files that change.
        with scratch_folder(self._folder) as folder:
            (self._folder / "index").unlink(missing_ok=True)
            self._git("read-tree", base)
            try:
                self._git("merge-recursive", "--theirs", since, "--", base, head, work_tree=folder)
            except RunnerError as error:
                if not self._git("ls-files", "--unmerged", work_tree=folder):
                    raise
                raise UsageError("This pull request conflicts with its base branch. Resolve that first.") from error
            tree = self._git("write-tree", "--missing-ok").decode().strip()
        self._present.add(tree)
        return tree

    def tree_of(self, commit: str) -> str:
        self.fetch(commit)
        self._present.add(tree := self._git("rev-parse", f"{commit}^{{tree}}").decode().strip())
        return tree

    def commit_file(self, parent: str, path: str, content: bytes, message: str) -> str:
        """Return a new commit that changes one file at the root."""
        self.fetch(parent)
        blob = self._git("hash-object", "-w", "--stdin", stdin=content).decode().strip()
        entries = [entry for entry in self._git("ls-tree", "-z", parent).split(b"\0") if entry]
        entries = [entry for entry in entries if entry.partition(b"\t")[2] != path.encode()]
        listing = b"\0".join([*entries, f"100644 blob {blob}\t{path}".encode(), b""])
        tree = self._git("mktree", "-z", "--missing", stdin=listing).decode().strip()
        identity = ("-c", "user.name=trtbot", "-c", "user.email=trtbot@localhost")
        return self._git(*identity, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, tree).decode().strip()

    def push(self, commit: str, branch: str, expected: str) -> None:
        """Move a branch forward from `expected`. It is never forced, so the server refuses it if the branch moves."""
        if self.branch_tip(branch) != expected:
            raise RunnerError(f"The branch is no longer at {expected[:7]}.")
        self._git("push", "--quiet", "--no-verify", self._remotes[-1], f"{commit}:refs/heads/{branch}")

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

    def listing(self, commit: str) -> dict[str, str]:
        """Map each path to its mode, type and id, as in "100644 blob 3f2a..."."""
        if commit not in self._listings:
            self.fetch(commit)
            lines = (line.partition("\t") for line in split_paths(self._git("ls-tree", "-r", "-z", commit)))
            self._listings[commit] = {path: content for content, _, path in lines}
        return self._listings[commit]

    def ignored(self, folder: Path, paths: Sequence[str]) -> set[str]:
        """Return those of the paths that the .gitignore files in this folder leave out."""
        asked = (path for path in paths if self._try("check-ignore", "--no-index", "--", path, work_tree=folder))
        return set(asked)

    def read(self, commit: str, path: str) -> bytes | None:
        self.fetch(commit)
        return self._git("cat-file", "blob", f"{commit}:{path}") if self._git("ls-tree", commit, "--", path) else None

    def parents(self, commit: str) -> list[str]:
        self.fetch(commit)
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

    def _has(self, commit: str) -> bool:
        # Any other way to ask would fetch a missing commit, with all its history.
        return self._try("rev-list", "--missing=allow-any", "--no-walk", commit, "--") == commit

    def _fetch(self, *commits: str, depth: int) -> None:
        self._ask_a_remote("fetch", "--quiet", "--no-tags", "--filter=blob:none", f"--depth={depth}", after=commits)

    def _can_fetch(self, *commits: str, depth: int) -> bool:
        try:
            self._fetch(*commits, depth=depth)
        except GitUnreachableError:
            raise
        except RunnerError:
            return False
        return True

    def _ask_a_remote(self, *arguments: str, after: Sequence[str]) -> bytes:
        """Return the first answer. If there is none, raise the first remote's error."""
        errors: list[RunnerError] = []
        for remote in self._remotes:
            try:
                if remote in self._outages:
                    raise self._outages[remote]
                return self._git(*arguments, remote, *after)
            except RunnerError as error:
                errors.append(error)
                if isinstance(error, GitUnreachableError):
                    self._outages[remote] = error
        raise errors[0]

    def _try(self, *arguments: str, work_tree: Path | None = None) -> str | None:
        try:
            return os.fsdecode(self._git(*arguments, work_tree=work_tree)).strip()
        except GitUnreachableError:
            raise
        except RunnerError:
            return None

    def _git(self, *arguments: str, work_tree: Path | None = None, stdin: bytes = b"") -> bytes:
        folders = {"GIT_DIR": str(self._folder)} | ({"GIT_WORK_TREE": str(work_tree)} if work_tree else {})
        return git(
            work_tree or self._folder,
            *arguments,
            stdin=stdin,
            env={**self.environment, **folders},
            timeout=_LONGEST_COMMAND,
        )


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
