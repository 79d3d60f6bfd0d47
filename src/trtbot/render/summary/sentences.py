"""What a result says, in short plain sentences that every format shares."""

from collections.abc import Iterable

from trtbot.catalogue.wording import plural
from trtbot.render.summary import units
from trtbot.results import Diagnosis, Environment, Fix, NodeOrigin, OutputComparison, Result, Stage
from trtbot.results.changes import Delta, Quantity
from trtbot.results.predictions import Prediction
from trtbot.results.scores import BudgetUse, SlowLayer, is_budget_signature
from trtbot.worker.backends.registry import backend_entry

Fact = tuple[str, str]  # a label and its text

_MISMATCHES = {
    "non-finite": "holds NaN or Inf",
    "shape": "has the wrong shape",
    "missing": "is missing",
    "unstable": "differs from run to run",
    "inconclusive": "could not be judged",
}
_QUANTITIES = {
    "latency_ms": ("latency", units.milliseconds),
    "error": ("error", units.error),
    "engine_bytes": ("engine", units.size),
    "device_memory_bytes": ("device memory", units.size),
}
_MOST_COMPARISONS = 4
_MOST_NODES = 3


def was_run(result: Result) -> bool:
    return result.metrics.latency is not None or bool(result.comparisons)


def outcome(result: Result) -> str:
    """Say in a few words how far a job got."""
    if result.status == "failed":
        signature = next((cause.signature for cause in result.diagnoses), None)
        return failed_to(result.stage, signature) + (" (expected)" if result.expected_failure is not None else "")
    if result.status == "built":
        return "built, not compared" if was_run(result) else "built, not run"
    return "passed" if result.status == "passed" else "could not be checked"


def failed_to(stage: Stage, signature: str | None) -> str:
    if is_budget_signature(signature):
        return "failed to meet its budget"
    return "failed to match the reference" if stage == "compare" else f"failed to {stage}"


def outcome_and_latency(result: Result) -> str:
    timing = result.metrics.latency
    return f"{outcome(result)}, {units.milliseconds(timing.median_ms)}" if timing else outcome(result)


def job_facts(result: Result) -> list[Fact]:
    """Return what was done and measured in a job. Why it failed is left to its causes."""
    facts = [
        ("precision", result.precision_method or ""),
        *(("shapes", text) for text in shapes(result)),
        *(("accuracy", text) for text in accuracy(result)),
        *(("score", f"`{score.output}`: {score.summary}") for score in result.scores),
        ("latency", latency(result)),
        ("engine", engine(result)),
        *(("budget", budget(use)) for use in result.budget),
        *(("slow layer", slow_layer(layer)) for layer in result.slow_layers[:_MOST_NODES]),
        *baseline_facts(result),
        *(("predicted", text) for prediction in result.predictions for text in refusals(prediction)),
        *(("note", note) for note in result.notes),
    ]
    return [(label, text) for label, text in facts if text]


def origins(result: Result) -> list[Fact]:
    """Say where the settings came from, with those of one source together."""
    by_source: dict[str, list[str]] = {}
    for setting, source in result.settings_from.items():
        by_source.setdefault(source, []).append(setting)
    return [("settings", f"{units.listing(names, 10)} from {source}") for source, names in by_source.items()]


def budget(use: BudgetUse) -> str:
    show = units.milliseconds if use.key == "latency" else units.size
    measured = "not measured" if use.measured is None else show(use.measured)
    return f"{use.key.replace('_', ' ')} {measured}, of {show(use.limit)}"


def slow_layer(layer: SlowLayer) -> str:
    before = "" if layer.before_ms is None else f"{units.milliseconds(layer.before_ms)} → "
    return f"{_names(layer.nodes)}{' (new)' * bool(layer.new_nodes)}: {before}{units.milliseconds(layer.ms)}"


def refusals(prediction: Prediction) -> list[str]:
    return [
        f"{prediction.release} will {'miscompute' if each.is_ignored else 'refuse'} {_names(each.nodes)}: {each.reason}"
        + (f" before {each.since}" if each.since else "")
        for each in prediction.refusals
    ] or [f"no refusal by {prediction.release} is known, which is not a pass"]


