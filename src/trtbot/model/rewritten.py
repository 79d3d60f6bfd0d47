"""What the helper process says about a rewrite. It is plain data, so reading it does not import onnx."""

from trtbot.results.base import Record


class Rewritten(Record):
    summary: str  # an instruction, such as "replace 2 GridSample nodes with simpler operators"
    needs_fp32: bool = False  # integers now travel as floats, and FP16 cannot hold them
