"""Writes a reduced model where the user can take it, with whatever else it needs in order to fail."""

import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import yaml

from trtbot.config.targets import LOCAL_TARGET
from trtbot.investigate.reduce.pieces import own_samples
from trtbot.model.facts import ModelFacts
from trtbot.trial.context import RunContext
from trtbot.trial.record import Trial

_MOST_OPERATORS = 8


@dataclass(frozen=True)
class Reproducer:
    trial: Trial
    facts: ModelFacts
    model: Path
    samples: list[Path]

    @property
    def size(self) -> str:
        count, operators = self.facts.node_count, self.facts.operators
        listed = ", ".join(operators[:_MOST_OPERATORS]) + ", ..." * (len(operators) > _MOST_OPERATORS)
        return f"{count:,} node{'s' * (count != 1)} ({listed})"

    def command_for(self, model: str) -> str:
        job = self.trial.job
        words = ["trtbot", "check", f"./{model}" if model.startswith("-") else model, "--precision", job.precision]
        words += ["--target", job.target_name] * (job.target_name != LOCAL_TARGET)
        words += ["--tensorrt", job.target.tensorrt] if job.target.tensorrt else []
        return shlex.join([*words, "--no-fix"])

    def config_from(self, root: Path) -> str | None:
        """Return YAML for a trtbot.yml in `root`, if the failure was seen with settings of its own."""

        def relative(path: Path) -> str:
            return (path.absolute().relative_to(root) if path.absolute().is_relative_to(root) else path).as_posix()

        entry = self.trial.job.entry
        names = {name for port in self.facts.inputs for name in (port.name, *(port.shape or ()))}
        relevant = {key: {n: v for n, v in getattr(entry, key).items() if n in names} for key in ("dims", "inputs")}
        settings = entry.model_copy(update={**relevant, "samples": [*map(relative, self.samples)]}).model_dump(
            mode="json", include={*relevant, "samples", "keep_fp32", "tolerance", "builder"}, exclude_defaults=True
        )
        if not settings or self.trial.result.stage == "parse":
            return None
        config = {"models": [{"path": relative(self.model), **settings}]}
        return yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True)


def write_reproducer(context: RunContext, trial: Trial, destination: Path) -> Reproducer:
    if trial.model is None:
        raise ValueError("a model that did not load is no reproducer")
    destination.parent.mkdir(parents=True, exist_ok=True)
    if trial.model.facts.external_weights:
        context.graph.copy_model(source=trial.model.path, destination=destination.absolute())
    else:
        _copy(trial.model.path, destination)
    # The parser sees neither shapes nor values.
    sources = own_samples(trial) if trial.result.stage != "parse" else []
    samples = [_copy(sample, destination.with_name(f"{destination.stem}.{sample.name}")) for sample in sources]
    return Reproducer(trial, trial.model.facts, destination, samples)


def _copy(source: Path, destination: Path) -> Path:
    """Copy by way of a draft, so that a full disk leaves an earlier file whole."""
    draft = destination.with_name(f".{destination.name}.draft")
    try:
        return shutil.copyfile(source, draft).replace(destination)
    finally:
        draft.unlink(missing_ok=True)
