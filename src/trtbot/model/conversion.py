"""What the conversion of a graph to another floating-point type did."""

from trtbot.results import Record


class Conversion(Record):
    lowered_nodes: int = 0
    kept_nodes: list[str] = []  # the nodes that `keep_fp32` names, by name or by operator
    unmatched_keeps: list[str] = []  # its entries that name nothing in the graph
