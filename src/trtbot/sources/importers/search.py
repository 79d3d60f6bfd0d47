"""Finds the file that each model is deployed with, for `trtbot init`."""

import contextlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from trtbot.config.patterns import scan
from trtbot.config.project import Project
from trtbot.sources.discovery import FoundModel, is_foreign
from trtbot.sources.files import deployments_of

_MAY_DEPLOY = re.compile(r"(?i)(make|docker)file|\.(sh|bash|mk|bat|txt|ya?ml|cfg|ini|md)$")
_BUILDS = re.compile(rb"trtexec|(?m:^\s*onnx-file\s*[=:])")
_LARGEST_FILE = 2**18


def find_deployment_files(project: Project, models: Sequence[FoundModel]) -> dict[str, str]:
    """Only a file that names the model, and that can be read in full, is chosen. A script wins over a document."""
    texts = {}
    for entry in scan(project.root, is_foreign, project.root):
        with contextlib.suppress(OSError):
            if _MAY_DEPLOY.search(entry.name) and entry.is_file() and entry.stat().st_size <= _LARGEST_FILE:
                texts[os.path.relpath(entry.path, project.root)] = Path(entry).read_bytes()
    names = sorted(
        (name for name in texts if _BUILDS.search(texts[name])), key=lambda name: name.lower().endswith(".md")
    )
    found = {}
    for model in models:
        stem = re.compile(rb"(?<![\w.-])" + re.escape(os.fsencode(PurePosixPath(model.name).name)))
        for name in (name for name in names if model.name not in found and stem.search(texts[name])):
            trial = replace(model, entry=model.entry.model_copy(update={"deployed_with": name}))
            if not any(each.problem for each in deployments_of(project.root, trial)):
                found[model.name] = name
    return found