def predictions(results: Iterable[Result]) -> list[str]:
    """Say in one line for each release which models it is expected to refuse, or to get wrong."""
    models: dict[str, list[str]] = {}
    for result in results:
        for prediction in filter(lambda each: each.refusals, result.predictions):
            verb = "miscompute" if all(each.is_ignored for each in prediction.refusals) else "refuse"
            models.setdefault(f"{prediction.release} will {verb}", []).append(result.model)
    return [f"Predicted, not tried: {fate} {_names(names)}." for fate, names in models.items()]


def against_base(result: Result, quantity: Quantity) -> str:
    """Give a latency or an engine's size, with its change from the baseline."""
    timing = result.metrics.latency
    value = (timing and timing.median_ms) if quantity == "latency_ms" else result.metrics.engine_bytes
    deltas = result.attribution.deltas if result.attribution else []
    before = next((each.before for each in deltas if each.quantity == quantity), None)
    change = f" ({round(100 * (value / before - 1)):+}%)" if value and before else ""
    return _QUANTITIES[quantity][1](value) + change if value else ""


def baseline_facts(result: Result) -> list[Fact]:
    if result.attribution is None:
        return []
    attribution = result.attribution
    return [
        ("history", attribution.summary if attribution.origin != "unchanged" else ""),
        *((change.kind, change.summary) for change in attribution.changes),
        ("baseline", attribution.baseline),
        ("change", ", ".join(delta(item) for item in attribution.deltas)),
    ]


def shapes(result: Result) -> list[str]:
    """Describe the profile, with the inputs that share their shapes together."""
    inputs: dict[str, list[str]] = {}
    for name, profile in result.shapes.items():
        sizes = ["x".join(map(str, shape)) or "scalar" for shape in profile]
        labelled = ", ".join(f"{label} {size}" for label, size in zip(("min", "opt", "max"), sizes, strict=False))
        inputs.setdefault(sizes[0] if len(set(sizes)) == 1 else labelled, []).append(name)
    return [f"{units.listing(names)}: {text}" for text, names in inputs.items()]


def accuracy(result: Result) -> list[str]:
    """Describe each output that did not match, or else the one that came closest to its tolerance."""
    ranked = sorted(result.comparisons, key=lambda item: (item.failed, _share_of_tolerance(item)), reverse=True)
    notable: dict[str, OutputComparison] = {}
    for item in ranked:
        if item.outcome != "match":
            notable.setdefault(item.output, item)
    if not notable:
        return [comparison(item) for item in ranked[:1]]
    lines = [comparison(item) for item in list(notable.values())[:_MOST_COMPARISONS]]
    left_out = len(notable) - len(lines)
    return [*lines, f"and {plural(left_out, 'more output')}"] if left_out else lines


def comparison(item: OutputComparison) -> str:
    subject = f"`{item.output}` at {item.inputs}"
    if item.outcome in _MISMATCHES:
        return f"{subject} {_MISMATCHES[item.outcome]}" + (f": {item.detail}" if item.detail else "")
    if item.error is None:
        return f"{subject} {'differs' if item.failed else 'matches'}" + (f": {item.detail}" if item.detail else "")
    floor = None if item.noise_floor is None else f"noise floor {units.error(item.noise_floor)}"
    if item.failed and item.detail:  # which has the error in it
        return f"{subject}: {item.detail}" + (f" ({floor})" if floor else "")
    tolerance = None if item.tolerance is None else f"tolerance {units.error(item.tolerance)}"
    text = ", ".join(filter(None, [f"{subject}: error {units.error(item.error)}", tolerance, floor]))
    return f"{text} ({item.detail})" if item.detail else text


def latency(result: Result) -> str:
    timing = result.metrics.latency
    if timing is None:
        return ""
    text = (
        f"median {units.milliseconds(timing.median_ms)}, p95 {units.milliseconds(timing.p95_ms)}, "
        f"spread {timing.spread:.0%} over {plural(timing.runs, 'run')}"
    )
    return f"{text}, while the GPU was throttled" if timing.throttled else text


