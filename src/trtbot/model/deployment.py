"""The settings that a team builds a model with in production, as read from its own files."""

from typing import Any, NamedTuple

from trtbot.results import Precision, Record

Sizes = tuple[int, int, int]


class Place(NamedTuple):
    file: str
    line: int = 0  # none where the whole file is meant

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


class DeployedPort(Record):
    name: str
    sizes: list[Sizes | None] | None = None  # min, opt and max of each axis; None where the file leaves it open
    dtype: str | None = None


class Deployment(Record):
    source: str
    files: list[str] = []  # every file that was read for it, such as a script that another one includes
    problem: str | None = None  # why the file cannot be used
    precision: Precision | None = None
    profiles: list[list[DeployedPort]] = []
    outputs: list[DeployedPort] = []
    lists_every_input: bool = False
    unlisted_size: int | None = None  # what a dynamic dimension gets if the file does not size it
    batch: Sizes | None = None  # of every input
    first_input: list[int] = []  # its sizes after the batch; any other dynamic dimension is then an error
    is_deepstream: bool = False
    builder: dict[str, Any] = {}
    dla_core: int | None = None
    preprocess: dict[str, Any] = {}
    remarks: list[str] = []  # what is not honoured, and traps
