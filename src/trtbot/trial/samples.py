"""Finds an entry's samples, and reads them as inputs."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trtbot.config.patterns import expand
from trtbot.config.preprocess import Preprocess
from trtbot.model.facts import ModelFacts
from trtbot.model.files import refuse_pointer
from trtbot.model.inputs.hugging_face import read_preprocessor
from trtbot.model.inputs.kinds import ARRAY_SUFFIXES, MEDIA_SUFFIXES, TEXT_SUFFIXES
from trtbot.model.inputs.samples import Sample, load_samples, shortest_names
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.exporter_sizes import exporter_sizes
from trtbot.model.shapes.plan import plan_shapes
from trtbot.model.weights import require_inside
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job


@dataclass(frozen=True)
class SampleFiles:
    used: list[Path]
    passed_over: list[Path]


def find_samples(job: Job) -> SampleFiles:
    used, passed_over = [], []
    for pattern in job.entry.samples:
        files = expand(job.root, pattern, [""])
        usable = files if files == [job.root / pattern] else _usable(files, job)
        if not usable:
            id = "sample-unusable/unknown-kind" if files else "sample-unusable/no-files"
            raise ModelProblem(id, pattern=pattern, files=[file.name for file in files])
        used += usable
        passed_over += sorted(set(files) - set(usable))
    for file in used:
        require_inside(file, job.root, f"The sample '{file.name}'")
    return SampleFiles(list(dict.fromkeys(used)), [file for file in passed_over if file not in used])


def helper_files(job: Job) -> list[Path]:
    """Return the other files of the repository that decide what is built and fed."""
    names = (job.entry.tokenizer, job.entry.preprocess, job.entry.builder.calibration_cache)
    files = [job.root / name for name in names if isinstance(name, str)]
    for file in files:
        require_inside(file, job.root, f"The file '{file.name}'")
        refuse_pointer(file, f"The file '{file.name}'")
    return files


def samples_for(context: RunContext, job: Job, facts: ModelFacts) -> list[Sample]:
    files = find_samples(job).used
    media = [file for file in files if file.suffix.lower() in MEDIA_SUFFIXES]
    samples = load_samples([f for f in files if f not in media], facts.inputs, job.root, context.limits.tensor_size)
    if not media:
        return samples
    for file in media:
        refuse_pointer(file, f"The sample '{file.name}'")
    entry = job.entry.model_copy(update={"dims": job.entry.dims | next(iter(job.entry.profiles), {})})
    plan = plan_shapes(facts.inputs, entry, defaults=exporter_sizes(facts))
    named, tokenizer = (
        dict(zip(shortest_names(media), media, strict=True)),
        entry.tokenizer and job.root / entry.tokenizer,
    )
    decoded = context.graph.decode_samples(
        named, facts.inputs, plan, preprocess_of(job, facts), tokenizer or None, context.new_folder()
    )
    for each in decoded:
        with np.load(each.file) as arrays:
            samples.append(Sample(each.rows[0], dict(arrays), each.rows))
    return samples


def preprocess_of(job: Job, facts: ModelFacts) -> Preprocess:
    if isinstance(settings := job.entry.preprocess, str):
        return read_preprocessor(job.root / settings)
    return settings or Preprocess(resize="letterbox" if "imgsz" in facts.metadata else "stretch")


def _usable(files: list[Path], job: Job) -> list[Path]:
    """A folder of arrays may hold previews, and one of pictures may hold labels and a README."""

    def having(suffixes: tuple[str, ...]) -> list[Path]:
        return [file for file in files if file.suffix.lower() in suffixes]

    kinds = MEDIA_SUFFIXES if job.entry.tokenizer else tuple(set(MEDIA_SUFFIXES) - set(TEXT_SUFFIXES))
    arrays, media = having(ARRAY_SUFFIXES), having(kinds)
    binary = [file for file in arrays if file.suffix.lower() != ".json"]
    if media and (job.entry.preprocess or job.entry.tokenizer):
        return [*binary, *media]
    return (arrays if binary or not media else media) or having(TEXT_SUFFIXES)
