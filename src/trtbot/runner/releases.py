"""TensorRT releases side by side, each in a cached virtual environment of its own.

They come through pip, so a team's index, proxy and certificate settings apply. trtbot brings Polygraphy to the
worker itself, so an environment holds only the release, NumPy and the CUDA runtime.
"""

import hashlib
import importlib.util
import logging
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from trtbot.activity import doing
from trtbot.errors import RunnerError, UsageError
from trtbot.resources import cache_folder
from trtbot.worker.system.jetson import is_jetson

NVIDIA_PACKAGES = (
    "tensorrt",
    "tensorrt-cu11",
    "tensorrt-cu12",
    "tensorrt-cu13",
    "tensorrt-rtx",
    "tensorrt-rtx-cu12",
    "tensorrt-rtx-cu13",
)
_EXACT_PIN = re.compile(r"([\w.-]+)==(\d+(?:\.\d+){1,3}(?:\.post\d+)?)", re.ASCII)
_LOCK_FILE = "requirements.lock"  # written last, so it also marks an environment as complete
# Some releases come as source packages, whose setup script runs.
_SECRET_VARIABLE = re.compile(r"(?!PIP_)(ACTIONS_|INPUT_|GITHUB_|GIT_CONFIG|.*(TOKEN|SECRET|PASSWORD|CREDENTIAL|_KEY))")
_INSTALL_SECONDS = 3600
_LISTING_SECONDS = 120

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Release:
    package: str
    version: Version

    def __str__(self) -> str:
        return f"{self.package}=={self.version}"

    @property
    def is_rtx(self) -> bool:
        return "rtx" in self.package


def is_nvidia_requirement(text: str) -> bool:
    """Tell whether the text is exactly NAME==VERSION for one of NVIDIA's packages, which a pull request may ask for."""
    match = _EXACT_PIN.fullmatch(text)
    return match is not None and canonicalize_name(match[1]) in NVIDIA_PACKAGES


def interpreter_for(requirement: str, python: str | None = None) -> Path:
    """Return an interpreter that has the release, made from `python`. Only the first call needs the network."""
    if is_jetson():
        raise UsageError(
            f"A Jetson uses JetPack's own TensorRT, so {requirement} cannot be installed beside it. "
            "Leave out `tensorrt`, or upgrade JetPack."
        )
    release = resolve(requirement)
    try:
        return _environment(release, python)
    except RunnerError as error:
        known = re.search(r"\(from versions: (\d[^)]*)\)\s+ERROR: No matching distribution found for (\S+)", str(error))
        if known and known[2] == str(release):
            raise UsageError(f"There is no {release}. The releases: {known[1]}.") from error
        raise


def resolve(requirement: str) -> Release:
    """Return the release that a requirement means: its pin, or else the newest that it allows."""
    parsed = _parse(requirement)
    package = canonicalize_name(parsed.name)
    for clause in parsed.specifier:
        if clause.operator == "==" and not clause.version.endswith("*"):
            return Release(package, Version(clause.version))
    try:
        versions = _published(package)
    except RunnerError:
        if not (versions := tuple(parsed.specifier.filter(installed_versions(package)))):
            raise
    if allowed := list(parsed.specifier.filter(versions)):
        return Release(package, max(allowed))
    raise UsageError(f"No release matches {requirement}. The releases: {', '.join(map(str, versions))}.")


def newest_release(package: str) -> str:
    """Return the index's newest release of a package, as NAME==VERSION."""
    name = canonicalize_name(_parse(package).name)
    return str(Release(name, max(_published(name))))


def releases_between(start: Version, end: Release, offline: bool = False) -> list[Release]:
    """Return the releases strictly between the two, going from `start`. Offline, only the installed ones are known."""
    low, high = sorted((start.release, end.version.release))
    versions = installed_versions(end.package) if offline else _published(end.package)
    # A post-release repackages the same library, so it stands in for it.
    newest = {version.release: version for version in sorted(versions) if low < version.release < high}
    return [Release(end.package, version) for version in sorted(newest.values(), reverse=start > end.version)]


def installed_versions(package: str) -> list[Version]:
    locks = (cache_folder() / "releases").glob(f"*/{package}/*/{_LOCK_FILE}")
    return sorted({Version(lock.parent.name) for lock in locks})


def _parse(requirement: str) -> Requirement:
    example = "Write one such as tensorrt-cu12==10.16.1.11 or tensorrt-rtx==1.7.1.116."
    try:
        parsed = Requirement(requirement.strip())
    except InvalidRequirement as error:
        raise UsageError(f"'{requirement}' is not a pip requirement. {example}") from error
    if "tensorrt" not in parsed.name.lower():
        raise UsageError(f"'{requirement}' does not name a TensorRT package. {example}")
    if parsed.url:
        raise UsageError(f"Install {requirement} yourself, and name that interpreter in the target's `python`.")
    return parsed


