"""Maps the names in TensorRT's messages back to ONNX nodes."""

import re
from collections import defaultdict

from trtbot.diagnosis.log.records import RejectedNode
from trtbot.model.graph_facts import GraphFacts, NodeFacts

_SEPARATOR = re.compile(r" \+ | \|\| |\.\.\.|, | -> ")
_WRAPPER = re.compile(
    r"\{?ForeignNode\[|\]\}|PWN\(|^\w+_(?:after|before)_(?=\{)|\d-layer MLP: |\[(?:Constant|Shuffle)\]"
)
_MADE_BY_TENSORRT = re.compile(r"Unnamed Layer|^ONNXTRT_|^__my[el]")
_ADDED_SUFFIX = re.compile(r"_(?:OutputLayer|InputLayer|castOut|output|myl\w+|\d+)$")
_SUBJECT = re.compile(r"(?:\bI[A-Z]\w{1,30}Layer |Error Code \d+: [\w ]{1,20}\()((?=[\w.]*[/\d])[\w/.-]{2,300}): ")
_LEADING_NAME = re.compile(r"(?:\(|Layer )(\w+):")
_DISTINCTIVE_WORD = re.compile(r"[\w/.:-]*[\d/_][\w/.:-]*")


class GraphIndex:
    """Works without a graph too: the nodes are then as the log gives them."""

    def __init__(self, graph: GraphFacts | None) -> None:
        self.nodes = graph.nodes if graph else []
        self._by_name = {node.name: node for node in reversed(self.nodes)}
        self._producers = {tensor.name: node for node in self.nodes for tensor in node.outputs if tensor.name}
        self._consumers: dict[str, list[NodeFacts]] = defaultdict(list)
        self._by_operator: dict[str, list[NodeFacts]] = defaultdict(list)
        for node in self.nodes:
            self._by_operator[node.op_type].append(node)
            for tensor in node.inputs:
                self._consumers[tensor.name].append(node)

    def rejected(self, logged: RejectedNode) -> NodeFacts:
        """Return the graph's node for one that the parser refused."""
        # The index comes last because it restarts in every subgraph.
        numbered = self.nodes[logged.index : logged.index + 1] if logged.index is not None else []
        for node in (self._by_name.get(logged.name or ""), self._producers.get(logged.output or "")):
            if node and logged.op_type in (None, node.op_type):
                return node
        same_operator = self._by_operator.get(logged.op_type or "", [])
        if same_operator and not logged.name and (len(same_operator) == 1 or logged.index is None):
            return same_operator[0]
        if numbered and not logged.name and logged.op_type in (None, numbered[0].op_type):
            return numbered[0]
        return NodeFacts(
            name=logged.name or (f"node_of_{logged.output}" if logged.output else ""),
            op_type=logged.op_type or "",
            domain=logged.domain,
            attributes=logged.attributes,
        )

    def of_layer(self, layer: str) -> list[NodeFacts]:
        """Return the nodes that a layer was fused from. A ForeignNode names only its first and last."""
        if layer in self._by_name:
            return [self._by_name[layer]]
        parts = [_unwrap(part) for part in _SEPARATOR.split(_WRAPPER.sub("", layer))]
        names = [part for part in parts if part and not _MADE_BY_TENSORRT.search(part)]
        known = [node for name in names if (node := self._named(name))]
        return known or [NodeFacts(name=name, op_type="") for name in names]

    def of_tensor(self, tensor: str) -> list[NodeFacts]:
        """Return the node that makes a tensor or, for an input or a weight, those that read it."""
        return [self._producers[tensor]] if tensor in self._producers else self._consumers.get(tensor, [])

    def of_operator(self, op_type: str) -> list[NodeFacts]:
        return self._by_operator.get(op_type) or [NodeFacts(name="", op_type=op_type)]

    def mentioned_in(self, text: str) -> list[NodeFacts]:
        """Return the nodes that a message names. A name that could be an ordinary word or number does not count."""
        if not self.nodes:
            subject = _SUBJECT.search(text)
            return self.of_layer(subject[1]) if subject else []
        words = text.replace("...", " ").split()
        names = [name.rstrip(".:") for word in words for name in _DISTINCTIVE_WORD.findall(word[:300])]
        names = [name for name in names if not name.isdecimal()] + _LEADING_NAME.findall(text)
        candidates = (name if name in self._by_name else _ADDED_SUFFIX.sub("", name) for name in names)
        return [self._by_name[name] for name in candidates if name in self._by_name]

    def _named(self, name: str) -> NodeFacts | None:
        for candidate in (name, _ADDED_SUFFIX.sub("", name)):
            if node := self._by_name.get(candidate) or next(iter(self.of_tensor(candidate)), None):
                return node
        return None


def _unwrap(part: str) -> str:
    """Drop the closing brackets of `PWN(`, and the sentence's full stop."""
    part = part.strip().rstrip(".")
    return part.rstrip(")") if part.count(")") > part.count("(") else part
