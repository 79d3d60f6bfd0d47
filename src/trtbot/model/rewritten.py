"""What the graph process says about a rewrite. It is plain data, so reading it does not import onnx."""

from trtbot.model.node_patterns import HEAVY_OPERATORS
from trtbot.results.base import Record

POSTPROCESSING_NAME = "postprocessing.onnx"
DATA_DEPENDENT_OPERATORS = frozenset({"Compress", "NonMaxSuppression", "NonZero", "Unique"})
# TensorRT builds its fused kernels around these.
FUSED_OPERATORS = HEAVY_OPERATORS | {"GroupNormalization", "InstanceNormalization", "LayerNormalization", "Softmax"}
GIVES_UP_INT8 = "INT8: the engine computes in floats"


class Rewritten(Record):
    summary: str  # an instruction, such as "replace 2 GridSample nodes with simpler operators"
    gives_up: str | None = None
    is_exact: bool = True  # it changes results by no more than the order of rounding
    nodes: list[str] = []  # of the original, where the rewrite knows them better than the diagnosis does
    fp32_nodes: list[str] = []  # integers travel through these as floats, and FP16 cannot hold them
