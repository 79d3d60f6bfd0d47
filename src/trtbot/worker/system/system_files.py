"""Reads facts from /proc, /sys and /etc, any of which a container may hide."""

from __future__ import annotations

import re
from pathlib import Path

ROOT = Path("/")


def read(path: str | Path) -> str:
    """Return a file's text, or nothing. A relative path starts at the file system's root."""
    try:
        return (ROOT / path).read_text(errors="replace")
    except OSError:
        return ""


def search(path: str, pattern: str) -> str | None:
    match = re.search(pattern, read(path), re.MULTILINE)
    return match[1] if match else None


def find(pattern: str) -> list[Path]:
    return sorted(ROOT.glob(pattern))


def memory_figure(name: str) -> int | None:
    """Return a line of /proc/meminfo, in bytes."""
    kibibytes = search("proc/meminfo", rf"^{name}:\s+(\d+) kB")
    return int(kibibytes) * 1024 if kibibytes else None
