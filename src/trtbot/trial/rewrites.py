"""Applies an entry's `rewrites`. They run before each build, so a fix survives the next export."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from trtbot.config.rewrites import RewriteCall
from trtbot.model.rewritten import POSTPROCESSING_NAME, Rewritten
from trtbot.runner.cache import digest_of
from trtbot.trial.context import RunContext
from trtbot.trial.load import LoadedModel, load

FIXED_NAME = "fixed.onnx"
CUT = "cut-postprocessing"


@dataclass(frozen=True)
class Rewriting:
    model: LoadedModel  # what TensorRT builds
    basis: LoadedModel  # what gives the inputs and the reference: the user's model, or its first half
    steps: dict[str, Rewritten | None]  # None where a rewrite found nothing to change
    second_half: Path | None = None

    @property
    def fp32_nodes(self) -> list[str]:
        return [name for step in self.steps.values() if step for name in step.fp32_nodes]

    @property
    def is_exact(self) -> bool:
        return all(step.is_exact for step in self.steps.values() if step)

    @property
    def notes(self) -> list[str]:
        return [
            f"`rewrites` has `{text}`, which changes nothing here." for text, step in self.steps.items() if not step
        ]


def apply_rewrites(context: RunContext, original: LoadedModel, rewrites: Sequence[str]) -> Rewriting:
    model, basis, steps, second_half = original, original, {}, None
    # The cut comes first, so that the reference and the second half are the user's own nodes.
    for text in sorted(rewrites, key=lambda text: text != CUT):
        path, steps[text] = _rewrite(context, model, RewriteCall.parse(text))
        if steps[text]:
            model = load(context, path, path.parent)
        if steps[text] and text == CUT:
            basis, second_half = model, path.with_name(POSTPROCESSING_NAME)
    if steps.get("dynamic-batch"):
        facts = basis.facts.model_copy(update={"takes_one_item": True})
        basis = replace(basis, facts=facts, digest=digest_of(basis.digest, "one item at a time"))
    return Rewriting(model, basis, steps, second_half)


def _rewrite(context: RunContext, model: LoadedModel, call: RewriteCall) -> tuple[Path, Rewritten | None]:
    def run() -> tuple[Path, Rewritten | None]:
        path = context.new_folder() / FIXED_NAME
        outcome = context.graph.rewrite_file(model.path, path, call.name, list(call.words))
        model.stamps.verify()
        return path, outcome

    return context.once(("rewrite", model.digest, call), run)
