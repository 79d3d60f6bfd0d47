"""trtbot's version, and where its own files are: the folders that it ships, and its cache."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

OUT_MARKER = ".trtbot-out"  # keeps the fixed models of an earlier run from being found as the user's own

VERSION = "2.0.0"
PACKAGE_FOLDER = Path(__file__).parent


def shipped_folder(name: Literal["templates", "workflows"]) -> Path:
    """Return a folder that lies inside the package in a wheel, and at the project's root in a checkout."""
    return PACKAGE_FOLDER / name if (PACKAGE_FOLDER / name).is_dir() else PACKAGE_FOLDER.parent.parent / name


def cache_folder() -> Path:
    """Return the root of trtbot's cache, which may not exist yet."""
    override = os.environ.get("TRTBOT_CACHE_DIR")
    return Path(override).expanduser().absolute() if override else platformdirs.user_cache_path("trtbot")
