"""What trtbot meets on the machines that teams have: containers, mirrors, Jetsons and CUDA's wheels."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.targets import ORIN, write_files, write_script
from trtbot.cli import main
from trtbot.config import Config
from trtbot.flows import doctor
from trtbot.github.ci import _matrix_entry
from trtbot.results import Environment, Jetson
from trtbot.runner.gpus import installed_gpus
from trtbot.worker.backends.bindings import compat
from trtbot.worker.system import cuda_runtime, gpu_lock, system_files

ACTION = Path(__file__).parents[1] / "action"
# It records how it is called, and makes an environment whose Python works until `broken` exists.
UV = """echo "$* | ${UV_DEFAULT_INDEX:-} | ${SSL_CERT_FILE:-}" >>"$RUNNER_TOOL_CACHE/calls"
if [ "$1" = venv ]; then
  for folder; do :; done
  mkdir -p "$folder/bin"
  printf '#!/bin/sh\\n[ ! -e %s/broken ]\\n' "$folder" >"$folder/bin/python"
  chmod +x "$folder/bin/python"
fi"""


def install(folder, machine="x86_64", **variables):
    """Return the interpreter, and the calls of uv that it took."""
    write_script(folder / "bin/uv", UV)
    write_script(folder / "bin/uname", f"echo {machine}")
    (folder / "calls").write_text("")
    path = os.pathsep.join([str(folder / "bin"), str(Path(sys.executable).parent), os.defpath])
    environment = {"PATH": path, "RUNNER_TOOL_CACHE": str(folder), "GITHUB_OUTPUT": str(folder / "out"), **variables}
    subprocess.run(["bash", ACTION / "install.sh"], env=environment, check=True)
    return Path((folder / "out").read_text().split("=")[-1].strip()), (folder / "calls").read_text()


def test_uv_gets_pips_mirror_and_a_jetson_gets_python_3_11(tmp_path):
    write_files(tmp_path, {"pip.conf": "[global]\nindex-url = https://mirror.example/simple\n"})
    _, calls = install(tmp_path, "aarch64", PIP_CONFIG_FILE=str(tmp_path / "pip.conf"), PIP_CERT="/company.pem")
    assert "--python >=3.11," in calls
    assert "| https://mirror.example/simple | /company.pem" in calls


def test_an_environment_is_reused_only_where_it_works(tmp_path):
    settings = dict.fromkeys(["UV_DEFAULT_INDEX", "UV_INDEX", "SSL_CERT_FILE"], "set")
    python, _ = install(tmp_path, **settings)
    assert install(tmp_path, **settings) == (python, "")
    (python.parents[1] / "broken").touch()
    assert "venv" in install(tmp_path, **settings)[1]
    write_script(tmp_path / "bin/python3", "echo Python 3.8.10")  # as in another image
    assert install(tmp_path, **settings)[0] != python


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give files away")
def test_a_containers_files_go_back_to_the_runners_user(tmp_path):
    write_files(tmp_path, dict.fromkeys(["work/a", "temp/b", "tools/trtbot-cache/c", "tools/node/d"], ""))
    os.chown(tmp_path / "temp", 1001, 1001)
    folders = {"GITHUB_WORKSPACE": "work", "RUNNER_TEMP": "temp", "RUNNER_TOOL_CACHE": "tools"}
    subprocess.run(["bash", ACTION / "give-back.sh"], env={"PATH": os.defpath, **folders}, cwd=tmp_path, check=True)
    owners = {path.name: path.stat().st_uid for path in tmp_path.rglob("?")}
    assert owners == {"a": 1001, "b": 1001, "c": 1001, "d": 0}


def test_a_container_job_is_recognised_and_keeps_its_cache(tmp_path):
    import yaml

    steps = yaml.safe_load((ACTION.parent / "action.yml").read_text())["runs"]["steps"]
    python = write_script(tmp_path / "python", 'echo "$TRTBOT_JOB_CONTAINER $TRTBOT_CACHE_DIR"')
    variables = {"PYTHON": python, "GITHUB_WORKSPACE": "/__w/app/app", "RUNNER_TOOL_CACHE": "/__t", "PATH": os.defpath}
    script = next(step["run"] for step in steps if step.get("id") == "trtbot")
    assert subprocess.check_output(["bash", "-c", script], env=variables, text=True) == "yes /__t/trtbot-cache\n"


def test_a_container_shares_the_gpu_lock_and_has_the_targets_volumes():
    target = {"container": "l4t", "volumes": "/a:/a:ro", "container_options": "--shm-size 1g"}
    container = _matrix_entry("orin", "orin", Config.model_validate({"targets": {"orin": target}}))["container"]
    assert '"volumes": ["/tmp/trtbot-locks:/tmp/trtbot-locks", "/a:/a:ro"]' in container
    assert "NVIDIA_VISIBLE_DEVICES=all --shm-size 1g" in container


def test_the_lock_folder_that_docker_made_is_opened_to_other_users(tmp_path, monkeypatch):
    (folder := tmp_path / "locks").mkdir(0o755)
    monkeypatch.setattr(gpu_lock, "LOCK_FOLDER", folder)
    assert not gpu_lock.is_held("GPU-a")
    assert folder.stat().st_mode & 0o7777 == 0o1777


def test_requests_trusts_the_systems_authorities(tmp_path, monkeypatch):
    (bundle := tmp_path / "ca.crt").touch()
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(main, "_SYSTEM_BUNDLES", ("/no/such", str(bundle)))
    main._trust_the_systems_certificates()
    assert os.environ == {"REQUESTS_CA_BUNDLE": str(bundle)}


def test_nvml_is_not_asked_on_a_jetson(tmp_path, monkeypatch):
    write_files(tmp_path, ORIN)
    monkeypatch.setattr(system_files, "ROOT", tmp_path)
    monkeypatch.setitem(sys.modules, "pynvml", None)
    assert installed_gpus() == []


def test_doctor_names_the_onnx_runtime_that_crashes_on_an_orin():
    environment = Environment(jetson=Jetson(power_mode="30W"), onnxruntime="1.23.2")
    [warning] = doctor._warnings(SimpleNamespace(gpus=[]), environment, SimpleNamespace(status="passed"))
    assert "--python 3.11" in warning


def test_the_runtime_in_cuda_13s_wheel_is_found(tmp_path, monkeypatch):
    write_files(tmp_path, {"nvidia/cu13/lib/libcudart.so.13": ""})
    monkeypatch.syspath_prepend(tmp_path)
    assert str(tmp_path / "nvidia/cu13/lib") in cuda_runtime.wheel_folders()


def test_a_parser_error_is_read_where_its_codes_name_is_a_method():
    class ErrorCode:  # as in the bindings of 8.5, 8.6 and 10.3
        def name(self):
            return "a method"

    ErrorCode.__members__ = {"UNSUPPORTED_NODE": (code := ErrorCode())}
    fields = {"code": code, "desc": "refused", "node": 3, "file": "a.cpp", "line": 1, "func": "importNode"}
    error = SimpleNamespace(**{name: lambda value=value: value for name, value in fields.items()})
    assert compat.parser_error(error)["code"] == "UNSUPPORTED_NODE"


def test_an_input_that_the_parser_renamed_keeps_its_data():
    request = {"input_types": {"x": "float32"}, "profile": {"x": []}, "feeds": [{"files": {"x": "x.npy"}}]}
    assert compat.model_name_of("__x", {"calibration": [], **request}) == "x"
