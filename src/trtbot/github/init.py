"""What `trtbot init` writes: a workflow, and a config drawn from the repository's models."""

import json
import re
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from trtbot.config.project import Project
from trtbot.errors import TrtbotError, UsageError
from trtbot.git import ask_git
from trtbot.model.shapes.plan import plan_shapes
from trtbot.resources import shipped_folder
from trtbot.sources.discovery import FoundModel, find_models
from trtbot.sources.importers.search import find_deployment_files
from trtbot.trial.context import RunContext
from trtbot.trial.load import load

_UNFILLED_ACTION = re.compile(r"OWNER/trtbot@REF( #.*)")
_ACTION = re.compile(r"[\w.-]+/[\w./-]+@[\w./-]+", re.ASCII)
_PLAIN_IN_YAML = re.compile(r"[A-Za-z_][\w./-]*", re.ASCII)
_YAML_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_HEADER = """\
# Which models trtbot checks, and where. Every key is optional.
models:
  - path: "**/*.onnx" # every model, in FP32 and FP16, unless its deployment names a precision
"""
_TARGETS = """
# Each target is a job in the fleet workflow. Its labels choose the runner.
targets:
  server:
    runs-on: [self-hosted, gpu]
  # orin:
  #   runs-on: [self-hosted, jetson-orin]
"""


@dataclass(frozen=True)
class NewFile:
    name: str
    content: str


def workflow_file(project: Project, kind: str, action: str | None) -> NewFile:
    if action and not _ACTION.fullmatch(action):
        raise UsageError(f"'{action}' is not of the form OWNER/REPO@REF.")
    text = (shipped_folder("workflows") / f"{kind}.yml").read_text(encoding="utf-8")
    text = text.replace("branches: [main]", f"branches: [{_scalar(_default_branch(project.root))}]")
    if action:
        is_pinned = re.search("@[0-9a-f]{40}$", action)
        excuse = "" if is_pinned else " # zizmor: ignore[unpinned-uses] a full commit id would be safer"
        text = _UNFILLED_ACTION.sub(action + excuse, text)
    if any(target.container for target in project.config.targets.values()):
        text = text.replace("# container:", "container:")
    return NewFile(
        f".github/workflows/trtbot-{kind}.yml" if kind in ("scheduled", "release") else ".github/workflows/trtbot.yml",
        text,
    )


def config_file(project: Project, with_targets: bool) -> NewFile:
    with RunContext(project) as context:
        models = find_models(project)
        deployed = find_deployment_files(project, models)
        entries = [
            f"  - path: {_scalar(model.name)}\n    deployed_with: {_scalar(deployed[model.name])}\n"
            if model.name in deployed
            else _entry(context, model)
            for model in models
        ]
    return NewFile("trtbot.yml", "".join([_HEADER, *entries, _TARGETS if with_targets else ""]))


def installed_action() -> str | None:
    """Return OWNER/REPO@COMMIT if pip installed this trtbot from a repository on GitHub."""
    try:
        origin = json.loads(metadata.distribution("trtbot").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    match = re.search(r"github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", origin.get("url", ""))
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"{match[1]}@{commit}" if match and commit else None


def _entry(context: RunContext, model: FoundModel) -> str:
    """Show a model's inputs. Its sizes stay comments: as settings, a wrong guess would fail a healthy model."""
    try:
        inputs = load(context, model.path, model.boundary).facts.inputs
        guessed = plan_shapes(inputs, model.entry).guessed
    except TrtbotError as error:
        return _comment(f"{model.name} could not be read: {error}")
    ports = ", ".join(f"{port.name} {port.dtype} {port.shape}".replace("'", "") for port in inputs)
    lines = [_comment(f"{model.name} takes {ports or 'no input'}.")]
    if guessed:
        lines.append(_comment("To replace trtbot's guesses with the min, opt and max that you ship, uncomment:"))
        sizes = ", ".join(f"{_scalar(name)}: {list(guess)}" for name, guess in guessed.items())
        lines.append(f"  # - path: {_scalar(model.name)}\n  #   dims: {{{sizes}}}\n")
    return "".join(lines)


def _comment(text: str) -> str:
    return f"  # {''.join(character if character.isprintable() else ' ' for character in text[:500])}\n"


def _scalar(text: str) -> str:
    is_plain = _PLAIN_IN_YAML.fullmatch(text) and text.lower() not in _YAML_WORDS
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())


def _default_branch(root: Path) -> str:
    for command in (["symbolic-ref", "--short", "refs/remotes/origin/HEAD"], ["branch", "--list", "main", "master"]):
        if words := (ask_git(root, *command) or "").replace("*", "").split():
            return words[0].removeprefix("origin/")
    return "main"
