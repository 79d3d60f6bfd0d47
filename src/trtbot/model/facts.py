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
    is_size: bool = False  # its values are the height and width of something
    # What it says about the shape:
    appended_axis: int | None = None  # new values are joined to it along this axis, as to a decoder's cache
    is_signal: bool = False  # it goes straight into a convolution or a Fourier transform, as sound does


class Switch(Record):
    """An If that the value of one small input decides."""

    node: str
    condition: str
    input: str
    values: list[float]  # worth trying; the first is the default


class Ranking(Record):
    """The scores behind an output of indices, by which a near tie can be told from a wrong answer."""

    scores: str
    axis: int


class Output(Port):
    ranking: Ranking | None = None
    is_fixed: bool = False  # it follows from weights and shapes alone
    follows_step: bool = False  # it comes after a ranking or a threshold, where a rounding error can reorder it


class ModelFacts(Record):
    inputs: list[Input]
    outputs: list[Output]
    external_weights: dict[str, int] = {}  # each file, and the bytes that it must hold
    float_types: list[str] = []  # of float32, float16 and bfloat16; the one that holds the most weights first
    operators: list[str] = []
    node_count: int = 0
    switches: list[Switch] = []
    metadata: dict[str, str] = {}  # the exporter's keys that say how the model is used
    takes_one_item: bool = False  # set for the reference of a model whose batch a rewrite makes dynamic

    @property
    def is_quantized(self) -> bool:
        return any("QuantizeLinear" in operator or "DequantizeLinear" in operator for operator in self.operators)

    @property
    def has_steering_inputs(self) -> bool:
        """Whether some input's value decides a branch or a shape, so that one value does not exercise the model."""
        return bool(self.switches) or any(port.is_size for port in self.inputs)

    @property
    def has_data_dependent_flow(self) -> bool:
        """Whether running it makes the CPU wait on the GPU, for a shape or a branch."""
        return not {"Compress", "If", "Loop", "NonMaxSuppression", "NonZero", "Unique"}.isdisjoint(self.operators)
