"""The functions behind `GraphOps`. Every graph process imports them all, so a slow import waits for its call."""

from pathlib import Path

from trtbot.graph.canary import write_canary as write_canary
from trtbot.graph.cut.before_plugins import write_before_plugins as write_before_plugins
from trtbot.graph.cut.connections import outline_file as outline_file
from trtbot.graph.cut.empty_bodies import empty_bodies_in_file as empty_bodies_in_file
from trtbot.graph.cut.extract import copy_model as copy_model
from trtbot.graph.cut.halves import halves_differ as halves_differ
from trtbot.graph.cut.piece import write_piece as write_piece
from trtbot.graph.cut.segments import write_segments as write_segments
from trtbot.graph.cut.strip import strip_file as strip_file
from trtbot.graph.cut.taken_branches import write_taken_branches as write_taken_branches
from trtbot.graph.cut.unnest import unnest_file as unnest_file
from trtbot.graph.inspection.describe import describe_graph as describe_graph
from trtbot.graph.inspection.describe import describe_text as describe_text
from trtbot.graph.inspection.model_facts import inspect_model as inspect_model
from trtbot.graph.inspection.validity import is_valid as is_valid
from trtbot.graph.media.decode import decode_samples as decode_samples
from trtbot.graph.precision.convert import convert_model as convert_model
from trtbot.graph.reference.headroom import plan_keep_fp32 as plan_keep_fp32
from trtbot.graph.reference.onnx_runtime import compute_reference as compute_reference
from trtbot.graph.reference.onnx_runtime import highest_noise as highest_noise
from trtbot.graph.reference.probing import solve_shapes as solve_shapes
from trtbot.graph.reference.simulation import rounding_errors as rounding_errors
from trtbot.graph.reference.simulation import simulate_overflow as simulate_overflow
from trtbot.model.rewritten import Rewritten


def rewrite_file(source: Path, destination: Path, rewrite: str, suspects: list[str]) -> Rewritten | None:
    from trtbot.graph.rewrites import registry  # onnx-ir takes longer to import than all the rest

    return registry.rewrite_file(source, destination, rewrite, suspects)
