"""What a job needs to know about a model. It is small and needs no onnx import, so the parent process can hold it."""

from trtbot.results import Record

# The element types that pass through .npy files and Polygraphy's runner.
_PLAIN_DTYPES = frozenset(
    ["bool", "float16", "float32", "float64", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))]
)


class Port(Record):
    """An input or output of the graph."""

    name: str
    dtype: str  # NumPy's name; "unknown" for sequences, maps and optionals
    shape: list[int | str | None] | None

    @property
    def is_plain(self) -> bool:
        return self.dtype in _PLAIN_DTYPES

    @property
    def is_dynamic(self) -> bool:
        return self.shape is None or not all(isinstance(size, int) for size in self.shape)


class Input(Port):
    # What the graph says about valid values:
    range: tuple[float, float] | None = None
    value: list[float] | None = None  # for a shape, an axis or another parameter


class Ranking(Record):
    """The scores behind an output of indices, by which a near tie can be told from a wrong answer."""

    scores: str
    axis: int


class Output(Port):
    ranking: Ranking | None = None
    is_fixed: bool = False  # it follows from weights and shapes alone


class ModelFacts(Record):
    inputs: list[Input]
    outputs: list[Output]
    external_weights: dict[str, int] = {}  # each file, and the bytes that it must hold
    float_types: list[str] = []  # of float32, float16 and bfloat16; the one that holds the most weights first
    operators: list[str] = []
    node_count: int = 0

    @property
    def is_quantized(self) -> bool:
        return any("QuantizeLinear" in operator or "DequantizeLinear" in operator for operator in self.operators)

    @property
    def has_data_dependent_flow(self) -> bool:
        """Whether running it makes the CPU wait on the GPU, for a shape or a branch."""
        return not {"Compress", "If", "Loop", "NonMaxSuppression", "NonZero", "Unique"}.isdisjoint(self.operators)