def _published(package: str) -> tuple[Version, ...]:
    # An environment that uv or pipx made has no pip of its own.
    python = sys.executable if importlib.util.find_spec("pip") else str(_environment(None, None))
    command = [python, "-m", "pip", "index", "versions", "--retries", "1", package]
    output = _run(command, f"list the releases of {package}", _LISTING_SECONDS)
    listed = re.search(r"^Available versions: (.+)$", output, re.MULTILINE)
    if not listed:
        raise RunnerError(f"pip lists no release of {package}.")
    return tuple(sorted(map(Version, listed[1].split(", "))))


def _environment(release: Release | None, python: str | None) -> Path:
    """Return the interpreter of a release's environment, or of one with only pip."""
    name = f"{release.package}/{release.version}" if release else "pip"
    base = _base_interpreter(python)
    folder = cache_folder() / "releases" / _interpreter_tag(base) / name
    interpreter = folder / "bin" / "python"
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not ((folder / _LOCK_FILE).exists() and interpreter.exists()):
                _install(folder, base, release)
    except OSError as error:
        raise RunnerError(f"Cannot write to {folder}: {error.strerror}. TRTBOT_CACHE_DIR moves the cache.") from error
    return interpreter


def _install(folder: Path, base: Path, release: Release | None) -> None:
    # An environment cannot be moved, so it is made in place, and removed if that fails or was cut short before.
    shutil.rmtree(folder, ignore_errors=True)
    pip = [str(folder / "bin" / "python"), "-I", "-m", "pip", "--disable-pip-version-check", "--no-input"]
    try:
        with doing(f"Installing {release or 'pip'}", total=0):
            _create(folder, base)
            (folder / _LOCK_FILE).write_text(_fill(pip, release) if release else "")
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _fill(pip: list[str], release: Release) -> str:
    """Install a release, and return what that brought."""
    _log.info("Installing %s. Later runs reuse it.", release)
    _run(
        [*pip, "install", "--no-compile", str(release), "numpy", *_held_back(release)],
        f"install {release}",
        _INSTALL_SECONDS,
    )
    # Polygraphy runs engines through libcudart, which not every release brings.
    runtime = f"nvidia-cuda-runtime-{'cu11' if release.package.endswith('cu11') else 'cu12'}"
    try:
        _run([*pip, "install", "--no-compile", runtime], f"install {runtime}")
    except RunnerError:
        _log.warning("%s could not be installed, so running an engine needs this machine's CUDA toolkit.", runtime)
    return _run([*pip, "freeze"], "list what was installed")


def _held_back(release: Release) -> list[str]:
    """TensorRT 8 needs cuDNN 8, and its packages set no upper bound."""
    if release.version.major != 8 or release.package not in NVIDIA_PACKAGES:
        return []
    return [f"nvidia-cudnn-{'cu12' if release.version.minor >= 6 else 'cu11'}<9"]


def _create(folder: Path, base: Path) -> None:
    purpose = f"make a virtual environment with {base}"
    try:
        _run([str(base), "-I", "-m", "venv", str(folder)], purpose)
    except RunnerError:
        # Debian and Ubuntu ship `venv` apart from Python.
        if not (uv := shutil.which("uv")):
            raise
        shutil.rmtree(folder, ignore_errors=True)
        _run([uv, "venv", "--no-project", "--seed", "--python", str(base), str(folder)], purpose)


def _base_interpreter(python: str | None) -> Path:
    found = shutil.which(Path(python).expanduser()) if python else sys.executable
    if not found:
        raise RunnerError(f"There is no interpreter {python} on this machine. Check the target's `python`.")
    return Path(found).resolve()


@cache
def _interpreter_tag(base: Path) -> str:
    """Tell interpreters apart by path and version, since a cache may be shared by containers."""
    script = "import platform, sys; print('%d.%d' % sys.version_info[:2], platform.machine(), sep='-')"
    version = _run([str(base), "-I", "-S", "-c", script], f"start {base}").strip()
    return f"python{version}-{hashlib.sha256(os.fsencode(base)).hexdigest()[:8]}"


def _run(command: list[str], purpose: str, timeout: float = 600) -> str:
    variables = {name: value for name, value in os.environ.items() if not _SECRET_VARIABLE.match(name)}
    variables.pop("PYTHONPATH", None)
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, cwd="/", env=variables, timeout=timeout
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise RunnerError(f"Could not {purpose}: {error}") from error
    if done.returncode:
        lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
        raise RunnerError("\n".join([f"Could not {purpose}:", *lines[-8:]]))
    return done.stdout.decode(errors="replace")
