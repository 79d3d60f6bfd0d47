"""What a child process inherits. A model is input to native parsers, so no token or secret goes near it."""

import os
from pathlib import Path

import psutil

from trtbot.worker.system.interpreters import inherited_environment

_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def child_environment(checkout: Path) -> dict[str, str]:
    environment = inherited_environment()
    entries = [Path(entry).resolve() for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    if importable := [str(entry) for entry in entries if not _is_untrusted(entry, checkout.resolve())]:
        environment["PYTHONPATH"] = os.pathsep.join(importable)
    return environment | {"ORT_DISABLE_TELEMETRY": "1"}


def machine_memory() -> int:
    """Return the memory that this machine, or this container, has."""
    texts = [Path(path).read_text().strip() for path in _CGROUP_LIMITS if os.access(path, os.R_OK)]
    return min([psutil.virtual_memory().total, *(int(text) for text in texts if text.isdecimal())])


def _is_untrusted(entry: Path, checkout: Path) -> bool:
    # In a workflow, all of the checkout may be a pull request's. In a terminal, its subfolders are the user's own.
    return entry.is_relative_to(checkout) if "GITHUB_EVENT_NAME" in os.environ else entry == checkout
