"""A log's messages, folded and bounded so that a log of any length fits in memory."""

from collections import Counter, deque
from dataclasses import dataclass, field

from trtbot.diagnosis.log.prefix import Severity

LONGEST_LINE = 4000
_MOST_MESSAGES: dict[Severity, int] = {"error": 6000, "warning": 1000, "info": 1000, "verbose": 1000, "plain": 2000}
_MOST_OF_A_KIND = 100  # so that one flood of warnings leaves room for the others
_TAIL = 200
_NO_DIGITS = str.maketrans("", "", "0123456789")


@dataclass(eq=False)
class RejectedNode:
    """A node that the ONNX parser refused, as far as the log describes it."""

    index: int | None = None
    op_type: str | None = None
    name: str | None = None
    output: str | None = None
    domain: str | None = None
    attributes: dict[str, str] = field(default_factory=dict)

    def narrow_to(self, op_type: str | None, name: str | None = None) -> None:
        """For an error in a body, the log names the enclosing node. Point at the one inside instead."""
        if self.op_type in ("If", "Loop", "Scan") and op_type not in (None, self.op_type):
            self.op_type, self.name = op_type, name
            self.index = self.output = self.domain = None
            self.attributes = {}


@dataclass(eq=False, slots=True)
class Message:
    severity: Severity
    text: str  # on one line, without the logger's prefix
    position: int  # of its first appearance; only the order matters
    last_position: int
    count: int = 1
    node: RejectedNode | None = None
    is_tensorrts: bool = False  # its prefix is that of TensorRT's loggers

    @property
    def may_be_error(self) -> bool:
        return self.severity in ("error", "plain")


class MessageStore:
    """Keeps the first messages of each kind, and the end of the log."""

    def __init__(self) -> None:
        self._kept: dict[tuple[Severity, str, RejectedNode | None], Message] = {}
        self._tail: deque[tuple[Severity, str, int, RejectedNode | None]] = deque(maxlen=_TAIL)
        self._severities: Counter[Severity] = Counter()
        self._kinds: Counter[str] = Counter()
        self._position = 0

    def add(self, severity: Severity, text: str, node: RejectedNode | None) -> Message | None:
        """Return the message, unless there is no room to keep it."""
        self._position += 1
        key = severity, text, node
        if message := self._kept.get(key):
            message.count += 1
            message.last_position = self._position
        elif self._take_room(severity, text, node):
            message = self._kept[key] = Message(severity, text, self._position, self._position, node=node)
        else:
            self._tail.append((severity, text, self._position, node))
        return message

    def messages(self) -> list[Message]:
        tail = [Message(severity, text, at, at, node=node) for severity, text, at, node in self._tail]
        return sorted([*self._kept.values(), *tail], key=lambda message: message.position)

    def _take_room(self, severity: Severity, text: str, node: RejectedNode | None) -> bool:
        if self._severities[severity] >= _MOST_MESSAGES[severity]:
            return False
        if node is None:
            # Errors begin alike and differ later; other messages go on to name a tensor.
            kind = _error_kind(text) if severity == "error" else text[:20].translate(_NO_DIGITS)
            if self._kinds[kind] >= _MOST_OF_A_KIND:
                return False
            self._kinds[kind] += 1
        self._severities[severity] += 1
        return True


def _error_kind(text: str) -> str:
    return " ".join(filter(str.isalpha, text[:240].split()))
