"""Keeps a trial's files, and writes the command that reproduces it."""

import os
import re
import shlex
import shutil
from pathlib import Path

from trtbot.config.loader import CONFIG_NAMES
from trtbot.config.targets import LOCAL_TARGET
from trtbot.runner.cache import digest_of
from trtbot.trial.build import ENGINE_NAME
from trtbot.trial.context import RunContext
from trtbot.trial.job import Job
from trtbot.trial.record import Trial


def job_folder_name(job: Job) -> str:
    """Return a name that is safe in a shell and in an artifact."""
    readable = re.sub(r"[^A-Za-z0-9_.]+", "-", f"{Path(job.name).stem[:60]}-{job.target_name[:30]}-{job.precision}")
    return f"{readable.strip('-.')}-{digest_of(job.key)[:6]}"


def job_folder(context: RunContext, job: Job) -> Path:
    """Return the folder for the files that a job hands over."""
    folder = context.out / job_folder_name(job)
    context.once(("job folder", folder), lambda: shutil.rmtree(folder, ignore_errors=True))  # an earlier run's files
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def shown_path(path: Path) -> str:
    """Return a path as the user would type it in the working directory."""
    return os.path.relpath(path) if path.absolute().is_relative_to(Path.cwd()) else str(path)


def typed_path(context: RunContext, job: Job) -> str:
    # Reports name models from the root, and that is also where a workflow's reader will stand.
    model = shown_path(job.path) if Path.cwd().is_relative_to(context.project.root) else job.name
    return f"./{model}" if model.startswith("-") else model


def reproducing_command(context: RunContext, job: Job) -> str:
    project = context.project
    words = ["trtbot", "check", typed_path(context, job), "--precision", job.precision]
    if (
        project.config_path
        and project.config_path.absolute() not in [project.root / name for name in CONFIG_NAMES]
        and project.root == project.trusted_root
    ):
        words += ["--config", shown_path(project.config_path)]
    if job.target_name != LOCAL_TARGET:
        words += ["--target", job.target_name]
    configured = project.config.targets.get(job.target_name)
    if job.target.tensorrt and job.target.tensorrt != (configured.tensorrt if configured else None):
        words += ["--tensorrt", job.target.tensorrt]
    return shlex.join(words)


def keep_files(context: RunContext, trial: Trial) -> None:
    """Keep the log of a failure; with `--out`, every log and a script that reproduces the job."""
    result, build = trial.result, trial.build
    result.command = reproducing_command(context, trial.job)
    if not context.keeps_everything and (build is None or build.outcome.succeeded) and not context.keeps_copies:
        return
    try:
        folder = job_folder(context, trial.job)
        script = folder / "reproduce.sh"
        script.write_text(f"#!/bin/sh\nexec {result.command} --no-cache\n", encoding="utf-8", errors="surrogateescape")
        script.chmod(0o755)
        if build:
            result.log = shown_path(shutil.copyfile(build.log, folder / build.log.name))
            for file in (
                (*build.folder.glob(ENGINE_NAME), *build.folder.glob("converted/*")) if context.keeps_copies else ()
            ):
                shutil.copyfile(file, folder / file.name)
    except OSError as error:
        result.notes.append(f"This job's files could not be kept: {error.strerror}.")
