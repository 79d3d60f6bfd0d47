"""Runs a model in ONNX Runtime on the CPU."""

import contextlib
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

from trtbot.compare.metrics import Difference
from trtbot.graph.load import load_graph, load_model, save_model
from trtbot.graph.reference.jitter import jitter_inputs, jitter_weights
from trtbot.graph.reference.unsigned import INTEGER_PRODUCTS, make_weights_unsigned
from trtbot.model.facts import ModelFacts
from trtbot.model.inputs.feeds import Feed
from trtbot.model.inputs.samples import Array
from trtbot.model.reference import Reference, ReferenceRun

_RANDOM_OPERATORS = {
    *("Bernoulli", "Dropout", "Multinomial"),
    *("RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"),
}
_OUT_OF_MEMORY = re.compile("bad_alloc|bad allocation|Failed to allocate memory|Cannot allocate memory")
_RANDOMNESS_RUNS = 3
_NOISE_SEEDS = 6
_LOG_FATAL_ONLY = 4


class Runtime:
    """A loaded model. `model` is `path`'s graph where the caller has changed it; its weights may stay external."""

    def __init__(self, path: Path, libraries: Sequence[Path] = (), model: onnx.ModelProto | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _LOG_FATAL_ONLY
        # The higher levels swap in fused and integer kernels, whose own errors would be blamed on TensorRT.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.load_model_format", "ONNX")
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(path.parent))
        onnxruntime.disable_telemetry_events()
        for library in libraries:
            options.register_custom_ops_library(str(library))
        self._loaded = _open(path, model, options)

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        names = [output.name for output in self._loaded.get_outputs()]
        return dict(zip(names, self._loaded.run(names, dict(inputs)), strict=True))


class _ItemByItem(Runtime):
    """Runs a batch on a model that takes only one item, which gives the reference for `dynamic-batch`."""

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        ports = self._loaded.get_inputs()
        batched = [port.name for port in ports if port.shape and not isinstance(port.shape[0], int)]
        items = ({name: inputs[name][at : at + 1] for name in batched} for at in range(len(inputs[batched[0]])))
        runs = [Runtime.run(self, {**inputs, **item}) for item in items]
        return {
            name: np.concatenate([run[name] for run in runs]) if runs[0][name].ndim else runs[0][name]
            for name in runs[0]
        }


def runtime_for(
    path: Path, facts: ModelFacts, libraries: Sequence[Path], model: onnx.ModelProto | None = None
) -> Runtime:
    return (_ItemByItem if facts.takes_one_item else Runtime)(path, libraries, model)


def _open(
    path: Path, model: onnx.ModelProto | None, options: onnxruntime.SessionOptions
) -> onnxruntime.InferenceSession:
    """Load the model, or else an exact equivalent where ONNX Runtime refuses it for its form alone."""
    source = model.SerializeToString() if model else str(path)
    try:
        return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        from trtbot.graph.rewrites.operators.recurrent import with_time_first

        model = model or load_graph(path)
        newest = re.search(r"max supported IR version: (\d+)", str(error))
        if newest and model.ir_version > int(newest[1]):
            # onnx stamps a file with its own newest version, whether or not the file uses anything new.
            model.ir_version = int(newest[1])
            return _open(path, model, options)
        if (time_first := with_time_first(model)) is not model:
            return _open(path, time_first, options)
        raise


def compute_reference(
    path: Path, facts: ModelFacts, feeds: list[Feed], folder: Path, libraries: list[Path], measure_noise: bool
) -> Reference:
    try:
        needs_changes = any(port.ranking for port in facts.outputs) or _has_integer_products(facts)
        runtime = runtime_for(path, facts, libraries, _prepared(load_graph(path), facts) if needs_changes else None)
    except Exception as error:  # ONNX Runtime's errors share no base class
        return Reference(error=refusal_of(error))
    reference = Reference()
    for index, feed in enumerate(feeds):
        inputs = load_feed(feed)
        try:
            values = runtime.run(inputs)
        except Exception as error:
            reference.runs[feed.label] = ReferenceRun(error=refusal_of(error))
            continue
        if not _RANDOM_OPERATORS.isdisjoint(facts.operators) and _varies(runtime, inputs, values):
            reference.is_random = True
        reference.runs[feed.label] = ReferenceRun(outputs=_save(values, folder, f"expected-{index}"))
    del runtime
    if measure_noise and not reference.is_random:
        _add_jittered_runs(reference, path, facts, feeds, folder, libraries)
    return reference


