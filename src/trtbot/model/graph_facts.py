"""What a diagnosis needs to know about a graph. It is plain data, so reading it does not import onnx."""

from trtbot.results.base import Record


class TensorFacts(Record):
    name: str
    type: str | None = None  # ONNX's name in lower case, such as "float16", or "sequence", "optional" or "map"
    rank: int | None = None
    constant: bool = False  # known before the model runs
    from_data: bool = False  # depends on the values of an input, and not only on its shape


class NodeFacts(Record):
    name: str  # a node without one is called `node_of_<first output>`, as in TensorRT
    op_type: str
    domain: str | None = None  # "" is the standard domain; None when a log does not say
    inputs: list[TensorFacts] = []  # an optional input that is left out has no name
    outputs: list[TensorFacts] = []
    attributes: dict[str, str] = {}  # numbers, strings and short lists
    module: str | None = None  # the PyTorch module, where the exporter recorded it
    source: str | None = None  # such as "model.py:42"


class GraphFacts(Record):
    opset: int | None = None  # of the standard domain
    nodes: list[NodeFacts] = []  # the main graph's in file order, then those of subgraphs and functions
