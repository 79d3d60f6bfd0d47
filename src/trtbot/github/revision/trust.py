"""Which settings a pull request may bring with it. Everything else comes from the base branch."""

from trtbot.config import Config, ModelEntry, Target
from trtbot.runner.releases import is_nvidia_requirement


def config_for_pull_request(base: Config, proposed: Config, before: Config) -> Config:
    """Return the base branch's config with the pull request's `models`, and its TensorRT releases where they are safe.

    `before` is the config that the pull request started from. What it left alone follows the base branch.
    """
    models = base.models if proposed.models == before.models else proposed.models
    targets = {
        name: _with_proposed_release(target, proposed.targets.get(name), before.targets.get(name))
        for name, target in base.targets.items()
    }
    return on_known_targets(base.model_copy(update={"models": models, "targets": targets}))


def on_known_targets(config: Config) -> Config:
    """Leave out targets that do not exist yet. A model with none left is checked on all, rather than on none."""
    return config.model_copy(update={"models": [_on_known_targets(entry, config) for entry in config.models]})


def postponed_sections(effective: Config, proposed: Config, before: Config) -> list[str]:
    """Name the sections that the pull request changes, but that only count once it is merged."""
    return [
        name
        for name in Config.model_fields
        if name != "models" and getattr(proposed, name) not in (getattr(before, name), getattr(effective, name))
    ]


def _with_proposed_release(target: Target, proposed: Target | None, before: Target | None) -> Target:
    release = proposed and proposed.tensorrt
    if release and release != (before and before.tensorrt) and is_nvidia_requirement(release):
        return target.model_copy(update={"tensorrt": release})
    return target


def _on_known_targets(entry: ModelEntry, config: Config) -> ModelEntry:
    known = [name for name in entry.targets if name in config.targets]
    return entry if known == entry.targets else entry.model_copy(update={"targets": known})
