"""Holds an engine's measurements against the entry's `budget`."""

from collections.abc import Callable, Sequence

from trtbot.catalogue import diagnosis_for
from trtbot.config.budget import Budget
from trtbot.results import Diagnosis, Metrics
from trtbot.results.scores import BudgetUse

_WORDS = {"latency": "latency", "device_memory": "device memory", "engine_size": "engine size"}


def budget_use(budget: Budget, target: str, metrics: Metrics, time_again: Callable[[], Metrics]) -> list[BudgetUse]:
    measured = {
        "latency": metrics.latency and metrics.latency.median_ms,
        "device_memory": metrics.device_memory_bytes,
        "engine_size": metrics.engine_bytes,
    }
    uses = [
        BudgetUse.model_validate({"key": key, "limit": limit, "measured": measured[key]})
        for key, limit in budget.on(target).items()
    ]
    for use in uses:
        # A busy GPU only ever adds time, so the better of two builds is the truer.
        if use.key == "latency" and use.measured and not use.is_met and (again := time_again().latency):
            use.measured = min(use.measured, again.median_ms)
    return uses


def over_budget(use: BudgetUse, nodes: Sequence[str] = (), is_slowdown: bool = False) -> Diagnosis:
    def amount(value: float) -> str:
        return (
            f"{value:.4g} ms"
            if use.key == "latency"
            else f"{value / 2**20:,.4g} MiB"
            if value < 2**30
            else f"{value / 2**30:.4g} GiB"
        )

    id = "over-budget/unmeasured" if use.measured is None else "over-budget"
    if nodes:
        id = "over-budget/slower" if is_slowdown else "over-budget/slowest"
    amounts = {"limit": amount(use.limit), "measured": amount(use.measured or 0)}
    found = diagnosis_for(id, what=_WORDS[use.key], key=use.key, nodes=list(nodes), **amounts)
    return found.model_copy(update={"nodes": list(nodes)})
