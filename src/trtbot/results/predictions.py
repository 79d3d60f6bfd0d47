"""What a release that is not at hand is expected to refuse. A prediction never changes a verdict."""

from trtbot.results.base import Record


class Refusal(Record):
    reason: str
    nodes: list[str] = []
    is_ignored: bool = False  # the release builds these nodes, but as if they lacked this form
    since: str | None = None  # the first release that takes these nodes


class Prediction(Record):
    release: str  # such as "JetPack 6.2 (TensorRT 10.3)"
    refusals: list[Refusal] = []
