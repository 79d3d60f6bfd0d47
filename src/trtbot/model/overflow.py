"""What a simulation of FP16's range found."""

from trtbot.results import Record


class Overflow(Record):
    """Values beyond FP16's range that change a model's outputs."""

    tensor: str  # the first that matters
    peak: float  # its largest magnitude
    inputs: str  # the label of the feed
    nodes: list[str]  # those that make or read such values, in the graph's order
    effect: str  # what becomes of an output


class Simulation(Record):
    overflow: Overflow | None = None
