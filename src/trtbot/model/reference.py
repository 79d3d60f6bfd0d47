"""What ONNX Runtime computes for a model: the truth that an engine is held to."""

from pathlib import Path

from trtbot.results import Record


class ReferenceRun(Record):
    """One feed's files, by name: the outputs, and the scores behind any output of indices."""

    outputs: dict[str, str] = {}
    jittered: dict[str, str] = {}  # the same with weights and inputs disturbed; empty if that was not run
    error: str | None = None


class Reference(Record):
    runs: dict[str, ReferenceRun] = {}  # by feed label
    error: str | None = None  # ONNX Runtime cannot load the model at all
    is_random: bool = False
    folder: Path = Path()  # holds the runs' files

    @property
    def refused_feeds(self) -> dict[str, str]:
        return {label: run.error for label, run in self.runs.items() if run.error}

    @property
    def usable_feeds(self) -> set[str]:
        """The labels of the feeds that ONNX Runtime ran."""
        return self.runs.keys() - self.refused_feeds.keys()
