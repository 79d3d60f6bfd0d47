"""Which settings a pull request may bring with it. Everything else comes from the base branch."""

from trtbot.config import Config, ModelEntry, Target
from trtbot.runner.releases import is_nvidia_requirement


def config_for_pull_request(base: Config, merged: Config) -> Config:
    """Return the base branch's config with the merge's `models`, and its TensorRT releases where they are safe."""
    targets = {name: _with_proposed_release(target, merged.targets.get(name)) for name, target in base.targets.items()}
    return on_known_targets(base.model_copy(update={"models": merged.models, "targets": targets}))


def on_known_targets(config: Config) -> Config:
    """Leave out targets that do not exist yet. A model with none left is checked on all, rather than on none."""
    return config.model_copy(update={"models": [_on_known_targets(entry, config) for entry in config.models]})


def postponed_sections(effective: Config, merged: Config) -> list[str]:
    """Name the sections that the pull request changes, but that only count once it is merged."""
    return [
        name for name in Config.model_fields if name != "models" and getattr(merged, name) != getattr(effective, name)
    ]


def _with_proposed_release(target: Target, proposed: Target | None) -> Target:
    release = proposed and proposed.tensorrt
    return target.model_copy(update={"tensorrt": release}) if release and is_nvidia_requirement(release) else target


def _on_known_targets(entry: ModelEntry, config: Config) -> ModelEntry:
    known = [name for name in entry.targets if name in config.targets]
    return entry if known == entry.targets else entry.model_copy(update={"targets": known})
