"""Writes each picture, sound or line of text as a sample of arrays."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from trtbot.config.preprocess import Preprocess
from trtbot.errors import UsageError
from trtbot.graph.cut.extract import save_sample
from trtbot.model.facts import Input
from trtbot.model.inputs.kinds import IMAGE_SUFFIXES, SOUND_SUFFIXES
from trtbot.model.inputs.samples import Array, DecodedSample
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.plan import ShapePlan


def decode_samples(
    files: dict[str, Path],
    inputs: list[Input],
    plan: ShapePlan,
    preprocess: Preprocess,
    tokenizer: Path | None,
    folder: Path,
) -> list[DecodedSample]:
    """`plan` is the profile without the samples. They are batched only as far as its smallest batch requires."""
    items: list[tuple[str, dict[str, Array]]] = []
    for name, path in files.items():
        try:
            items += _decode(name, path, inputs, plan, preprocess, tokenizer)
        except ImportError as error:
            raise UsageError(f"Reading {name} needs the `samples` extra: pip install 'trtbot[samples]'.") from error
        except ModelProblem:
            raise
        except Exception as error:  # each decoder has errors of its own
            reason = str(error).replace(str(path), name).rstrip(".")
            raise ModelProblem("sample-unusable/media", sample=name, reason=reason) from error
    decoded = []
    for number, batch in enumerate(_batches(items, plan)):
        arrays = {name: np.concatenate([item[name] for _, item in batch]) for name in batch[0][1]}
        save_sample(
            {name: array if array.ndim == len(plan.axes[name]) else array[0] for name, array in arrays.items()},
            file := folder / f"{number}.npz",
        )
        decoded.append(DecodedSample(rows=[name for name, _ in batch], file=file))
    return decoded


def _decode(
    name: str, path: Path, inputs: Sequence[Input], plan: ShapePlan, preprocess: Preprocess, tokenizer: Path | None
) -> list[tuple[str, dict[str, Array]]]:
    """Every array has a batch of one."""
    if path.suffix.lower() in IMAGE_SUFFIXES:
        from trtbot.graph.media.images import read_image

        return [(name, read_image(path, inputs, plan, preprocess))]
    if path.suffix.lower() in SOUND_SUFFIXES:
        from trtbot.graph.media.sound import read_sound

        return [(name, read_sound(path, inputs, plan, preprocess))]
    if tokenizer is None:
        raise ValueError("text needs a `tokenizer` in trtbot.yml")
    from trtbot.graph.media.text import read_text

    return [(f"{name}:{line}", arrays) for line, arrays in read_text(path, inputs, plan, tokenizer)]


def _batches(
    items: Sequence[tuple[str, dict[str, Array]]], plan: ShapePlan
) -> Iterator[list[tuple[str, dict[str, Array]]]]:
    alike: dict[object, list[tuple[str, dict[str, Array]]]] = {}
    for item in items:
        alike.setdefault(tuple((name, array.shape) for name, array in item[1].items()), []).append(item)
    for group in alike.values():
        name, array = next(iter(group[0][1].items()))
        size = max(plan.at("min")[name][0], 1) if array.ndim == len(plan.axes[name]) else 1
        for start in range(0, len(group), size):
            yield (group[start : start + size] * size)[:size]
