"""Reads the data files that are part of this package."""

from pathlib import Path
from typing import Any

from trtbot.catalogue.entries import read_data

FOLDER = Path(__file__).parent


def read_shipped(name: str | Path) -> Any:
    return read_data(FOLDER / name)