def engine(result: Result) -> str:
    metrics = result.metrics
    parts = []
    if metrics.engine_bytes is not None:
        parts.append(units.size(metrics.engine_bytes))
    if metrics.device_memory_bytes is not None:
        parts.append(f"{units.size(metrics.device_memory_bytes)} of device memory")
    if parts and metrics.build_seconds is not None:
        parts.append(f"built in {metrics.build_seconds:.1f} s")
    return ", ".join(parts)


def delta(item: Delta) -> str:
    label, show = _QUANTITIES[item.quantity]
    before, after = show(item.before), show(item.after)
    if before == after:
        return f"{label} unchanged"
    has_share = item.before > 0 and item.quantity != "error"
    return f"{label} {before} → {after}" + (f" ({item.after / item.before - 1:+.0%})" if has_share else "")


def environment(machine: Environment) -> str:
    """Name the TensorRT and the device."""
    parts = [f"{machine.product_name} {machine.tensorrt}" if machine.tensorrt else "no TensorRT"]
    if not (backend := backend_entry(machine.backend)).uses_bindings:
        parts[0] += f" through {backend.tool}"
    board = machine.jetson
    parts.append((board and board.model) or (machine.gpu and machine.gpu.name) or "no GPU")
    if board:
        parts += _named({"JetPack": board.jetpack, "L4T": board.l4t, "power mode": board.power_mode})
    return ", ".join(parts + _named({"driver": machine.driver, "CUDA": machine.cuda}))


def tools(machine: Environment) -> str:
    """Name the rest of the environment, which a bug report needs and a verdict does not."""
    versions = {
        "compute capability": machine.gpu.compute_capability if machine.gpu else None,
        "Polygraphy": machine.polygraphy,
        "ONNX Runtime": machine.onnxruntime,
        "Python": machine.python,
        "platform": machine.platform,
    }
    return ", ".join(_named(versions))


def environments(results: Iterable[Result]) -> list[tuple[str, Environment]]:
    """Return each target's distinct environments."""
    found = {
        (result.target, environment(result.environment)): result.environment for result in results if result.environment
    }
    return [(target, machine) for (target, _), machine in found.items()]


def proof(fix: Fix) -> str:
    """Say how far a verified fix was tried, and what it costs."""
    if fix.verified == "matches":
        text = "the engine builds, runs and matches the reference"
    else:
        text = "the engine builds, but was not compared"
    if fix.latency_ms is None:
        return text
    before = "" if fix.latency_before_ms is None else f"{units.milliseconds(fix.latency_before_ms)} → "
    return f"{text}; latency {before}{units.milliseconds(fix.latency_ms)}"


def nodes(diagnosis: Diagnosis, limit: int = _MOST_NODES) -> str:
    """List the nodes to blame, each with its place in the model's source where that is known."""
    origins = {origin.node: _origin(origin) for origin in diagnosis.origins}
    return units.listing((f"`{name}`{origins.get(name, '')}" for name in diagnosis.nodes), limit)


def classification(diagnosis: Diagnosis) -> str:
    text = units.listing([diagnosis.category, diagnosis.signature, f"{diagnosis.confidence} confidence"])
    return f"{text}, {diagnosis.count:,} errors" if diagnosis.count > 1 else text


def _origin(origin: NodeOrigin) -> str:
    module, source = origin.module and f" in `{origin.module}`", origin.source and f", `{origin.source}`"
    return f" ({origin.op_type}{module or ''}{source or ''})"


def _share_of_tolerance(item: OutputComparison) -> float:
    return (item.error or 0.0) / (item.tolerance or 1.0)


def _named(values: dict[str, str | None]) -> list[str]:
    return [f"{name} {value}" for name, value in values.items() if value]


def _names(names: Iterable[str]) -> str:
    return units.listing((f"`{name}`" for name in names), _MOST_NODES)
