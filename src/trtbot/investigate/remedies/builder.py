"""Remedies that change how the engine is built."""

from collections.abc import Iterator
from dataclasses import replace

from trtbot.investigate.fix_trials import FixTrials
from trtbot.investigate.remedies import Candidate, with_builder
from trtbot.trial.record import Trial
from trtbot.worker.backends.registry import backend_entry

# The default is 3. Lower levels skip fusions that may be at fault, and a higher one has more kernels to choose from.
_OPTIMIZATION_LEVELS = (2, 4, 0)


def lift_workspace(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    if (trial.entry or trial.job.entry).builder.workspace is not None:
        yield Candidate("lift the workspace limit", with_builder(trial.job, workspace=None))


def optimization_level(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    current = trial.job.entry.builder.optimization_level
    # A builder that times no kernels picks much the same ones at every level, so the lowest stands for them all.
    times_none = trial.result.stage == "compare" and not trials.machine.capabilities.builds_on_gpu
    levels = (min(_OPTIMIZATION_LEVELS),) if times_none else _OPTIMIZATION_LEVELS
    if "optimization_level" in trials.machine.capabilities.settings:
        for level in levels if current is None else (3, *levels):
            if level != current:
                yield Candidate(
                    f"build at optimization level {level}", with_builder(trial.job, optimization_level=level)
                )


def decomposable_attention(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    has_attention = trial.model is not None and "Attention" in trial.model.facts.operators
    if has_attention and not trial.job.entry.builder.decomposable_attention:
        summary = "let TensorRT decompose the attention that it cannot fuse"
        yield Candidate(summary, with_builder(trial.job, decomposable_attention=True))


def one_stream(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    if "max_aux_streams" in trials.machine.capabilities.settings and trial.job.entry.builder.max_aux_streams != 0:
        yield Candidate("run all its kernels on one CUDA stream", with_builder(trial.job, max_aux_streams=0))


def tf32_off(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    if trial.job.entry.builder.tf32 and trials.machine.can_run:
        yield Candidate("turn TF32 off", with_builder(trial.job, tf32=False))


def fresh_timing_cache(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    if trials.machine.capabilities.builds_on_gpu and not trial.job.fresh_timing_cache:
        yield Candidate("build with a fresh timing cache", replace(trial.job, fresh_timing_cache=True))


def other_release(trials: FixTrials, trial: Trial) -> Iterator[Candidate]:
    """Try the releases that the config names for other targets. A board and trtexec come with their own."""
    target = trial.job.target
    if target.ssh or not backend_entry(target.backend).uses_bindings or target != trials.failure.job.target:
        return
    for release in dict.fromkeys(other.tensorrt for other in trials.context.project.config.targets.values()):
        if release and release != target.tensorrt:
            yield Candidate(
                f"use {release}", replace(trial.job, target=target.model_copy(update={"tensorrt": release}))
            )
