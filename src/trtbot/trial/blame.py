"""The model's fault or the runner's? A result is `failed` for the one and `error` for the other."""

from collections.abc import Sequence

from trtbot.results import Category, Diagnosis, Result, Status
from trtbot.runner.worker_report import WorkerReport

_OF_THE_RUNNER: tuple[Category, ...] = ("installation", "gpu-unsupported", "engine-incompatible")
# No fault of a machine shows as one of these.
_OF_THE_MODEL: tuple[Category, ...] = (
    "unsupported-operator",
    "unsupported-form",
    "missing-plugin",
    "invalid-model",
    "shape-profile",
    "shape-mismatch",
    "type-mismatch",
    "quantization",
    "size-limit",
    "usage",
    "budget",
)
_NEED_A_GPU = ("plugin-needs-gpu", "refit-needs-gpu")
_OF_THE_MOMENT: tuple[Category, ...] = ("out-of-memory", "runtime", "unknown")


def status_of_unfinished(outcome: WorkerReport) -> Status:
    """Blame a worker that did not finish, before its log has been read."""
    # A worker that never reached the parser has not seen the model.
    return "error" if outcome.trouble or outcome.stage == "load" or limit_reached(outcome) else "failed"


def limit_reached(outcome: WorkerReport) -> str | None:
    """Say which of the runner's limits stopped a worker. On a larger or less busy runner, the model may be fine."""
    ending = outcome.exit
    if ending.timed_out:
        return f"The runner stopped the {outcome.stage} stage at `limits.timeout`."
    if ending.memory_exceeded:
        return f"The runner stopped the {outcome.stage} stage for want of memory. `limits.memory` sets the limit."
    return (
        f"The system killed the {outcome.stage} stage, most likely for want of memory."
        if ending.signal == "SIGKILL"
        else None
    )


def only_lacks_a_gpu(diagnoses: Sequence[Diagnosis]) -> bool:
    return bool(diagnoses) and all(diagnosis.signature in _NEED_A_GPU for diagnosis in diagnoses)


def status_given_causes(status: Status, diagnoses: Sequence[Diagnosis]) -> Status:
    return "error" if diagnoses and diagnoses[0].category in _OF_THE_RUNNER else status


def may_be_the_machine(result: Result) -> bool:
    """Tell whether a healthy model has to be tried on the same machine before this one is blamed."""
    cause = next(iter(result.diagnoses), None)
    is_plainly_the_model = cause is not None and cause.category in _OF_THE_MODEL and cause.confidence != "low"
    is_simulated = result.stage == "compare" and not result.comparisons
    return result.status in ("failed", "error") and not is_plainly_the_model and not is_simulated


def weigh_canary(result: Result, canary: Result) -> None:
    """Put the blame for a failure on the runner if the healthy model has failed there too."""
    if canary.status not in ("passed", "built"):
        result.status = "error"
        result.reason = (
            "The model is not to blame: a model of one Conv fails on this runner too. "
            f"{describe_failure(canary)} Run `trtbot doctor` there."
        )
    elif result.status == "error":
        result.notes.append("A model of one Conv works on this runner, so its TensorRT is not broken as a whole.")


def describe_failure(result: Result) -> str:
    causes = [cause.summary for cause in result.diagnoses if cause.category != "unknown" or not result.reason]
    return " ".join(filter(None, [result.reason, *causes[:1]])) or f"It stopped at the {result.stage} stage."


def is_reproducible(result: Result, outcome: WorkerReport) -> bool:
    """Tell whether a result follows from the model alone. Only such a one may be cached."""
    ending = outcome.exit
    return not (
        result.status == "error"
        or ending.signal
        or ending.timed_out
        or ending.memory_exceeded
        or any(comparison.outcome == "unstable" for comparison in result.comparisons)
        or any(diagnosis.category in (*_OF_THE_MOMENT, *_OF_THE_RUNNER) for diagnosis in result.diagnoses)
    )
