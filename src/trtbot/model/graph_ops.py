"""Every call that the parent makes to the process that opens graphs. Arguments and results are plain data.

To add one, declare it here and import its function in `graph/ops.py`. mypy then checks both sides.
"""

from pathlib import Path
from typing import Literal, Protocol

from trtbot.config import Limits, ModelEntry
from trtbot.config.preprocess import Preprocess
from trtbot.model.conversion import Conversion
from trtbot.model.facts import Input, ModelFacts
from trtbot.model.graph_facts import GraphFacts
from trtbot.model.inputs.feeds import Feed
from trtbot.model.inputs.samples import DecodedSample
from trtbot.model.outline import Outline
from trtbot.model.overflow import KeptInFp32, Simulation
from trtbot.model.reference import Reference
from trtbot.model.rewritten import Rewritten
from trtbot.model.shapes.plan import ShapePlan


class GraphOps(Protocol):
    # Reading facts

    def inspect_model(self, path: Path, limits: Limits) -> ModelFacts: ...

    def describe_graph(self, path: Path) -> GraphFacts: ...

    def describe_text(self, model_text: str) -> GraphFacts: ...

    def is_valid(self, path: Path, libraries: list[Path]) -> bool: ...

    def outline_file(self, path: Path) -> Outline: ...

    def decode_samples(
        self,
        files: dict[str, Path],
        inputs: list[Input],
        plan: ShapePlan,
        preprocess: Preprocess,
        tokenizer: Path | None,
        folder: Path,
    ) -> list[DecodedSample]: ...

    # Running ONNX Runtime

    def compute_reference(
        self, path: Path, facts: ModelFacts, feeds: list[Feed], folder: Path, libraries: list[Path], measure_noise: bool
    ) -> Reference: ...

    def solve_shapes(
        self,
        path: Path,
        facts: ModelFacts,
        entry: ModelEntry,
        plan: ShapePlan,
        sample: Feed | None,
        libraries: list[Path],
    ) -> ShapePlan: ...

    def simulate_overflow(
        self, path: Path, facts: ModelFacts, entry: ModelEntry, feeds: list[Feed], libraries: list[Path]
    ) -> Simulation: ...

    def plan_keep_fp32(
        self,
        path: Path,
        facts: ModelFacts,
        kept: list[str],
        feeds: list[Feed],
        unseen: list[Feed],
        libraries: list[Path],
    ) -> list[KeptInFp32]: ...

    def halves_differ(self, whole: Path, first: Path, feeds: list[Feed], libraries: list[Path]) -> str | None: ...

    def highest_noise(self, path: Path, facts: ModelFacts, feed: Feed, libraries: list[Path]) -> dict[str, float]: ...

    def rounding_errors(
        self, path: Path, facts: ModelFacts, entry: ModelEntry, feeds: list[Feed], libraries: list[Path]
    ) -> dict[str, float]: ...

    # Writing a changed model

    def convert_model(
        self, source: Path, destination: Path, precision: Literal["fp32", "fp16", "bf16"], keep_fp32: list[str]
    ) -> Conversion: ...

    def rewrite_file(self, source: Path, destination: Path, rewrite: str, suspects: list[str]) -> Rewritten | None: ...

    def copy_model(self, source: Path, destination: Path) -> None: ...

    def write_canary(self, path: Path) -> None: ...

    # Cutting a model down

    def write_piece(
        self,
        source: Path,
        destination: Path,
        kept: list[int],
        watched: list[str],
        feeds: list[Feed],
        libraries: list[Path],
        needs_values: bool,
    ) -> list[Path]: ...

    def write_segments(self, source: Path, destination: Path, feed: Feed, libraries: list[Path]) -> Path | None: ...

    def write_taken_branches(
        self, source: Path, folder: Path, feeds: list[Feed], libraries: list[Path]
    ) -> list[Path]: ...

    def write_before_plugins(self, source: Path, destination: Path, feed: Feed, sample: Path) -> list[str]: ...

    def unnest_file(self, source: Path, folder: Path) -> list[Path]: ...

    def empty_bodies_in_file(self, source: Path, destination: Path, kept: list[int]) -> None: ...

    def strip_file(self, source: Path, samples: list[Path], folder: Path) -> dict[str, str]: ...
