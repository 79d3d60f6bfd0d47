"""What a simulation of FP16's range found."""

from trtbot.results import Record


class Overflow(Record):
    """Values beyond FP16's range that change a model's outputs."""

    tensor: str  # the first that matters
    peak: float  # its largest magnitude
    inputs: str  # the label of the feed
    nodes: list[str]  # those that make or read such values, in the graph's order
    error: float | None = None  # of that output
    effect: str  # what becomes of an output


class Simulation(Record):
    overflow: Overflow | None = None


CONFIRMED_HEADROOM = 4


class KeptInFp32(Record):
    """What to add to `keep_fp32`, as chosen from the ranges that the model's tensors reach."""

    patterns: list[str]
    kept: int  # nodes
    total: int
    is_confirmed: bool = False  # on inputs that played no part in the choice, and at four times their range
