import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata, util
from pathlib import Path

import pytest

from tests.support import models
from tests.support.targets import ORIN, open_context, trial_on, write_files, write_script
from trtbot.results import Gpu
from trtbot.runner import gpus
from trtbot.runner.hosts.local import WORKER_FOLDER, polygraphy_folder
from trtbot.worker.system import gpu_lock, interpreters, system_files

TWINS = [Gpu(name="NVIDIA L4", uuid=f"GPU-{letter}") for letter in "ab"]


@pytest.fixture
def model(tmp_path):
    return models.save_healthy(tmp_path / "m.onnx")


@pytest.mark.parametrize(
    ("on_path", "system", "expected"), [(0, 0, "bin/python3"), (1, 0, "system/python3"), (1, 1, sys.executable)]
)
def test_without_bindings_of_its_own_trtbot_borrows_an_interpreter(tmp_path, monkeypatch, on_path, system, expected):
    monkeypatch.setattr(interpreters, "_MODULES", ("not_installed",))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    write_script(tmp_path / "bin" / "python3", f"exit {on_path}")
    monkeypatch.setattr(interpreters, "_SYSTEM_PYTHON", write_script(tmp_path / "system" / "python3", f"exit {system}"))
    assert interpreters.default_interpreter(lambda command: not subprocess.call(command)) == str(tmp_path / expected)


def test_a_borrowed_interpreter_builds(tmp_path, monkeypatch, model):
    monkeypatch.setattr(interpreters, "_MODULES", ("not_installed",))
    write_script(tmp_path / "bin" / "python3", f'echo >>{tmp_path}/calls; exec $PYTHON "$@"')
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    with open_context(tmp_path) as context:
        assert trial_on(context, model).result.status == "built"
    assert (tmp_path / "calls").read_text() == "\n\n"  # the question, then one worker for the probe and the build


def test_each_worker_sees_one_gpu_and_two_gpus_work_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(gpus, "installed_gpus", lambda: TWINS)
    monkeypatch.setattr(gpu_lock, "LOCK_FOLDER", tmp_path)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    # Each build is held back until the other has been given out.
    hold = f"""tee {tmp_path}/$CUDA_VISIBLE_DEVICES | while read -r line; do
        case $line in *'"build":'*) until [ $(cat {tmp_path}/GPU-? | grep -c '"build":') = 2 ]; do sleep 0.1; done; esac
        printf '%s\\n' "$line"
        case $line in *'"build":'*) exit; esac
    done"""
    python = write_script(tmp_path / "python", f'exec bash -c \'exec "$0" "$@" < <(sh {tmp_path}/hold)\' $PYTHON "$@"')
    (tmp_path / "hold").write_text(hold)
    paths = [models.save_healthy(tmp_path / f"{seed}.onnx", seed) for seed in range(2)]
    with open_context(tmp_path) as context, ThreadPoolExecutor() as threads:
        monkeypatch.setattr(gpus, "has_several_gpus", lambda: True)
        trials = list(threads.map(lambda path: trial_on(context, path, python=python), paths))
    assert [trial.result.status for trial in trials] == ["built", "built"]
    assert {trial.build.outcome.gpu_uuid for trial in trials} == {"GPU-a", "GPU-b"}


def test_a_jetson_that_runs_short_of_memory_stops_the_build(tmp_path, monkeypatch, model):
    write_files(tmp_path, {**ORIN, "proc/meminfo": "MemTotal: 7802816 kB\nMemAvailable: 90000 kB\n"})
    monkeypatch.setattr(system_files, "ROOT", tmp_path)
    with open_context(tmp_path) as context:
        trial = trial_on(context, model)
    assert trial.build.outcome.exit.memory_exceeded
    assert (trial.result.diagnoses[0].category, trial.result.exit_signal) == ("out-of-memory", None)


@pytest.fixture
def python_38(request):
    """Return JetPack 5's Python with NumPy and bindings for it. The libraries are those of the tests' own release."""
    found = _find_python_38()
    release = metadata.version("tensorrt-rtx")
    packages = request.config.cache.mkdir(f"python-3.8-tensorrt-rtx-{release}")
    if not (packages / "tensorrt_rtx").exists():
        wanted = ["numpy", f"tensorrt-rtx-cu13-bindings=={release}"]
        command = [sys.executable, "-m", "uv", "pip", "install", "--system-certs", "--no-deps", "--python", found]
        done = subprocess.run([*command, "--target", packages, *wanted], capture_output=True, text=True)
        if done.returncode:
            pytest.skip(f"cannot install the bindings for Python 3.8: {done.stderr}")
    for name in ("tensorrt_rtx_libs", "tensorrt_rtx"):
        (packages / name).unlink(missing_ok=True)
        (packages / name).symlink_to(Path(util.find_spec(name).origin).parent)
    return write_script(packages / "python", f'PYTHONPATH={packages} exec {found} "$@"')


def _find_python_38():
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    toolcache = Path("/opt/hostedtoolcache/Python")
    for python in (
        shutil.which("python3.8"),
        *pyenv.glob("versions/3.8*/bin/python"),
        *toolcache.glob("3.8*/*/python"),
    ):
        if python and not subprocess.run([python, "-c", ""], capture_output=True).returncode:
            return python
    return pytest.skip("needs Python 3.8")


def test_the_worker_builds_under_python_38(tmp_path, model, python_38):
    with open_context(tmp_path) as context:
        result = trial_on(context, model, "fp16", python=python_38).result
    assert result.status == "built", result
    assert result.environment.python.startswith("3.8.")
    assert result.metrics.engine_bytes > 0
    # A build leaves out the modules for running, for trtexec and for the far end of ssh.
    names = [
        ".".join(file.relative_to(WORKER_FOLDER).with_suffix("").parts) for file in WORKER_FOLDER.rglob("[!_]*.py")
    ]
    script = (
        f"import runpy; load = runpy.run_path('{WORKER_FOLDER}/__main__.py')['load_package']; from pathlib import Path;"
        f"load('worker', Path('{WORKER_FOLDER}')); load('polygraphy', Path('{polygraphy_folder()}'));"
        f"import {', '.join(f'worker.{name}' for name in names)}"
    )
    subprocess.run([python_38, "-c", script], env={"POLYGRAPHY_USE_TENSORRT_RTX": "1"}, check=True)
