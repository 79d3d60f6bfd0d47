"""A config together with the folders that its paths refer to."""

from dataclasses import dataclass
from pathlib import Path

from trtbot.config.loader import find_config, load_config
from trtbot.config.root import Config
from trtbot.config.targets import LOCAL_TARGET, Target
from trtbot.errors import UsageError, did_you_mean


@dataclass(frozen=True)
class Project:
    root: Path  # holds the models and samples
    config: Config
    trusted_root: Path  # holds plugins, signatures and templates; on a pull request, the base branch's files
    config_path: Path | None = None

    def target(self, name: str) -> Target:
        if name in self.config.targets:
            return self.config.targets[name]
        if name == LOCAL_TARGET:
            return Target()
        known = [*self.config.targets, LOCAL_TARGET]
        hint = did_you_mean(name, known) or f" The targets: {', '.join(known)}."
        raise UsageError(f"There is no target named '{name}'.{hint}")

    def trusted_paths(self, names: list[str]) -> list[Path]:
        return [self.trusted_root / name for name in names]


def git_root(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def open_project(config_path: Path | None = None) -> Project:
    """Open the project around the working directory.

    Its root is the nearest folder with a config, up to the repository's root. A config named by the user does not
    move the root, so that one repository can have several.
    """
    here = Path.cwd()
    top = git_root(here) or here
    folders = [folder for folder in (here, *here.parents) if folder.is_relative_to(top)]
    found = None if config_path else next(filter(None, map(find_config, folders)), None)
    root = found.parent if found else top
    path = config_path or found
    config = _from_root(load_config(path), root) if path else Config.model_construct()
    _require_named_folders(config, root)
    return Project(root, config, root, path)


def _require_named_folders(config: Config, root: Path) -> None:
    """The default folders are optional, but one that the user named and that is missing would be ignored unseen."""
    defaults = Config.model_construct()  # which spares building the validator
    for key, names in (("signatures", config.signatures), ("templates", [config.templates])):
        for name in names:
            if name not in (*defaults.signatures, defaults.templates) and not (root / name).exists():
                raise UsageError(f"`{key}` in the config names '{name}', which does not exist in {root}.")


def _from_root(config: Config, root: Path) -> Config:
    """Make absolute model paths relative, since entries are matched against names from the root."""
    models = [entry.model_copy(update={"path": entry.path.removeprefix(f"{root}/")}) for entry in config.models]
    return config.model_copy(update={"models": models})