def load_feed(feed: Feed) -> dict[str, Array]:
    return {name: np.load(file) for name, file in feed.files.items()}


def explain(error: Exception) -> str:
    """Return the gist of an error, without the paths and C++ signatures around it."""
    text = re.sub(r"\[ONNXRuntimeError\] : \d+ : \w+ : |Load model from .*? failed:", "", str(error))
    text = re.sub(r"/\S+\.(?:cc|h):\d+ (?:[\w:<>&*, ]+\(.*?\)(?: const)?(?: \[with .*?\])? )?", "", text)
    return " ".join(text.split())[:400].rstrip(".")


def refusal_of(error: Exception) -> str:
    """Return why ONNX Runtime refuses the model. Trouble of the moment is raised, so that it is never stored."""
    if isinstance(error, OSError | MemoryError) or _OUT_OF_MEMORY.search(str(error)):
        raise error
    return explain(error)


def _has_integer_products(facts: ModelFacts) -> bool:
    return not INTEGER_PRODUCTS.keys().isdisjoint(facts.operators)


def _prepared(model: onnx.ModelProto, facts: ModelFacts) -> onnx.ModelProto:
    """Make integer products exact, and expose the scores behind each output of indices."""
    if _has_integer_products(facts):
        make_weights_unsigned(model)
    names = {port.ranking.scores for port in facts.outputs if port.ranking} - {port.name for port in facts.outputs}
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in sorted(names))
    return model


def _varies(runtime: Runtime, inputs: Mapping[str, Array], first: Mapping[str, Array]) -> bool:
    """Tell by trying, since a random operator may be switched off, as Dropout is or by a noise scale of zero."""
    repeats = (runtime.run(inputs) for _ in range(_RANDOMNESS_RUNS - 1))
    return any(not np.array_equal(again[name], first[name], equal_nan=True) for again in repeats for name in first)


def _add_jittered_runs(
    reference: Reference, path: Path, facts: ModelFacts, feeds: list[Feed], folder: Path, libraries: list[Path]
) -> None:
    with _jittered_file(path, facts, seed=0) as jittered:
        try:
            runtime = runtime_for(jittered, facts, libraries)
            for index, feed in enumerate(feeds):
                if not reference.runs[feed.label].error:
                    outputs = runtime.run(jitter_inputs(load_feed(feed), facts.inputs))
                    reference.runs[feed.label].jittered = _save(outputs, folder, f"jittered-{index}")
        except Exception as error:  # a model that breaks when disturbed has no floor, and gets the least tolerance
            refusal_of(error)


def highest_noise(path: Path, facts: ModelFacts, feed: Feed, libraries: list[Path]) -> dict[str, float]:
    """Return each output's noise floor at the worst of several disturbances."""
    inputs, floors = load_feed(feed), dict[str, float]()
    exact = runtime_for(path, facts, libraries, _prepared(load_graph(path), facts)).run(inputs)
    for seed in range(_NOISE_SEEDS):
        with _jittered_file(path, facts, seed) as jittered:
            outputs = runtime_for(jittered, facts, libraries).run(jitter_inputs(inputs, facts.inputs, seed))
        for name, values in outputs.items():
            is_alike = values.shape == exact[name].shape
            noise = Difference.between(exact[name], values).relative_l2 if is_alike else 1.0
            floors[name] = max(floors.get(name, 0.0), noise)
    return floors


@contextlib.contextmanager
def _jittered_file(path: Path, facts: ModelFacts, seed: int) -> Iterator[Path]:
    model = _prepared(load_model(path), facts)
    jitter_weights(model, seed)
    with tempfile.TemporaryDirectory() as scratch:
        save_model(model, file := Path(scratch) / "jittered.onnx")
        del model
        yield file


def _save(arrays: Mapping[str, Array], folder: Path, prefix: str) -> dict[str, str]:
    files = {name: f"{prefix}-{position}.npy" for position, name in enumerate(arrays)}
    for name, file in files.items():
        np.save(folder / file, arrays[name], allow_pickle=False)
    return files
